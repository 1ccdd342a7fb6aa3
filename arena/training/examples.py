"""Reading exported rows, and checking that they suit the recipe, before torch is loaded."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.files.records import Record, read_records
from arena.training.options import Recipe

Row = dict[str, Any]

COLUMNS: dict[Recipe, tuple[str, ...]] = {
    "sft": ("prompt", "completion"),
    "dpo": ("prompt", "chosen", "rejected"),
    "grpo": ("prompt", "profile"),
}
_FORMATS = {"sft": "ratings, forecasts, sft or profiles", "dpo": "preferences", "grpo": "profiles"}


@dataclass(frozen=True)
class Examples:
    rows: list[Row]
    """With the recipe's columns only."""
    posts: set[str]
    threads: set[str]
    unplaced: int
    """Rows that don't name their post."""


def read_examples(paths: Sequence[Path], recipe: Recipe) -> Examples:
    records = [record for path in paths for record in _records(path.expanduser())]
    if recipe == "forecaster":
        from arena.training.forecaster.turns import checked_row, thread_of

        rows = list(map(checked_row, records))
        return Examples(rows, {row["post"]["id"] for row in rows}, set(map(thread_of, records)), 0)
    rows = [{column: _cell(record, column, recipe) for column in COLUMNS[recipe]} for record in records]
    posts, threads = ({str(r[key]) for r in records if r.get(key)} for key in ("post_id", "thread"))
    return Examples(rows, posts, threads, sum(not record.get("post_id") for record in records))


def _records(path: Path) -> Iterator[Record]:
    if path.is_dir() and not (path / "train.jsonl").is_file():
        fix = f"python -m arena.export run={path if (path / 'manifest.json').exists() else 'DIR'} format=NAME"
        raise InputError(f"{path} has no train.jsonl. Write training data with: {fix} out=FOLDER")
    records = read_records(path / "train.jsonl" if path.is_dir() else path)
    if (first := next(records, None)) is None:
        raise InputError(f"{path}: it holds no rows.")
    yield first
    yield from records


def _cell(record: Record, column: str, recipe: Recipe) -> Any:
    if column not in record:
        raise InputError(f'{record.place}: no "{column}". recipe={recipe} takes format={_FORMATS[recipe]}.')
    value = record[column]
    if column == "profile":
        return _profile(record, value)
    if isinstance(value, str):
        value = [{"role": "user" if column == "prompt" else "assistant", "content": value}]
    if not isinstance(value, list) or not value or not all(map(_is_message, value)):
        raise InputError(f'{record.place}: "{column}" must be text, or messages with a role and a content.')
    return [{"role": message["role"], "content": _whole(message["content"]).strip()} for message in value]


def _is_message(message: Any) -> bool:
    if not isinstance(message, dict) or message.get("role") not in ("system", "user", "assistant"):
        return False
    return isinstance(message.get("content"), str)


def _whole(text: str) -> str:
    return text.encode(errors="replace").decode()  # half an emoji would make the tokenizer raise


def _profile(record: Record, value: Any) -> str:
    try:
        fields = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        fields = None
    if not isinstance(fields, dict) or not fields or not all(isinstance(t, str) for t in fields.values()):
        raise InputError(f'{record.place}: "profile" must be a JSON object with a text for each known field.')
    return json.dumps(fields)
