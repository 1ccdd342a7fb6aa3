"""GoEmotions (Demszky et al. 2020): Reddit comments whose emotions people labelled."""

import csv
from pathlib import Path

from arena.core.errors import InputError
from arena.core.frozen import Frozen

# The data set's own numbering.
_EMOTIONS = (
    "admiration amusement anger annoyance approval caring confusion curiosity desire disappointment "
    "disapproval disgust embarrassment excitement fear gratitude grief joy love nervousness optimism pride "
    "realization relief remorse sadness surprise neutral"
)


class EmotionExample(Frozen):
    id: str
    text: str
    labels: tuple[str, ...]
    """In GoEmotions' own words, such as annoyance."""


def load_goemotions(path: Path | str) -> tuple[EmotionExample, ...]:
    """One of its TSV files (text, label numbers, id); of a folder, ``test.tsv``."""
    from arena.files.archives import open_sources
    from arena.files.located import Decoding
    from arena.files.text import text_lines

    path = Path(path)
    names = {str(number): name for number, name in enumerate(_EMOTIONS.split())}
    examples = []
    for source in open_sources(path / "test.tsv" if path.is_dir() else path):
        for number, line in enumerate(text_lines(source.name, source.stream, Decoding()), 1):
            if not line.strip():
                continue
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter="\t"))
            codes = [code.strip() for code in cells[1].split(",")] if len(cells) == 3 else [""]
            if any(code not in names for code in codes):
                raise InputError(
                    f"{source.name}, line {number}: expected text, label numbers from 0 to 27 and an id, "
                    "with tabs between them."
                )
            labels = tuple(names[code] for code in codes)
            examples.append(EmotionExample(id=cells[2].strip(), text=cells[0].strip(), labels=labels))
    if not examples:
        raise InputError(f"{path}: it holds no labelled comments.")
    return tuple(examples)
