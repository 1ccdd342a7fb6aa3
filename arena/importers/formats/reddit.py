"""Reddit's own objects: Pushshift lines, the API's listings, Tan's ``all`` and Webis-CMV-20's threads."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena.files.values import seconds_of, whole_number
from arena.importers.raw import (
    BadValue,
    Raw,
    RawComment,
    RawPost,
    Skipped,
    author_of,
    id_of,
    label_of,
    object_of,
    objects_of,
    parent_of,
    text_of,
)

_STUB = Skipped('"more" stubs, which hold no text')


def is_comment(record: Mapping[str, Any]) -> bool:
    return "link_id" in record and "parent_id" in record and "body" in record


def is_stub(record: Mapping[str, Any]) -> bool:
    return "parent_id" in record and not record.keys().isdisjoint(("children", "count", "link_id"))


def is_submission(record: Mapping[str, Any]) -> bool:
    return "title" in record and "selftext" in record and ("id" in record or "name" in record)


def is_thing(record: Mapping[str, Any]) -> bool:
    return record.get("kind") in ("Listing", "t1", "t3", "more") and "data" in record


def post_of(record: Mapping[str, Any]) -> RawPost:
    return RawPost(
        id=id_of(record.get("id") or record.get("name"), "post's id"),
        title=text_of(record.get("title")),
        text=text_of(record.get("selftext")),
        author=author_of(record.get("author")),
        created=seconds_of(record.get("created_utc")),
        topic=label_of(record.get("topic")),
    )


def comment_of(record: Mapping[str, Any], thread: str | None = None, parent: str | None = None) -> RawComment:
    return RawComment(
        thread or id_of(record.get("link_id"), "comment's link_id"),
        id_of(record.get("id") or record.get("name"), "comment's id"),
        parent_of(record["parent_id"]) if "parent_id" in record else parent,
        author_of(record.get("author")),
        text_of(record.get("body")),
        seconds_of(record.get("created_utc")),
        whole_number(record.get("score")),
        True if record.get("is_submitter") is True else None,
    )


def read_comment(record: Mapping[str, Any]) -> Iterator[Raw]:
    if record.get("replies") or record.get("children"):
        yield from read_tree([record], None)
    else:
        yield comment_of(record)


def read_stub(_: Mapping[str, Any]) -> Iterator[Raw]:
    yield _STUB


def read_submission(record: Mapping[str, Any]) -> Iterator[Raw]:
    post = post_of(record)
    yield post
    if not isinstance(comments := record.get("comments"), int):  # some exports put the count here
        yield from read_tree(objects_of(comments, "comments"), post.id)


def read_thing(record: Mapping[str, Any]) -> Iterator[Raw]:
    return read_tree([record], None)


def read_tree(roots: list[Any], thread: str | None) -> Iterator[Raw]:
    """Comments, whether flat or nested through ``replies`` or ``children``, wrapped as things or not."""
    stack: list[tuple[Any, str | None]] = [(root, None) for root in reversed(roots)]
    while stack:
        node, parent = stack.pop()
        if not isinstance(node, dict):  # Tan's records list replies by id
            continue
        kind = node.get("kind")
        data = object_of(node["data"], "data") if is_thing(node) else node
        if kind == "t3":
            yield post_of(data)
        elif kind == "Listing":
            stack.extend((child, parent) for child in reversed(_below(data.get("children"))))
        elif kind == "more" or "body" not in data:
            if "text" in data:
                raise BadValue('a comment has "text" where Reddit\'s format has "body".')
            yield _STUB
        else:
            comment = comment_of(data, thread, parent)
            yield comment
            below = _below(data.get("replies")) + _below(data.get("children"))
            stack.extend((child, comment.id) for child in reversed(below))


def _below(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
