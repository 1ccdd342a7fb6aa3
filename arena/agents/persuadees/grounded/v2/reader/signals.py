"""What the fitted heads make of a message. This is the dear part of a reading, so it is done once."""

import threading
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from arena.agents.persuadees.grounded.v1.strength import FOLDS
from arena.agents.persuadees.grounded.v2.reader.constants import log_odds, shipped_constants
from arena.agents.persuadees.grounded.v2.reader.encoding import encoded
from arena.agents.persuadees.seeding import claim_of
from arena.core.threads import Post
from arena.importers.splits import fold_of


class SentenceSignals(NamedTuple):
    text: str
    tokens: int
    sense: float
    content: float
    cohesion: float
    word_fit: dict[str, float]


class Signals(NamedTuple):
    """Every score is in log odds."""

    sentences: tuple[SentenceSignals, ...]
    side: float
    """That it argues against the claim, by the fitted head."""
    entailed: float
    """That the claim follows from it, by the encoder's own classifier."""


_lock = threading.Lock()
_under_way: "WeakValueDictionary[object, threading.Semaphore]" = WeakValueDictionary()


def claim_under_test(post: Post) -> str:
    """A worry or a request has no claim, so the message is tested for the opposite of its aim."""
    return shipped_constants().wrong_aim.value.get(post.setting) or claim_of(post)


def signals_of(post: Post, sentences: tuple[str, ...]) -> Signals:
    """Forks that meet one message at the same moment wait for the first of them."""
    key = claim_under_test(post), fold_of(post, FOLDS), sentences
    with _lock:
        turn = _under_way.setdefault(key, threading.Semaphore())
    with turn:
        return _signals(*key)


@lru_cache(maxsize=4096)
def _signals(claim: str, fold: int, sentences: tuple[str, ...]) -> Signals:
    passages = encoded(claim, sentences)
    if not passages:
        return Signals((), side=0.0, entailed=0.0)
    scored = tuple(
        SentenceSignals(
            sentence.text,
            sentence.tokens,
            sense=log_odds("sense", fold, sentence.vector),
            content=log_odds("content", fold, sentence.vector),
            cohesion=log_odds("cohesion", fold, sentence.vector),
            word_fit={word: log_odds("word_fit", fold, vector) for word, vector in sentence.words.items()},
        )
        for passage in passages
        for sentence in passage.sentences
    )
    sides = [(log_odds("side", fold, passage.vector), passage.entailed) for passage in passages]
    side, entailed = np.average(sides, axis=0, weights=[passage.tokens for passage in passages]).tolist()
    return Signals(scored, side, entailed)
