"""Builders of JSON schemas in the subset that both providers' strict modes take."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

PROBABILITIES = "probabilities"
"""The title of an object whose numbers should sum to 1."""


def record(**fields: Schema) -> Schema:
    """An object with exactly these keys. A model writes them in this order."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def array(item: Schema, length: int) -> Schema:
    """Exactly this many items. A provider compiles the item's shape once, however many there are."""
    return {"type": "array", "items": item, "minItems": length, "maxItems": length}


def choice(values: Iterable[str], description: str = "") -> Schema:
    return _described({"type": "string", "enum": list(values)}, description)


def number(low: float, high: float, description: str = "") -> Schema:
    return _described({"type": "number", "minimum": low, "maximum": high}, description)


def integer(low: int, high: int, description: str = "") -> Schema:
    return _described({"type": "integer", "minimum": low, "maximum": high}, description)


def text(description: str = "") -> Schema:
    return _described({"type": "string"}, description)


def flag(description: str = "") -> Schema:
    return _described({"type": "boolean"}, description)


def probabilities(labels: Iterable[str], description: str = "") -> Schema:
    """An object with a probability for each label."""
    shape = record(**{label: number(0, 1) for label in labels})
    return _described(shape | {"title": PROBABILITIES}, description)


def _described(schema: Schema, description: str) -> Schema:
    return schema | {"description": description} if description else schema
