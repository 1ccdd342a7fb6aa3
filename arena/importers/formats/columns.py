"""Which column of a flat table plays which role, and so what the table holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from arena.core.errors import InputError, suggest
from arena.files.tables import PROSE, column_key

Kind = Literal["posts", "pairs", "comments", "dialogues", "chains"]

# The names that are recognised for each role, best first.
_NAMES = {
    "title": "title op_title post_title submission_title thread_title headline claim view opinion statement "
    "proposition prompt",
    "post": "post op_text selftext post_text post_body op_body op_text_body submission_text self_text "
    "body_text post_content original_post op_post",
    "comment": "comment comment_text comment_body reply reply_text argument",
    "text": "text body content message description",
    "id": "comment_id id dialogue_id",
    "thread": "thread thread_id link_id post_id submission_id conversation_id op_name root",
    "parent": "parent parent_id reply_to in_reply_to parent_comment_id",
    "author": "author comment_author user username user_name speaker speaker_id",
    "op": "op_author post_author submission_author",
    "by_op": "by_op is_op is_submitter",
    "delta": "delta earned_delta got_delta is_delta delta_awarded success",
    "score": "score ups upvotes",
    "created": "created_utc created created_at timestamp date time",
    "topic": "topic category",
    "winner": "winner chosen positive winning_comment delta_comment",
    "loser": "loser rejected negative losing_comment nodelta_comment non_delta_comment",
    "first": "first",
    "second": "second",
    "label": "label correct winner preferred answer",
    "depth": "depth turn",
    "pair": "pair pair_id",
}
_SINCE_RULES_2 = {
    "delta": "is_op_delta op_delta has_delta awarded_delta delta_from_op",
    "messages": "conversation messages turns dialogue chain utterances conversations",
}
_ALL_NAMES = {
    role: f"{_NAMES.get(role, '')} {_SINCE_RULES_2.get(role, '')}" for role in _NAMES | _SINCE_RULES_2
}
_LINK_OR_ID = re.compile(r"(?:https?://|www\.|/?r/)\S+|(?=\S*\d)[!-~]+")
_SIDES = [
    (f"{stem}{gap}{first}", f"{stem}{gap}{second}")
    for stem in ("comment", "reply", "argument", "response", "text")
    for gap in ("_", "")
    for first, second in ("01", "12", "ab")
]


@dataclass(frozen=True)
class Layout:
    kind: Kind
    columns: Mapping[str, str]
    """From role to the table's own name for it."""


def check_roles(chosen: Mapping[str, str]) -> None:
    for role in chosen:
        if role not in _ALL_NAMES:
            raise InputError(f'unknown option "columns.{role}". {suggest(role, _ALL_NAMES)}')


def known_names(chosen: Mapping[str, str]) -> set[str]:
    usual = {name for names in _ALL_NAMES.values() for name in names.split()}
    return usual | {name for names in _SIDES for name in names} | set(map(column_key, chosen.values()))


def layout_of(rows: Sequence[Mapping[str, Any]], chosen: Mapping[str, str], rules: int) -> Layout | None:
    """From the first rows of a table, which have the same columns."""
    names = list(rows[0])
    columns = _columns(names, chosen, _NAMES if rules == 1 else _ALL_NAMES)
    if rules == 1:
        return Layout(kind, columns) if (kind := _kind(set(columns))) else None

    def filled(role: str) -> list[Any]:
        return [value for row in rows if role in columns and (value := row[columns[role]])]

    pointers = [_LINK_OR_ID.fullmatch(str(value)[:2000]) for value in filled("post")]
    if pointers and all(pointers) and "post" not in chosen:
        others = _columns([name for name in names if name != columns["post"]], chosen, _ALL_NAMES)
        columns = others if others.keys() & {"post", "text"} else columns
    lists = [isinstance(value, list) or str(value).startswith("[") for value in filled("messages")]
    # Experiments keep their chats under "messages" too, beside a claim that is all there is of a post.
    of_a_thread = (
        columns.get("messages") != "messages"
        or "messages" in chosen
        or columns.keys() & {"thread", "post", "delta"}
    )
    if lists and all(lists) and of_a_thread and not columns.keys() & {"loser", "second", "text", "comment"}:
        return Layout("chains", columns)
    columns.pop("messages", None)
    unknown = (str(row[name]) for row in rows for name in names if name not in columns.values())
    if not columns.keys() & {"title", "post", "thread", "parent", "depth"} and any(
        map(PROSE.search, unknown)
    ):
        return None  # the title may be among them
    return Layout(kind, columns) if (kind := _kind(set(columns)) or _untitled_kind(set(columns))) else None


def cells_of(record: Mapping[str, Any]) -> dict[str, Any]:
    """A record's values by role."""
    return {role: record[name] for role, name in _usual_columns(tuple(record)).items()}


@lru_cache(maxsize=256)
def _usual_columns(names: tuple[str, ...]) -> dict[str, str]:
    return _columns(names, {}, _ALL_NAMES)


def _columns(names: Iterable[str], chosen: Mapping[str, str], known: Mapping[str, str]) -> dict[str, str]:
    free = {column_key(name): name for name in names}
    columns = {role: free[column_key(name)] for role, name in chosen.items() if column_key(name) in free}
    free = {key: name for key, name in free.items() if name not in columns.values()}
    for first, second in _SIDES:
        if first in free and second in free and "first" not in columns:
            columns |= {"first": free.pop(first), "second": free.pop(second)}
    for role, usual in known.items():
        if role not in columns and (key := next((key for key in usual.split() if key in free), None)):
            columns[role] = free[key]
    return columns


def _untitled_kind(roles: set[str]) -> Kind | None:
    """The post's text stands in for its title."""
    if "post" in roles or ("text" in roles and not roles & {"parent", "by_op", "delta", "depth"}):
        return _kind(roles | {"title"})
    return "comments" if roles >= {"id", "parent"} and roles & {"text", "comment"} else None


def _kind(roles: set[str]) -> Kind | None:
    has_text = bool(roles & {"text", "comment"})
    if roles >= {"first", "second"} or "loser" in roles:
        whole = roles >= {"title", "first", "second", "label"} or roles >= {"title", "winner", "loser"}
        return "pairs" if whole else None
    if has_text and roles >= {"id", "depth", "author"} and not roles & {"parent", "thread"}:
        return "dialogues"
    if "title" in roles and (has_text or not roles & {"parent", "by_op"}):
        of_comments = roles & {"parent", "comment", "by_op"} or roles >= {"post", "text"}
        return "comments" if has_text and of_comments else "posts"
    return "comments" if has_text and "thread" in roles else None
