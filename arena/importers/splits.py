"""Which posts to use: keys that hold across data sets, the train/test split, and seeded samples."""

import html
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, time
from typing import Any, TypeVar

from arena.core.call_path import digest
from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.core.threads import Post

ItemT = TypeVar("ItemT")

_KEY_WORDS = 8
_BOILERPLATE = re.compile(r"\b(?:please )?(?:cmv|change my view)\b")


def _words(title: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", html.unescape(html.unescape(title))).casefold()
    spaced = " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", plain)))
    return _BOILERPLATE.sub("", spaced).split() or plain.split()


def title_id(title: str) -> str:
    """A hash of a title that ignores case, punctuation, entities and "CMV"."""
    return digest(_words(title))[:12]


def thread_key(title: str) -> str:
    """The same for one thread in every data set, whatever ids the sets have.

    It reads the first eight words only, since some sets run the title into the post. So two threads
    can share a key: use it to split and to find overlap, and the post's id to identify.
    """
    return digest(_words(title)[:_KEY_WORDS])[:12]


def fold_of(post: Post, folds: int) -> int:
    """For cross-validation. A thread has one fold in every data set."""
    return int(thread_key(post.title), 16) % folds


def side_of(post: Post, options: DataOptions) -> str:
    """``train`` or ``test``. The seed plays no part, so that no run trains on another's test side."""
    if options.split_date is None:
        return "test" if int(thread_key(post.title), 16) / 16**12 < options.split_share else "train"
    if post.created is None:
        raise InputError(
            f"{options.data}: post {post.id} has no readable date, which split_date needs. "
            "Give dates as YYYY-MM-DD or seconds since 1970, or split by thread."
        )
    return (
        "test" if post.created >= datetime.combine(options.split_date, time(), UTC).timestamp() else "train"
    )


def sample_rank(post_id: str, seed: int) -> tuple[str, str]:
    return digest(seed, post_id), post_id


def sample_by_post(items: Iterable[ItemT], limit: int | None, seed: int = 0) -> list[ItemT]:
    """The items of ``limit`` posts, in the seeded hash order of the post's id.

    A higher limit extends a lower one, and the order of the input changes nothing. An item is a post,
    a thread, or anything with an ``id`` and a ``post``.
    """
    groups: dict[str, list[Any]] = {}
    for item in items:
        groups.setdefault(_post_id(item), []).append(item)
    chosen = sorted(groups, key=lambda post_id: sample_rank(post_id, seed))[:limit]
    return [item for post_id in chosen for item in sorted(groups[post_id], key=lambda item: item.id)]


def _post_id(item: Any) -> str:
    post = getattr(item, "post", None)
    return post.id if isinstance(post, Post) else str(item.id)
