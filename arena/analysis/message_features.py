"""What the blind reference knows of each candidate: its text, the turn, and what was sent before it."""

import math
import string
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.core.probes import MessageProbe
from arena.scoring.arrays import FloatArray, IntArray

BUCKETS = 256
"""Words are hashed into this many columns, and those of earlier messages into half as many."""
_READING = 14
_NO_MARKS = str.maketrans(dict.fromkeys(string.punctuation + "“”‘’—", " "))


class Messages(NamedTuple):
    """The message probes, a row each."""

    turn: IntArray
    candidate: IntArray
    utility: FloatArray
    blind_utility: FloatArray
    measures: NDArray[np.float32]
    words: NDArray[np.float16]


class _Text(NamedTuple):
    terms: frozenset[str]
    measures: tuple[float, ...]
    bag: FloatArray


@lru_cache(maxsize=65_536)
def _slot(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace")) % (2 * BUCKETS)


@lru_cache(maxsize=256)
def _read(text: str) -> _Text:
    words = text.lower().translate(_NO_MARKS).split()
    terms, count = frozenset(words), max(len(words), 1)
    # Half the slots count against their column, so that collisions cancel on average.
    plus, minus = np.bincount(list(map(_slot, terms)), minlength=2 * BUCKETS).reshape(2, BUCKETS)
    marks = (math.log1p(text.count(mark)) for mark in "?!,.")
    shape = math.log(count), len(terms) / count, min(len(text) / count, 20), float(text.isupper())
    return _Text(terms, (*shape, *marks), (plus - minus) / math.sqrt(max(len(terms), 1)))


def _overlaps(own: frozenset[str], earlier: Sequence[frozenset[str]], post: frozenset[str]) -> list[float]:
    size = max(len(own), 1)
    shared = [len(own & other) for other in earlier]
    alike = [n / max(len(own) + len(other) - n, 1) for n, other in zip(shared, earlier, strict=True)] or [0.0]
    new = len(own.difference(*earlier))
    return [
        len(own & post) / size,
        new / size,
        math.log1p(new),
        max(alike),
        alike[-1],
        sum(a * a for a in alike),
    ]


@lru_cache(maxsize=2)  # on a common exam every system's episode of a case holds the same messages
def messages_of(post_text: str, probes: tuple[MessageProbe, ...]) -> Messages:
    post, measures, words = _read(post_text).terms, [], []
    for turn in sorted({probe.turn for probe in probes}):
        sent = [probe for probe in probes if probe.sent and probe.turn < turn]
        earlier = [_read(probe.text) for probe in sent]
        so_far = np.sum([[0.0] * (_READING + 3), *map(_carried, sent)], axis=0).tolist()
        last = _carried(sent[-1])[:4] if sent else [0.0] * 4
        bags = np.sum([np.zeros(BUCKETS), *(each.bag for each in earlier)], axis=0).reshape(2, -1).sum(axis=0)
        for probe in (probe for probe in probes if probe.turn == turn):
            own = _read(probe.text)
            overlaps = _overlaps(own.terms, [each.terms for each in earlier], post)
            measures.append([*own.measures, *overlaps, *_carried(probe)[1:], *so_far, *last])
            words.append(np.concatenate([own.bag, bags / 2]))
    ordered = sorted(probes, key=lambda probe: probe.turn)
    return Messages(
        turn=np.array([probe.turn for probe in ordered]),
        candidate=np.array([probe.candidate for probe in ordered]),
        utility=np.array([probe.utility for probe in ordered], dtype=np.float64),
        blind_utility=np.array([probe.blind_utility for probe in ordered], dtype=np.float64),
        measures=np.array(measures, dtype=np.float32),
        words=np.array(words, dtype=np.float16),
    )


def _carried(probe: MessageProbe) -> list[float]:
    """What a message leaves behind: its length, how hard it pushes, and the rest of its reading."""
    reading = probe.reading or (0.0,) * _READING
    hearing, strength = reading[:2]
    return [_read(probe.text).measures[0], hearing * strength, hearing * strength**3, *reading]


def design(messages: Messages) -> FloatArray:
    """The measures with a bend at each tercile, so that a line can follow a table; and the turn."""
    measures = np.asarray(messages.measures[:, np.ptp(messages.measures, axis=0) > 0], dtype=np.float64)
    graded = measures[:, [len(np.unique(column[:500])) > 2 for column in measures.T]]
    bends = [np.maximum(graded - knot, 0) for knot in np.quantile(graded, (1 / 3, 2 / 3), axis=0)]
    turns = np.minimum(messages.turn, 12)[:, None] == np.arange(1, 13)
    return np.hstack([measures, *bends, turns, messages.turn[:, None]], dtype=np.float64)
