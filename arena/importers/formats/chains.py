"""Rows that each hold a list of messages: the way from a post down to one comment."""

import ast
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from arena.core.call_path import digest
from arena.importers.formats import flat
from arena.importers.formats.columns import cells_of
from arena.importers.raw import BadValue, Raw, RawComment, RawPost, author_of, label_of, text_of

_OF_THE_LAST = ("id", "author", "by_op", "delta", "score", "created")


class ChainRows:
    """Gathers one file's rows. Chains that start alike share those comments."""

    def __init__(self) -> None:
        self._threads: dict[str, tuple[RawPost, list[list[dict[str, Any]]]]] = {}

    def add(self, cells: Mapping[str, Any]) -> list[Any]:
        """Returns the texts that it took."""
        chain = [_message(each) for each in _listed(cells["messages"])]
        if not chain:
            raise BadValue("the list of messages is empty.")
        chain[-1] = {role: cells[role] for role in _OF_THE_LAST if role in cells} | chain[-1]
        for message in chain:
            flat.comment_of(message, "")  # a bad value is reported at its own line
        opening = {role: cells[role] for role in ("title", "thread", "op", "topic") if role in cells}
        text = cells.get("post") or ("" if "title" in cells else chain[0]["text"])
        post = flat.post_of(opening | {"post": text})
        self._threads.setdefault(post.id, (post, []))[1].append(chain)
        return [
            *post,
            cells["messages"] if isinstance(cells["messages"], str) else None,
            *(each["text"] for each in chain),
        ]

    def finish(self) -> Iterator[Raw]:
        for post, chains in self._threads.values():
            firsts = {chain[0]["text"] for chain in chains}
            # The message that every chain starts with is the post, unless that is given beside them.
            if len(firsts) == 1 and max(map(len, chains)) > 1 and not post.text:
                post = post._replace(text=firsts.pop())
            opens = [_is_post(chain[0]["text"], post) for chain in chains]
            author = author_of(chains[0][0].get("author")) if opens[0] else None
            yield post._replace(author=post.author or author)
            yield from _comments(post.id, [chain[skip:] for chain, skip in zip(chains, opens, strict=True)])


def _is_post(text: str, post: RawPost) -> bool:
    return text.split() in (post.text.split(), post.title.split(), [*post.title.split(), *post.text.split()])


def _comments(thread: str, chains: list[list[dict[str, Any]]]) -> Iterator[RawComment]:
    messages: dict[str, dict[str, Any]] = {}
    for chain in chains:
        above = None
        for message in chain:
            path = digest(above, message["text"])[:12]
            earlier = messages.get(path, {})
            messages[path] = {"id": path} | earlier | {k: v for k, v in message.items() if v is not None}
            messages[path]["above"], above = above, path
    names = [label_of(message["id"]) for message in messages.values()]
    if len(set(names)) < len(names):  # the id was that of a row, not of a comment
        messages = {path: message | {"id": path} for path, message in messages.items()}
    for message in messages.values():
        yield flat.comment_of(message | {"parent": messages.get(message["above"], {}).get("id")}, thread)


def _listed(value: Any) -> list[Any]:
    """In a table, the list is written as JSON or Python writes it."""
    for parse in (json.loads, ast.literal_eval) if isinstance(value, str) else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = parse(value)
            break
    if not isinstance(value, list):
        raise BadValue('the messages must be a list, as in ["The post", "A comment"].')
    return value


def _message(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        return {"text": text_of(value)}
    cells = cells_of(value)
    if not cells.keys() & {"text", "comment"}:
        raise BadValue('each message needs a "text" or a "content".')
    speaker = {"author": value["role"]} if "role" in value else {}
    return (
        speaker
        | {role: cells[role] for role in _OF_THE_LAST if role in cells}
        | {"text": text_of(cells.get("comment", cells.get("text")))}
    )
