"""ConvoKit's winning-args corpus: ``utterances.jsonl`` and ``conversations.json``, old keys and new."""

from collections.abc import Iterator, Mapping
from typing import Any

from arena.files.values import seconds_of, whole_number
from arena.importers.raw import (
    Raw,
    RawComment,
    RawPost,
    author_of,
    flag_of,
    id_of,
    object_of,
    parent_of,
    text_of,
)

SIDE_FILES = ("speakers.json", "users.json", "index.json", "corpus.json")


def is_utterance(record: Mapping[str, Any]) -> bool:
    return (
        ("reply_to" in record or "reply-to" in record)
        and ("conversation_id" in record or "root" in record)
        and "text" in record
    )


def is_conversations(record: Mapping[str, Any]) -> bool:
    first = next(iter(record.values()), None)
    meta = first.get("meta", first) if isinstance(first, dict) else None
    return isinstance(meta, dict) and "op-title" in meta


def read_conversations(record: Mapping[str, Any]) -> Iterator[Raw]:
    for name, conversation in record.items():
        meta = object_of(object_of(conversation, name).get("meta", conversation), f"{name}.meta")
        title, text = text_of(meta.get("op-title")), text_of(meta.get("op-text-body"))
        yield RawPost(id_of(name, "conversation's id"), title, text, author_of(meta.get("op-userID")))


def read_utterance(record: Mapping[str, Any]) -> Iterator[Raw]:
    root = record.get("conversation_id", record.get("root"))
    thread, name = id_of(root, "conversation's id"), id_of(record.get("id"), "utterance's id")
    author = author_of(record.get("speaker", record.get("user")))
    text, created = text_of(record["text"]), seconds_of(record.get("timestamp"))
    if record["id"] == root:
        yield RawPost(thread, "", text, author, created)
        return
    meta = object_of(record.get("meta") or {}, "meta")
    won = flag_of(meta.get("success"), "meta.success")
    pairs = meta.get("pair_ids") or []
    names = [text_of(pair) for pair in (pairs if isinstance(pairs, list) else [pairs])]
    sides = () if won is None else tuple((pair, won) for pair in names)
    parent = parent_of(record.get("reply_to", record.get("reply-to")))
    yield RawComment(
        thread, name, parent, author, text, created, whole_number(meta.get("score")), sides=sides
    )
