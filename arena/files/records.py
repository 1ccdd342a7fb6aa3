"""JSON objects from a document or from JSON Lines, each with its line number."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.files.archives import Source, open_sources
from arena.files.located import Decoding, Located, located
from arena.files.text import text_lines

Record = Located[Any]

MAX_DOCUMENT = 256 * 2**20
_TOO_DEEP = "nested more deeply than the limit of about 900 levels. Write comments as a flat list."
_BLANK = " \t\n\0\x1a"
_SPACE = re.compile(f"[{_BLANK}]*")
_OPENING = re.compile(rb'\{\s*(["}\']|$)|\[\s*([\[\]{]|$)')
_DECODER = json.JSONDecoder(strict=False)


def read_records(path: Path | str) -> Iterator[Record]:
    """The objects of a JSON or JSONL file under any compression: dicts with ``.line`` and ``.place``.

    A top-level list gives its elements, and a top-level object gives itself.
    """
    for source in open_sources(Path(path)):
        if source.kind != "text":
            raise InputError(f"{source.name}: JSON is needed here.")
        yield from records_in(source, Decoding())


def holds_json(source: Source) -> bool:
    """Whether the first or second line opens as JSON does; the first may be a bad line."""
    head = source.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(_OPENING.match(head) or re.match(rb'[^\n"]*\n\{"[^"\n]+": ?', head))


def records_in(source: Source, reading: Decoding) -> Iterator[Record]:
    lines = enumerate(text_lines(source.name, source.stream, reading), 1)
    filled = ((number, line) for number, line in lines if line.strip(_BLANK))
    start = list(islice(filled, 2))
    if not start:
        return
    opener = start[0][1].lstrip(_BLANK)
    spread = len(start) == 2 and not start[1][1].startswith("{") and not opener.rstrip().endswith("}")
    if opener.startswith("[") or (opener.startswith("{") and spread):
        yield from _document(source.name, chain(start, filled), reading)
    else:
        yield from _json_lines(source.name, chain(start, filled), reading)


def _json_lines(name: str, lines: Iterable[tuple[int, str]], reading: Decoding) -> Iterator[Record]:
    for number, line in lines:
        try:
            value = _DECODER.decode(line.strip(_BLANK))
        except RecursionError:
            reading.bad_line(f"{name}, line {number}: {_TOO_DEEP}")
        except ValueError as error:
            reading.bad_line(f"{name}, line {number}: {_invalid(error)}")
        else:
            yield from _object(value, name, number, reading)


def _invalid(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
    return "not valid JSON (a number is too long)."


def _object(value: Any, name: str, number: int, reading: Decoding) -> Iterator[Record]:
    if isinstance(value, dict):
        yield located(value, name, number)
    else:
        reading.bad_line(f"{name}, line {number}: expected a JSON object, as in {{...}}.")


def _document(name: str, lines: Iterable[tuple[int, str]], reading: Decoding) -> Iterator[Record]:
    parts, size, previous = [], 0, 0
    for number, line in lines:
        parts.append("\n" * (number - previous - 1) + line)
        size, previous = size + len(line), number
        if size > MAX_DOCUMENT:
            raise InputError(
                f"{name}: over the limit of {MAX_DOCUMENT >> 20} MB for one document. Use JSONL."
            )
    text = "".join(parts)
    del parts
    number, counted = 1, 0
    try:
        for offset, value in _values(text):
            number, counted = number + text.count("\n", counted, offset), offset
            yield from _object(value, name, number, reading)
    except RecursionError:
        raise InputError(f"{name}, line {number}: {_TOO_DEEP}") from None
    except ValueError as error:
        line_number = getattr(error, "lineno", number)
        raise InputError(f"{name}, line {line_number}: {_invalid(error)} Is the file whole?") from None


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, or each element where that is a list, with its offset."""

    def skip(offset: int) -> int:
        space = _SPACE.match(text, offset)
        return space.end() if space else offset

    offset = skip(0)
    while offset < len(text):
        if text[offset] != "[":
            value, end = _DECODER.raw_decode(text, offset)
            yield offset, value
            offset = skip(end)
            continue
        offset = skip(offset + 1)
        while not text.startswith("]", offset):
            value, end = _DECODER.raw_decode(text, offset)
            yield offset, value
            offset = skip(end)
            if text.startswith(",", offset):
                offset = skip(offset + 1)
            elif not text.startswith("]", offset):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, offset)
        offset = skip(offset + 1)
