"""Finding the text of a record that no post or comment took."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from arena.files.tables import PROSE

_MOST_NAMED = 12
# Reddit gives each text a second time, as HTML, and its flair is a label.
_NO_LOSS = re.compile(r"_html$|_flair_")


def texts_in(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each text that could be words, at any depth, with the name of its field."""
    stack: list[tuple[str, Any]] = [("", record)]
    while stack:
        name, holder = stack.pop()
        for key, value in holder.items() if isinstance(holder, dict) else ((name, each) for each in holder):
            if isinstance(value, str):
                if " " in value or not value.isascii():
                    yield key, value
            elif value and isinstance(value, dict | list | tuple):
                stack.append((key, value))


class Unread:
    """The fields of one file whose text was left."""

    def __init__(self) -> None:
        self._fields: dict[str, None] = {}

    def look(self, record: dict[str, Any], read: Collection[object]) -> None:
        for name, text in texts_in(record):
            if (
                name not in self._fields
                and text not in read
                and not _NO_LOSS.search(name)
                and PROSE.search(text)
            ):
                self._fields[name] = None

    def notes(self, file: str) -> Iterator[str]:
        if names := [repr(name[:30])[1:-1] for name in self._fields]:
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            yield (
                f"{file}: the text under {', '.join(names[:_MOST_NAMED])}{more} was not read. "
                "If it is wanted, give its column a role with columns.ROLE=NAME."
            )
