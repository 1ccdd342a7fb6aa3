"""A file's lines as text, and the record that remembers its line."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

from arena.core.errors import InputError
from arena.importers.archives import Source

MAX_LINE = 64 * 2**20
_UNDECODED = re.compile("[\udc80-\udcff]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old Excel file", b"PAR1": "a Parquet file", b"%PDF": "a PDF"}

ValueT = TypeVar("ValueT")


class Located(dict[str, ValueT]):
    """A row or a JSON object that knows where it stood."""

    __slots__ = ("file", "line")
    file: str
    line: int

    @property
    def place(self) -> str:
        """The start of an error message: ``posts.csv, line 7``."""
        return f"{self.file}, line {self.line}"


def located(values: Any, file: str, line: int) -> Located[Any]:
    record: Located[Any] = Located(values)
    record.file, record.line = file, line
    return record


class NotData(InputError):
    """A whole file is of no known kind. Alone it is an error; in a folder it is passed over."""


def _stop(message: str) -> NoReturn:
    raise InputError(message)


@dataclass(frozen=True)
class Decoding:
    """How to decode, and whom to tell about a bad line or a guess."""

    encoding: str | None = None
    bad_line: Callable[[str], None] = _stop
    note: Callable[[str], None] = lambda _: None


def text_lines(source: Source, reading: Decoding) -> Iterator[str]:
    """Lines with plain line ends. One that is not UTF-8 is read as Windows-1252, with a note."""
    encoding = _encoding(source, reading.encoding)
    lenient = encoding == "utf-8" and reading.encoding is None
    text = io.TextIOWrapper(source.stream, encoding, "surrogateescape" if lenient else "strict")
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{source.name}, line {number}: longer than the limit of {MAX_LINE >> 20} MB. "
                    "Write one record a line."
                )
            if lenient and not line.isascii() and _UNDECODED.search(line):
                line = line.encode("utf-8", "surrogateescape").decode("cp1252", "replace")
                reading.note(f"{source.name} is not UTF-8 and was read as Windows-1252; encoding= overrides.")
            yield line.lstrip("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{source.name}, line {number + 1} or later: this is not {encoding} text. Save the file as UTF-8."
        ) from None


def _encoding(source: Source, chosen: str | None) -> str:
    head = source.head
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if chosen:
        try:
            "".encode(chosen)
        except (LookupError, ValueError):
            raise InputError(f'unknown encoding "{chosen}". Try one such as cp1250 or mac_roman.') from None
        return chosen
    for magic, kind in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise NotData(f"{source.name}: this is {kind}. Save it as CSV, xlsx or JSONL.")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 10 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    if even + odd > len(head) / 50 and not head.lstrip(b"\0").startswith(b"{"):
        raise NotData(f"{source.name}: this is not text. Give CSV, TSV, xlsx, JSON or JSONL.")
    return "utf-8"
