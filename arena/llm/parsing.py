"""Takes reasoning, fences and prose off an answer. It never adds to one: cut-off JSON stays unreadable."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from arena.llm.reasoning import without_leading_reasoning, without_reasoning
from arena.llm.schemas import Schema

_OBJECT_START = re.compile(r"""\{\s*(?:["'}]|\w+\s*:|$)""")
_NUMBER = re.compile(r"\s*(-?(?:\d+\.?\d*|\.\d+))\s*(%?)\s*")


def well_formed(text: str) -> str:
    """The text without halves of surrogate pairs, which JSON can carry and no file can hold."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key appears twice")
    return fields


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=_no_constant, strict=False)


def read_json(text: str, schema: Schema) -> tuple[Any, bool]:
    """The one JSON answer in the text, and whether it took any repair; or ValueError."""
    try:
        stated, dressed = _DECODER.decode(text), False
    except json.JSONDecodeError:
        stated, dressed = _only_object(without_reasoning(text)), True
    if schema.get("type") == "object" and not isinstance(stated, dict):
        raise ValueError("it is not a JSON object")
    value = _respell(stated, schema)
    return value, dressed or value != stated


def closing_json(text: str) -> str:
    """The JSON object that the text ends with, or nothing."""
    text = text.rstrip().removesuffix("```").rstrip()
    for start in _OBJECT_START.finditer(text):
        try:
            if _DECODER.raw_decode(text, start.start())[1] == len(text):
                return text[start.start() :]
        except ValueError:
            continue
    return ""


def _only_object(text: str) -> Any:
    found = list(_objects(text))
    if not found:
        raise ValueError("it holds no JSON object" if text else "it is blank")
    if any(other != found[0] for other in found):
        raise ValueError("it holds more than one JSON object")
    return found[0]


def _objects(text: str) -> Iterator[Any]:
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            # Searching on would find a whole inner object of a broken outer one.
            raise ValueError("its JSON is broken or unfinished") from error
        yield value


def _respell(value: Any, schema: Schema) -> Any:
    """The value with its keys, labels and numbers spelt as in the schema, where there is no doubt."""
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        if value.keys() <= fields.keys():  # as nearly always, and this is a run's busiest loop
            return {k: v if type(v) in (int, float) else _respell(v, fields[k]) for k, v in value.items()}
        names = [_as_spelt(key, fields) for key in value]
        return _unique(
            [(n, _respell(v, fields.get(n, {}))) for n, v in zip(names, value.values(), strict=True)]
        )
    if isinstance(value, list):
        return [_respell(item, schema.get("items", {})) for item in value]
    return _respell_string(value, schema) if isinstance(value, str) else value


def _respell_string(value: str, schema: Schema) -> Any:
    kind = schema.get("type")
    if kind in ("number", "integer") and (match := _NUMBER.fullmatch(value)):
        amount = float(match[1]) / (100 if match[2] and schema.get("maximum", 100) <= 1 else 1)
        return int(amount) if amount.is_integer() else amount
    if kind == "boolean":
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if "enum" in schema:
        return _as_spelt(value, [label for label in schema["enum"] if isinstance(label, str)])
    return well_formed(without_leading_reasoning(value))


def _as_spelt(word: str, known: Iterable[str]) -> str:
    if word in known:
        return word
    alike = [label for label in known if _plain(label) == _plain(word)]
    return alike[0] if len(alike) == 1 else well_formed(word)


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]+", "_", word.strip().casefold())
