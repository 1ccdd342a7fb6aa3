"""The records inside one JSON object: in a list under a name, keyed by id, or stored column by column."""

import re
from collections.abc import Collection, Iterator
from typing import Any, TypeGuard

from arena.files.records import Record
from arena.files.tables import column_key

_REDDIT_ADDRESS = re.compile(r"/comments/([a-z0-9]+)(?:/[^/]*/([a-z0-9]+))?")


def is_index(value: Any) -> TypeGuard[dict[str, dict[str, Any]]]:
    """Whether the keys may be ids or user names, not fields."""
    return isinstance(value, dict) and bool(value) and all(isinstance(each, dict) for each in value.values())


def keyed(index: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Each object, with its key as the id that it lacks."""
    return [each if each.get("id") else each | {"id": _id_in(key)} for key, each in index.items()]


def _id_in(key: Any) -> str:
    address = _REDDIT_ADDRESS.search(str(key))
    return address[2] or address[1] if address else str(key)


def records_inside(record: Record, known: Collection[str], lists: Collection[str]) -> Iterator[Record]:
    """``known`` are the names of a record's fields, and ``lists`` the names that records are kept under."""
    inner = _columns(record, known) or _listed(record, known, lists)
    if inner is None and is_index(record):
        inner = keyed(record)
    return iter((record,)) if inner is None else map(record.holding, inner)


def _columns(record: Record, known: Collection[str]) -> list[dict[str, Any]] | None:
    """As pandas and datasets write a table."""
    names, rows = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if not all(isinstance(each, list | dict) for each in record.values()):
        return None
    columns = [each if isinstance(each, dict) else dict(enumerate(each)) for each in record.values()]
    if not any(column_key(name) in known for name in record) or not columns[0]:
        return None
    by_field = any(column_key(str(key)) in known for key in columns[0])
    if by_field or any(column.keys() != columns[0].keys() for column in columns):
        return None
    if all(isinstance(cell, dict) for column in columns for cell in column.values()):
        return None
    return [dict(zip(record, (column[key] for column in columns), strict=True)) for key in columns[0]]


def _listed(record: Record, known: Collection[str], lists: Collection[str]) -> list[dict[str, Any]] | None:
    found = [keyed(each) if is_index(each) else each for each in map(record.get, lists) if each]
    items = [item for each in found if isinstance(each, list) for item in each]
    if not items and not any(column_key(name) in known for name in record):
        found = list(record.values())
        items = [item for each in found for item in (each if isinstance(each, list) else [None])]
    return items if items and all(isinstance(item, dict) for item in items) else None
