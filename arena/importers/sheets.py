"""Reading the sheets that people have filled in, as CSV, TSV or xlsx.

A sheet has a column ``item`` and an answer column for each dimension, named ``your_DIMENSION``. The rest of
its columns, and the order of its rows, don't matter.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arena.core.errors import InputError, suggest
from arena.files.tables import column_key, read_table
from arena.files.values import small_number

ITEM = "item"
ANSWER_PREFIX = "your_"


class SheetAnswer(NamedTuple):
    value: str
    """In lower case, with underscores for spaces; a number is in its shortest form."""
    place: str
    """The file and the line, for an error message."""


@dataclass(frozen=True)
class FilledSheet:
    rater: str
    """The file's name."""
    answers: Mapping[str, Mapping[str, SheetAnswer]]
    """By dimension, then by item. A blank cell is absent."""

    def check(self, dimension: str, allowed: Sequence[str]) -> None:
        for entry in self.answers.get(dimension, {}).values():
            if entry.value not in allowed:
                raise InputError(
                    f'{entry.place}: "{entry.value}" is no answer for {dimension}. '
                    f"{suggest(entry.value, allowed)}"
                )


def read_sheets(paths: Sequence[Path | str], dimensions: Sequence[str] = ()) -> list[FilledSheet]:
    """A sheet for each file. Naming the expected dimensions helps to find a header under a title."""
    files = [Path(path).expanduser() for path in paths]
    if repeated := [file for file, count in Counter(file.resolve() for file in files).items() if count > 1]:
        raise InputError(f"{repeated[0]} is given twice. Give each rater's sheet once.")
    stems = Counter(file.stem for file in files)
    columns = [ANSWER_PREFIX + dimension for dimension in dimensions]
    return [
        FilledSheet(file.stem if stems[file.stem] == 1 else str(file), _answers(file, columns))
        for file in files
    ]


def _answers(path: Path, columns: Sequence[str]) -> dict[str, dict[str, SheetAnswer]]:
    answers: dict[str, dict[str, SheetAnswer]] = {}
    for row in read_table(path, required=[ITEM], optional=columns):
        filled = {key: cell for key, cell in row.items() if key.startswith(ANSWER_PREFIX) and cell}
        if filled and not row[ITEM]:
            raise InputError(f'{row.place}: an answer without an "{ITEM}". Put the item\'s id back.')
        for key, cell in filled.items():
            dimension, entry = key.removeprefix(ANSWER_PREFIX), SheetAnswer(_spelt(cell), row.place)
            earlier = answers.setdefault(dimension, {}).setdefault(row[ITEM].lower(), entry)
            if earlier.value != entry.value:
                raise InputError(
                    f"{row.place}: item {row[ITEM]} has a second, different answer for {dimension}. Keep one."
                )
    if not answers:
        raise InputError(
            f'{path}: nothing is filled in. Answers go in the columns named "{ANSWER_PREFIX}...".'
        )
    return answers


def _spelt(cell: str) -> str:
    number = small_number(cell)
    return (column_key(cell.lower()) or cell) if number is None else f"{number:g}"
