"""Flat rows, from a table or from JSON, that hold posts, pairs or comments."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena.core.call_path import digest
from arena.files.tables import column_key
from arena.files.values import seconds_of, whole_number
from arena.importers.cleaning import unescape
from arena.importers.formats.columns import Layout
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
    parent_of,
    text_of,
)

Cells = Mapping[str, Any]
"""A row's values by role."""


def read_post(cells: Cells) -> Iterator[Raw]:
    name = label_of(cells.get("thread")) or label_of(cells.get("id"))
    post = _post(cells, name, cells.get("post", cells.get("text")))
    yield post._replace(
        author=post.author or author_of(cells.get("author")), created=seconds_of(cells.get("created"))
    )


def read_pair(cells: Cells, layout: Layout) -> Iterator[Raw]:
    # An "id" beside a pair numbers the row, and would make two posts of one.
    post = _post(cells, label_of(cells.get("thread")), cells.get("post", cells.get("text")))
    yield post._replace(created=seconds_of(cells.get("created")))
    if "first" in cells and "second" in cells and "label" in cells:
        roles = ("first", "second") if _first_won(cells["label"], layout) else ("second", "first")
    else:
        roles = ("winner", "loser")
    winner, loser = (text_of(cells[role]) for role in roles)
    pair = digest(winner, loser)
    for text, won in ((winner, True), (loser, False)):
        name = _text_id(text, won)
        yield RawComment(post.id, name, None, None, text, by_op=False, delta=won, sides=((pair, won),))


def read_comment(cells: Cells) -> Iterator[Raw]:
    thread, name = label_of(cells.get("thread")), label_of(cells.get("id"))
    text = text_of(cells.get("comment", cells.get("text")))
    if text_of(cells.get("title")).strip():
        own_row = not text.strip() or ("post" not in cells and "comment" not in cells and _is_root(cells))
        if own_row:  # a table that mixes posts and comments
            yield from read_post({**cells, "post": cells.get("post") or text or cells.get("text")})
            return
        post = _post(cells, thread, cells.get("post", cells.get("text") if "comment" in cells else ""))
        yield post
        thread = post.id
    yield RawComment(
        thread=id_of(thread, "comment's thread id"),
        id=id_of(name, "comment's id") if name else _text_id(text, label_of(cells.get("author"))),
        parent=parent_of(cells.get("parent")),
        author=author_of(cells.get("author")),
        text=text,
        created=seconds_of(cells.get("created")),
        score=whole_number(cells.get("score")),
        by_op=flag_of(cells.get("by_op"), "by_op"),
        delta=bool(flag_of(cells["delta"], "delta")) if "delta" in cells else None,
    )


def cautions(layout: Layout, names: Sequence[str]) -> Iterator[str]:
    """What the user should check about how a table's columns were understood."""
    columns = layout.columns
    if columns.keys() >= {"first", "second", "label"} and not _numbered(layout):
        first, second, label = (columns[role] for role in ("first", "second", "label"))
        yield f"In the column {label}, 0 or A was read as {first}, and 1 or B as {second}."
    unused = [name for name in names if name not in columns.values()]
    if unused and layout.kind in ("posts", "pairs") and not columns.keys() & {"post", "text"}:
        others = ", ".join(unused[:8])
        yield f"The posts are titles only. If one of {others} is the text, add columns.post=NAME."


def _is_root(cells: Cells) -> bool:
    thread, name = label_of(cells.get("thread")), label_of(cells.get("id"))
    if label_of(cells.get("parent")) or name is None or "thread" not in cells:
        return False
    return thread is None or id_of(thread, "thread id") == id_of(name, "id")


def _post(cells: Cells, name: str | None, body: Any) -> RawPost:
    title, text = text_of(cells["title"]), text_of(body)
    if not title.strip():
        raise BadValue("the title is empty.")
    thread = id_of(name, "post's id") if name else derived_id(title, text)
    return RawPost(thread, title, text, author_of(cells.get("op")), topic=label_of(cells.get("topic")))


def _text_id(text: str, salt: object) -> str:
    return digest(unescape(text).split(), salt)[:12]


def _first_won(value: Any, layout: Layout) -> bool:
    """The label names a column, or its last letter or digit. Unnumbered columns count from 0."""
    number = whole_number(value)
    label = column_key(text_of(value)) if number is None else str(number)
    first, second = (column_key(layout.columns[role]) for role in ("first", "second"))
    numbers = (first[-1], second[-1]) if _numbered(layout) else ("0", "1")
    for names in ((first, second), numbers, ("a", "b"), ("first", "second")):
        if label in names:
            return label == names[0]
    raise BadValue(
        f'{layout.columns["label"]} is "{text_of(value)[:40]}". '
        f"Write {numbers[0]} if {first} won and {numbers[1]} if {second} won."
    )


def _numbered(layout: Layout) -> bool:
    first, second = (layout.columns[role].strip()[-1] for role in ("first", "second"))
    return first.isdigit() and second.isdigit() and first != second
