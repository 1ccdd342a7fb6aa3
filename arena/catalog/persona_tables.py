"""Personas in bulk: a row each, from a table, JSON or a YAML list."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.persona import Persona
from arena.files.located import Decoding, warn
from arena.files.records import Record
from arena.files.rows import read_rows
from arena.files.tables import column_key
from arena.files.values import small_number
from arena.files.wrappers import records_inside

LISTS = ("personas", "profiles", "data", "rows", "records", "items")
"""The names that a list of personas may be kept under."""

# Other names of a field, best first. The last of each are Psi-Bench's.
_OTHER_NAMES = {
    "name": ("persona_name", "persona_id", "id", "uuid"),
    "description": ("persona", "bio", "profile", "summary", "short_persona"),
    "traits": ("personality_traits",),
}
_PHRASES = ("traits", "values", "swayed_by", "annoyed_by", "reasons")
_POST = {"post_title": "title", "post_text": "text", "post_topic": "topic"}
_KNOWN = {*Persona.model_fields, *_POST, *(name for names in _OTHER_NAMES.values() for name in names)}


def table_rows(path: Path) -> Iterator[Record]:
    return read_rows(path, Decoding(), _KNOWN, rows_inside)


def rows_inside(record: Record) -> Iterator[Record]:
    """One persona, or those that an object holds."""
    if any(isinstance(value, str) and column_key(key) in _KNOWN for key, value in record.items()):
        return iter((record,))
    return records_inside(record, _KNOWN, LISTS)


def persona_fields(row: Record, number: int) -> dict[str, Any]:
    """The row as the fields of a persona file. What is no field becomes a fact."""
    cells = dict(_cells(row))
    if "short_persona" in cells:
        # A key of Psi-Bench's can be a user's name, and its neighbours are other keys.
        cells["id"] = f"client-{digest(repr(sorted(cells.items())))[:8]}"
        cells.pop("neighbours", None)
    for field, others in _OTHER_NAMES.items():
        if field not in cells and (other := next((name for name in others if name in cells), None)):
            cells[field] = cells.pop(other)
    cells.setdefault("name", f"{column_key(Path(row.file).name.partition('.')[0])}_{number}")
    if post := {part: _text(cells.pop(name)) for name, part in _POST.items() if _text(cells.get(name))}:
        cells["post"] = post
    fields: dict[str, Any] = {"facts": {}}
    for name, cell in cells.items():
        if not _text(cell):
            continue
        if name in Persona.model_fields and name != "facts":
            fields[name] = _field(name, cell)
        elif fields["facts"].setdefault(fact := name.removeprefix("facts_"), _text(cell)) != _text(cell):
            raise InputError(f'{row.place}: two columns give the fact "{fact}". Rename one.')
        elif meant := get_close_matches(name, Persona.model_fields.keys() - {"facts"}, 1, 0.85):
            warn(f'{row.file}: "{name}" was kept as a fact. If it means "{meant[0]}", rename it.')
    fields["facts"] = dict(sorted(fields["facts"].items()))  # so that the columns' order changes no prompt
    return fields


def _cells(row: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects are flattened, as in ``family_children``."""
    for key, cell in row.items():
        name, value = prefix + column_key(str(key)), _parsed(cell)
        if isinstance(value, dict) and (name == "facts" or name not in Persona.model_fields):
            yield from _cells(value, f"{name}_")
        else:
            yield name, value


def _parsed(cell: Any) -> Any:
    """A table may hold a list or an object as JSON writes it."""
    if isinstance(cell, str) and cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _field(name: str, cell: Any) -> Any:
    if name in _PHRASES:
        return [text for part in _phrases(cell) if (text := _text(part))]
    if name == "stubbornness" and isinstance(cell, str):
        return cell if (number := small_number(cell.strip())) is None else number
    return cell if name in ("post", "stubbornness") else _text(cell)


def _phrases(cell: Any) -> list[Any]:
    if isinstance(cell, list):
        return cell
    text = _text(cell)
    if re.fullmatch(r"\[['\"].*['\"]\]", text):  # as pandas writes a list
        return re.split(r"['\"], ['\"]", text[2:-2])
    return re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text)


def _text(cell: Any) -> str:
    if isinstance(cell, dict | list):
        return "; ".join(filter(None, map(_text, cell.values() if isinstance(cell, dict) else cell)))
    if cell is None or cell != cell:  # pandas writes an empty cell as NaN
        return ""
    if isinstance(cell, bool):
        return str(cell).lower()
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    return text.encode(errors="replace").decode().replace("\xa0", " ").strip()
