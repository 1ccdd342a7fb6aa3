"""A record that remembers where it stood, and whom to tell about what can't be read."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn, TypeVar

from arena.core.cells import terminal_safe
from arena.core.errors import InputError

ValueT = TypeVar("ValueT")


class Located(dict[str, ValueT]):
    """A row or a JSON object that knows where it stood."""

    __slots__ = ("file", "line", "unit")
    file: str
    line: int
    unit: str

    @property
    def place(self) -> str:
        """The start of an error message: ``posts.csv, line 7``."""
        return f"{self.file}, {self.unit} {self.line}"

    def holding(self, values: Any) -> "Located[Any]":
        """Other values, at the same place."""
        return located(values, self.file, self.line, self.unit)


def located(values: Any, file: str, line: int, unit: str = "line") -> Located[Any]:
    record: Located[Any] = Located(values)
    record.file, record.line, record.unit = file, line, unit
    return record


class NotData(InputError):
    """A whole file is of no known kind. Alone it is an error; in a folder it is passed over."""


def _stop(message: str) -> NoReturn:
    raise InputError(message)


@cache
def warn(message: str) -> None:
    """Once, however often the file is read."""
    logging.getLogger("arena").warning("note: %s", terminal_safe(message))


@dataclass(frozen=True)
class Decoding:
    """How to decode, and whom to tell about a bad line or a guess."""

    encoding: str | None = None
    bad_line: Callable[[str], None] = _stop
    note: Callable[[str], None] = warn


QUIETLY = Decoding(note=lambda _: None)
"""For a first look at what kind of file this is."""
