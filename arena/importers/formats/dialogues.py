"""Tables with a row for each message of a dialogue, whose first message is the title and the post."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from arena.core.errors import InputError
from arena.files.values import whole_number
from arena.importers.raw import (
    BadValue,
    Raw,
    RawComment,
    RawPost,
    author_of,
    derived_id,
    flag_of,
    id_of,
    label_of,
    text_of,
)
from arena.importers.titles import split_opening


class _Message(NamedTuple):
    place: str
    author: str | None
    text: str
    title: str
    won: bool | None
    pair: str | None
    by_op: bool | None


class DialogueRows:
    """Gathers one table's rows, which may come in any order."""

    def __init__(self) -> None:
        self._dialogues: dict[str, dict[int, _Message]] = {}

    def add(self, cells: Mapping[str, Any], place: str) -> list[str]:
        """Returns the texts that it took."""
        name, depth = id_of(cells["id"], "dialogue's id"), whole_number(cells["depth"])
        if depth is None:
            raise BadValue(f'the depth is "{text_of(cells["depth"])[:40]}". Write a whole number.')
        message = _Message(
            place=place,
            author=author_of(cells["author"]),
            text=text_of(cells.get("text", cells.get("comment"))),
            title=text_of(cells.get("title")),
            won=flag_of(cells.get("delta"), "success"),
            pair=label_of(cells.get("pair")),
            by_op=flag_of(cells.get("by_op"), "by_op"),
        )
        earlier = self._dialogues.setdefault(name, {}).setdefault(depth, message)
        if earlier[1:] != message[1:]:
            raise BadValue(f'dialogue "{name}" already has another message at depth {depth}.')
        return [message.title, message.text]

    def finish(self) -> Iterator[Raw]:
        start = min((min(messages) for messages in self._dialogues.values()), default=0)
        for name, messages in self._dialogues.items():
            if start not in messages:
                place = messages[min(messages)].place
                raise InputError(f'{place}: dialogue "{name}" has no post. Add its row at depth {start}.')
            yield from _dialogue(name, messages, start)


def _dialogue(name: str, messages: Mapping[int, _Message], start: int) -> Iterator[Raw]:
    opening = messages[start]
    title, text = (opening.title, opening.text) if opening.title else split_opening(opening.text.strip())
    thread = derived_id(title, text)
    yield RawPost(thread, title, text, opening.author)
    outcomes = [message.won for message in messages.values() if message.won is not None]
    pair = opening.pair or re.sub(r"_[su]$", "", name, flags=re.IGNORECASE)
    sides = ((pair, any(outcomes)),) if outcomes else ()
    for depth, message in messages.items():
        if depth != start:
            yield RawComment(
                thread=thread,
                id=f"{name}.{depth}",
                parent=f"{name}.{depth - 1}" if depth - 1 != start else None,
                author=message.author,
                text=message.text,
                by_op=message.author == opening.author if message.by_op is None else message.by_op,
                delta=False if outcomes and not any(outcomes) else None,
                sides=sides,
            )
