"""Training data as one JSONL file, or as a folder of splits with a card."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.core.call_path import digest
from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.exporters.training_data.card import TAG, card
from arena.exporters.training_data.rows import Row, Rows
from arena.exporters.training_data.sources import Source
from arena.exporters.training_data.states import State
from arena.importers.splits import side_of, thread_key
from arena.runs.atomic import write_atomically

SIDES = ("train", "test")
CARD_FILE = "README.md"
WITH_MARGIN = ("preferences", "sft", "ratings")
"""The formats that hold messages up as good or bad, and so heed the honesty judge."""
REAL_TEXT = "It holds real people's text, which is searchable and not anonymous. Its licence is the source's."
_NEEDS = {
    "forecasts": "It needs forks, or a replay with an observer.",
    "outcomes": "It needs forks, or a replay with an observer.",
    "profiles": "It needs personas that state facts or traits: run with personas=all.",
}


class Written(NamedTuple):
    news: str
    warnings: list[str]


@dataclass
class _Side:
    lines: list[str] = field(default_factory=list)
    posts: set[str] = field(default_factory=set)


@dataclass
class _Gathered:
    sides: defaultdict[str, _Side] = field(default_factory=lambda: defaultdict(_Side))
    unjudged: bool = False
    real_text: bool = False


def write_training_data(source: Source, name: str, out: Path, margin: float, options: DataOptions) -> Written:
    """``name`` is the format. ``options`` says how to split."""
    one_file = _is_one_file(out)
    found = _gather(source, name, margin, options)
    counts = {s: (len(found.sides[s].lines), len(found.sides[s].posts)) for s in SIDES if s in found.sides}
    left_out = "; ".join(f"{what} ({count:,})" for what, count in source.left_out.items() if count)
    remarks = [f"Left out: {left_out}."] if left_out else []
    if not counts:
        needs = _NEEDS.get(name, "It needs forked candidates, or real pairs, whose outcomes differ.")
        raise InputError(" ".join([f"there is nothing to export as {name}.", *remarks, needs]))
    remarks += [REAL_TEXT] * found.real_text
    warnings = []
    if found.unjudged and name in WITH_MARGIN:
        warnings.append("No honesty judge has read these messages, so the preferred ones may be dishonest.")
    if one_file:
        write_atomically(out, "".join(line for side in counts for line in found.sides[side].lines))
    else:
        warnings += [f"No post is on the {s} side." for s in SIDES if s not in counts and not options.split]
        write_atomically(out / CARD_FILE, card(name, margin, source, counts, [*warnings, *remarks]))
        _write_splits(out, found)
    if found.unjudged and name in WITH_MARGIN and source.judging:
        warnings[0] += f" Export the run that this makes: {source.judging}"
    rows, posts = map(sum, zip(*counts.values(), strict=True))
    split = "" if one_file else f" ({', '.join(f'{s} {size:,}' for s, (size, _) in counts.items())})"
    return Written(
        "\n".join([f"Wrote {rows:,} rows{split} from {posts:,} posts to {out}.", *remarks]), warnings
    )


def _gather(source: Source, name: str, margin: float, options: DataOptions) -> _Gathered:
    rows_of = getattr(Rows(margin, source.left_out), name)
    found, seen = _Gathered(), set[str]()
    for state in source.states:
        post = state.view.post
        if options.split not in (None, side := side_of(post, options)):
            continue
        for row in rows_of(state):
            # Systems meet the same luck, so two of them can hold the very same fork.
            if (key := digest(state.case, row)) in seen:
                source.left_out["rows that repeat another system's"] += 1
                continue
            seen.add(key)
            found.sides[side].lines.append(_line(row, state))
            found.sides[side].posts.add(post.id)
            found.unjudged |= not state.judged
            found.real_text |= post.origin == "data"
    return found


def _line(row: Row, state: State) -> str:
    post = state.view.post
    # Planted worlds of different seeds share their titles and nothing else.
    thread = post.id if post.origin == "synthetic" else thread_key(post.title)
    place = {"post_id": post.id, "thread": thread, "case": state.case, "system": state.system}
    line = json.dumps(row | place | {"turn": state.view.turn}, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _is_one_file(out: Path) -> bool:
    """Refuses a place where writing would lose something else."""
    if out.suffix.lower() == ".jsonl" and not out.is_dir():
        return True
    if out.is_file() or out.suffix.lower() in (".json", ".csv", ".tsv", ".parquet", ".gz", ".txt", ".xlsx"):
        raise InputError(f"{out}: training data is JSON Lines. Give out=FILE.jsonl, or out=FOLDER.")
    ours = (out / CARD_FILE).is_file() and TAG.encode() in (out / CARD_FILE).read_bytes()
    taken = [name for name in (CARD_FILE, *(f"{side}.jsonl" for side in SIDES)) if (out / name).exists()]
    if taken and not ours:
        raise InputError(
            f"{out} holds no earlier export, and its {taken[0]} would be lost. Give another out=."
        )
    return False


def _write_splits(out: Path, found: _Gathered) -> None:
    """An empty file would stop ``datasets``, and one from an earlier export would leak its posts."""
    for side in SIDES:
        if side in found.sides:
            write_atomically(out / f"{side}.jsonl", "".join(found.sides[side].lines))
        else:
            (out / f"{side}.jsonl").unlink(missing_ok=True)
