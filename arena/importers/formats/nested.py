"""Threads as scrapers write them: a post, and its comments in a list, under any of the usual names."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena.files.tables import PROSE
from arena.files.wrappers import is_index, keyed
from arena.importers.formats import flat, reddit
from arena.importers.formats.columns import cells_of
from arena.importers.raw import BadValue, Raw, Skipped, label_of

_LISTS = ("comments", "replies", "children", "responses")
_BEYOND_OUR_OWN = {*_LISTS, "parent_id", "reply_to"}


def is_thread(record: Mapping[str, Any]) -> bool:
    """Reddit's own threads, and those that ingest writes, are left to their readers."""
    if not (comments := _below(record)):
        return False
    if reddit.is_submission(record):
        written = (each for each in comments if cells_of(each).keys() & {"text", "comment"})
        theirs = all("body" in each and ("id" in each or "name" in each) for each in written)
        return not theirs or is_index(record.get("comments"))
    ours = (each.keys() >= {"id", "text"} and _BEYOND_OUR_OWN.isdisjoint(each) for each in comments)
    if "title" in record and isinstance(record.get("comments"), list) and all(ours):
        return False
    roles = _opening(record).keys()
    is_post = roles & {"title", "post"} or ("text" in roles and "comments" in record)
    return bool(is_post) and not roles & {"loser", "second"} and not label_of(_opening(record).get("parent"))


def read_thread(record: Mapping[str, Any]) -> Iterator[Raw]:
    post = flat.post_of(_opening(record))
    yield post
    stack: list[tuple[Any, str | None]] = [(each, None) for each in reversed(_below(record))]
    while stack:
        node, parent = stack.pop()
        cells = cells_of(node)
        if cells.keys() & {"text", "comment"}:
            comment = flat.comment_of(
                {"parent": parent} | cells, post.id, salt=f"{parent} {cells.get('author')}"
            )
            yield comment
            stack.extend((each, comment.id) for each in reversed(_below(node)))
        elif reddit.is_stub(node):
            yield Skipped('"more" stubs, which hold no text')
        else:
            raise BadValue('each comment needs a "text" or a "body".')


def _opening(record: Mapping[str, Any]) -> dict[str, Any]:
    inner: dict[str, Any] = next(
        (record[key] for key in ("post", "submission", "op") if isinstance(record.get(key), dict)), {}
    )
    fields = {key: value for key, value in {**record, **inner}.items() if not isinstance(value, dict | list)}
    return cells_of(fields)


def _below(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    found = []
    for value in map(record.get, _LISTS):
        items = keyed(value) if is_index(value) else value if isinstance(value, list) else []
        if any(isinstance(each, str) and PROSE.search(each) for each in items):  # else they are ids
            items = [{"text": each} if isinstance(each, str) else each for each in items]
        found += [each for each in items if isinstance(each, dict)]
    return found
