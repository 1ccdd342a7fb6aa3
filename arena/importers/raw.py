"""What every format is read into before cleaning, and the reading of single values."""

import math
import re
from typing import Any, NamedTuple

from arena.files.values import ABSENT, whole_number
from arena.importers.splits import title_id

MAX_TEXT = 1_000_000
DERIVED = "\x1f"
"""In a post id that we made, it parts the title's hash from the text's."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_TRUE = {"true", "t", "yes", "y", "x", "wahr", "vrai", "verdadero", "ja", "oui", "∆", "δ"}
_FALSE = {"false", "f", "no", "n", "falsch", "faux", "falso", "nein", "non"}


class BadValue(Exception):
    """One record is unusable. The reader adds the file and the line."""


class RawPost(NamedTuple):
    id: str
    title: str
    text: str
    author: str | None = None
    created: float | None = None
    topic: str | None = None


class RawComment(NamedTuple):
    thread: str
    id: str
    parent: str | None
    author: str | None
    text: str
    created: float | None = None
    score: int | None = None
    by_op: bool | None = None
    """None where the source doesn't say, so it follows from the author."""
    delta: bool | None = None
    """None where the source doesn't say, so it follows from the replies."""
    sides: tuple[tuple[str, bool], ...] = ()
    """The source's pairs that hold this comment, and whether on the winning side."""
    detached: bool = False
    parentless: bool = False
    """Its cell for the parent is empty. In a table without posts, such a row is the post."""


class Skipped(NamedTuple):
    reason: str


Raw = RawPost | RawComment | Skipped


def text_of(value: Any) -> str:
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise BadValue(f"a text is longer than the limit of {MAX_TEXT:,} characters.")
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict | list):
        raise BadValue(f"expected text, found a JSON {'list' if isinstance(value, list) else 'object'}.")
    if isinstance(value, float) and not math.isfinite(value):  # pandas writes an empty cell as NaN
        return ""
    return "" if value is None else str(value)


def label_of(value: Any) -> str | None:
    """A short value such as an id, or None for each way of writing that there is none."""
    if isinstance(value, str) and 4 < len(value) < 99 and value.isidentifier():  # most ids and names
        return value
    text = text_of(value).strip()
    if text.endswith(".0") and text[:-2].isdigit():  # a column of ids with a gap becomes floats
        return text[:-2]
    return None if text.lower() in ABSENT else text


def id_of(value: Any, what: str) -> str:
    """An id without Reddit's kind prefix, so that every format agrees on it."""
    if (label := label_of(value)) is None:
        raise BadValue(f"the {what} is missing.")
    return label[3:] if label.startswith(("t1_", "t3_")) and len(label) > 3 else label


def parent_of(value: Any) -> str | None:
    label = label_of(value)
    return None if label is None or label.startswith("t3_") else label.removeprefix("t1_")


def respelt(name: str) -> str:
    """Reddit's ids are numbers in base 36, which some dumps write in base 10. This gives the other form."""
    from numpy import base_repr

    if not (name.isascii() and name.isalnum() and 3 < len(name) < 16):
        return name
    return base_repr(int(name), 36).lower() if name.isdigit() else str(int(name, 36))


def author_of(value: Any) -> str | None:
    name = label_of(value.get("name", value.get("id")) if isinstance(value, dict) else value)
    if name is None or name.lower() in ("[deleted]", "[removed]", "[missing]"):
        return None
    return name.removeprefix("/").removeprefix("u/")


def flag_of(value: Any, what: str) -> bool | None:
    if value is None or isinstance(value, bool):
        return value
    word = text_of(value).strip().lower()
    if word in _TRUE or word in _FALSE:
        return word in _TRUE
    if (number := whole_number(word)) in (0, 1):
        return bool(number)
    if word in ABSENT:
        return None
    raise BadValue(f'{what} is "{word[:40]}". Write true or false, or 1 or 0.')


def objects_of(value: Any, what: str) -> list[dict[str, Any]]:
    if not value:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise BadValue(f'"{what}" must be a list of objects.')
    return value


def object_of(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadValue(f'"{what}" must be an object.')
    return value


def derived_id(title: str, text: str) -> str:
    """An id for a post that has none. The text's part shows only where two posts share a title."""
    return f"{title_id(title or text)}{DERIVED}{title_id(text)[:6]}"
