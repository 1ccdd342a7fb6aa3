"""The JSONL that ``arena.ingest`` writes. What it says of ``by_op`` and ``delta`` is taken as true."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena.files.values import seconds_of, whole_number
from arena.importers.raw import (
    BadValue,
    Raw,
    RawComment,
    RawPost,
    author_of,
    derived_id,
    flag_of,
    label_of,
    objects_of,
    text_of,
)


def is_thread(record: Mapping[str, Any]) -> bool:
    return "title" in record and isinstance(record.get("comments"), list | dict) and "selftext" not in record


def read_thread(record: Mapping[str, Any]) -> Iterator[Raw]:
    title = text_of(record["title"])
    text = text_of(next((record[key] for key in ("post", "text", "body") if key in record), ""))
    if not title.strip():
        raise BadValue("the title is empty.")
    thread = label_of(record.get("id")) or derived_id(title, text)
    created, topic = seconds_of(record.get("created")), label_of(record.get("topic"))
    yield RawPost(thread, title, text, author_of(record.get("author")), created, topic)
    sides = _sides(record)
    for comment in objects_of(record["comments"], "comments"):
        if (name := label_of(comment.get("id"))) is None or "text" not in comment:
            raise BadValue('each comment needs an "id" and a "text".')
        yield RawComment(
            thread=thread,
            id=name,
            parent=label_of(comment.get("parent")),
            author=author_of(comment.get("author")),
            text=text_of(comment["text"]),
            created=seconds_of(comment.get("created")),
            score=whole_number(comment.get("score")),
            by_op=flag_of(comment.get("by_op"), "by_op"),
            delta=flag_of(comment.get("delta"), "delta"),
            sides=tuple(sides.pop(name, ())),
            detached=bool(flag_of(comment.get("detached"), "detached")),
        )
    if sides:
        raise BadValue(f'a pair names the comment "{next(iter(sides))}", which the thread lacks.')


def _sides(record: Mapping[str, Any]) -> dict[str, list[tuple[str, bool]]]:
    sides: dict[str, list[tuple[str, bool]]] = {}
    for pair in objects_of(record.get("pairs"), "pairs"):
        for key in ("winner", "loser"):
            if not isinstance(pair.get(key), list):
                raise BadValue(f'each pair needs "{key}", a list of comment ids.')
            for name in pair[key]:
                sides.setdefault(text_of(name), []).append((repr(pair), key == "winner"))
    return sides
