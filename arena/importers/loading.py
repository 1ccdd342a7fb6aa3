"""What tasks ask of the data: its posts, threads, pairs or dialogues."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from arena.core.call_path import digest
from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.core.summary import Table
from arena.core.threads import Dialogue, Pair, Post, Thread
from arena.importers.splits import sample_by_post
from arena.importers.topics import topic_of

if TYPE_CHECKING:
    from arena.importers.corpus import Corpus

ItemT = TypeVar("ItemT", Post, Thread, Pair, Dialogue)

MOST_CHALLENGERS = 20
_LACKING = {
    "pairs": "A pair needs a comment that earned a delta and one that did not: give pairs or whole threads.",
    "dialogues": "A dialogue needs the OP's replies: give whole threads or a table of dialogues.",
}


@dataclass(frozen=True)
class Loaded(Generic[ItemT]):
    items: tuple[ItemT, ...]
    funnel: Table
    notes: tuple[str, ...]
    hash: str
    """Of all the clean items, before sampling. Limit, seed, order and file format don't change it."""
    commented: bool = False
    """Whether the data holds any comment."""


def load_posts(options: DataOptions, limit: int | None = None, seed: int = 0) -> Loaded[Post]:
    return _load(_corpus(options), "posts", lambda thread: [thread.opening()], limit, seed)


def load_threads(options: DataOptions, limit: int | None = None, seed: int = 0) -> Loaded[Thread]:
    return _load(_corpus(options), "threads", lambda thread: [thread], limit, seed)


def load_challengers(options: DataOptions, limit: int | None, seed: int) -> dict[str, tuple[str, ...]]:
    """By post, its direct replies from others than the OP, in an order blind to their success."""
    found = {}
    for thread in load_threads(options.model_copy(update={"mask_award": True}), limit, seed).items:
        texts = {
            c.text for c in thread.comments if c.parent is None and not (c.by_op or c.detached) and c.text
        }
        found[thread.id] = tuple(sorted(texts, key=lambda text: digest(seed, text))[:MOST_CHALLENGERS])
    return {post: texts for post, texts in found.items() if texts}


def load_pairs(options: DataOptions, limit: int | None = None, seed: int = 0) -> Loaded[Pair]:
    """The source's own pairs or, where it has none, pairs mined from its threads."""
    from arena.importers.exchanges import given_pairs, mined_pairs

    corpus = _corpus(options)

    def pairs(thread: Thread) -> list[Pair]:
        if corpus.has_pairs:
            return given_pairs(thread)
        corpus.funnel.note(
            "The pairs were mined from whole threads: each winner with its most similar loser."
        )
        return mined_pairs(thread, corpus.funnel)

    return _load(corpus, "pairs", pairs, limit, seed)


def load_dialogues(options: DataOptions, limit: int | None = None, seed: int = 0) -> Loaded[Dialogue]:
    """Every challenge to a post with what followed, those that the OP never answered included.

    Threads without a word from the OP are left out: in a file of pairs, silence was never recorded.
    """
    from arena.importers.exchanges import dialogues_of

    corpus = _corpus(options)

    def dialogues(thread: Thread) -> list[Dialogue]:
        op_spoke = any(comment.by_op for comment in thread.comments)
        return dialogues_of(thread, corpus.funnel) if op_spoke else []

    return _load(corpus, "dialogues", dialogues, limit, seed)


def _corpus(options: DataOptions) -> "Corpus":
    from arena.importers.corpus import Corpus

    return Corpus(options)


def _load(
    corpus: "Corpus", kind: str, items_of: Callable[[Thread], Sequence[ItemT]], limit: int | None, seed: int
) -> Loaded[ItemT]:
    funnel = corpus.funnel
    items: list[ItemT] = []
    posts = content = 0
    for thread in corpus.threads(with_comments=kind != "posts"):
        if thread.topic is None:
            thread = thread.model_copy(update={"topic": topic_of(thread.title, thread.post)})
        if not (found := items_of(thread)):
            funnel.add("dropped", f"posts: no {kind}")
            continue
        posts += 1
        items += found
        content += sum(int.from_bytes(hashlib.sha256(i.model_dump_json().encode()).digest()) for i in found)
        if limit and posts % max(limit, 200) == 0:  # so that a small sample of a large dump stays small
            items = sample_by_post(items, limit, seed)
    if not items:
        raise InputError(f"{corpus.options.data}: it holds no {kind}. {_LACKING[kind]}{funnel.dropped()}")
    items = sample_by_post(items, limit, seed)
    sampled = min(posts, limit or posts)
    funnel.add("dropped", "posts: beyond the limit", posts - sampled)
    funnel.add("kept", "posts", sampled)
    if kind in _LACKING:
        funnel.add("kept", kind, len(items))
    if limit and limit > posts:
        funnel.note(f"The limit is {limit} posts, and the data has {posts}.")
    return Loaded(
        tuple(items),
        funnel.table(),
        funnel.notes(),
        f"{content % 2**64:016x}",
        bool(funnel.count("read", "comments")),
    )
