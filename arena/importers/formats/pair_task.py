"""Pairs of Reddit comments: Tan's ``pair_task`` and Webis-CMV-20's pairs."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena.core.call_path import digest
from arena.files.values import seconds_of
from arena.importers.formats.reddit import read_tree
from arena.importers.raw import (
    BadValue,
    Raw,
    RawComment,
    RawPost,
    author_of,
    derived_id,
    id_of,
    object_of,
    objects_of,
    text_of,
)


def is_tan_pair(record: Mapping[str, Any]) -> bool:
    return "op_title" in record and isinstance(record.get("positive"), dict)


def is_webis_pair(record: Mapping[str, Any]) -> bool:
    return "submission" in record and "delta_comment" in record


def read_tan_pair(record: Mapping[str, Any]) -> Iterator[Raw]:
    post = _post(record.get("op_name"), record["op_title"], record.get("op_text"), record.get("op_author"))
    return _pair(post, record, "positive", "negative")


def read_webis_pair(record: Mapping[str, Any]) -> Iterator[Raw]:
    source = object_of(record["submission"], "submission")
    name = source.get("id") or source.get("name") or record.get("submission_id")
    post = _post(name, source.get("title"), source.get("selftext"), source.get("author"))
    dated = post._replace(created=seconds_of(source.get("created_utc")))
    return _pair(dated, record, "delta_comment", "nodelta_comment")


def _post(name: Any, title: Any, text: Any, author: Any) -> RawPost:
    title, text = text_of(title), text_of(text)
    return RawPost(
        id_of(name, "post's id") if name else derived_id(title, text), title, text, author_of(author)
    )


def _pair(post: RawPost, record: Mapping[str, Any], winner: str, loser: str) -> Iterator[Raw]:
    sides = {key == winner: _side(record, key, post.id) for key in (winner, loser)}
    pair = digest([[comment.id for comment in side] for side in sides.values()])
    yield post
    for won, side in sides.items():
        yield from (comment._replace(sides=((pair, won),)) for comment in side)


def _side(record: Mapping[str, Any], key: str, thread: str) -> list[RawComment]:
    side = object_of(record.get(key), key)
    comments = []
    for index, comment in enumerate(objects_of(side.get("comments"), f"{key}.comments")):
        stand_in = f"{digest(side)[:10]}.{index}" if not (comment.get("id") or comment.get("name")) else None
        # Replies under a side's comments are the rest of the thread, not part of the side.
        alone = {"author": side.get("author"), **comment, "replies": None, "children": None}
        found = read_tree([alone | {"id": stand_in} if stand_in else alone], thread)
        comments += [item for item in found if isinstance(item, RawComment)]
    if not comments:
        raise BadValue(f'"{key}" holds no comment with a "body".')
    return comments
