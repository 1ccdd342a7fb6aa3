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


def post_of(cells: Cells) -> RawPost:
    name = label_of(cells.get("thread")) or label_of(cells.get("id"))
    post = _post(cells, name, cells.get("post", cells.get("text")))
    return post._replace(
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
    winner, loser = (_last_message(cells[role]) for role in roles)
    pair = digest(winner, loser)
    for text, won in ((winner, True), (loser, False)):
        name = _text_id(text, won)
        yield RawComment(post.id, name, None, None, text, by_op=False, delta=won, sides=((pair, won),))


def read_comment(cells: Cells, rules: int) -> Iterator[Raw]:
    thread, text = label_of(cells.get("thread")), text_of(cells.get("comment", cells.get("text")))
    body = cells.get("post", cells.get("text") if "comment" in cells else "")
    untitled = rules > 1 and "title" not in cells
    if text_of(cells.get("title")).strip() or (untitled and body):
        own_row = not text.strip() or ("post" not in cells and "comment" not in cells and _is_root(cells))
        if own_row:  # a table that mixes posts and comments
            yield post_of({**cells, "post": cells.get("post") or text or cells.get("text")})
            return
        yield (post := _post(cells, thread, body))
        thread = post.id
    elif untitled and "parent" in cells and _is_root({"thread": None, **cells}):
        yield post_of({**cells, "post": text})
        return
    elif untitled and "thread" not in cells:  # its thread is found later, through the parents
        parent = label_of(cells.get("parent")) or ""
        yield comment_of(cells, parent[3:] if parent.startswith("t3_") else "")
        return
    comment = comment_of(cells, id_of(thread, "comment's thread id"))
    yield comment._replace(parentless=rules > 1 and "parent" in cells and not label_of(cells["parent"]))


def comment_of(cells: Cells, thread: str, salt: str | None = None) -> RawComment:
    """``salt`` keeps equal texts without ids apart."""
    name, text = label_of(cells.get("id")), text_of(cells.get("comment", cells.get("text")))
    return RawComment(
        thread=thread,
        id=id_of(name, "comment's id") if name else _text_id(text, salt or label_of(cells.get("author"))),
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
    if layout.kind == "comments" and columns.keys() & {"post", "text", "comment", "parent"} == {
        "post",
        "text",
    }:
        yield (
            f"The column {columns['post']} was read as the post, and {columns['text']} as a comment on it. "
            f"If {columns['text']} is the post, add columns.post={columns['text']}."
        )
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
    title, text = _last_message(cells.get("title")), _last_message(body)
    if not title.strip() and ("title" in cells or not (name or text.strip())):
        raise BadValue(f"the {'title' if 'title' in cells else 'post'} is empty.")
    thread = id_of(name, "post's id") if name else derived_id(title, text)
    return RawPost(thread, title, text, author_of(cells.get("op")), topic=label_of(cells.get("topic")))


def _last_message(value: Any) -> str:
    """Preference data may write a text as a chat that ends in it."""
    is_chat = isinstance(value, list) and value and isinstance(value[-1], dict) and "content" in value[-1]
    return text_of(value[-1]["content"] if is_chat else value)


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
