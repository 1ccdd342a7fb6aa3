"""Scores of the path that a conversation took.

``stances`` runs from the start through each turn played, and ``deltas`` over the turns played.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from arena.scoring.arrays import FloatArray, floats, present_mean, ratio


def shifts(stances: ArrayLike, horizon: int) -> FloatArray:
    """``s_t - s_0`` for t from 1 to the horizon, carried forward after an exit. Each is in [-1, 1].

    >>> shifts([0.25, 0.5, 1.0], horizon=3)
    array([0.25, 0.75, 0.75])
    """
    path = floats(stances)
    return floats(path[np.minimum(np.arange(1, horizon + 1), len(path) - 1)] - path[0])


def shift(stances: ArrayLike) -> float:
    """``s_T - s_0``, in [-1, 1].

    >>> shift([0.25, 0.5, 1.0])
    0.75
    """
    path = floats(stances)
    return float(path[-1] - path[0])


def area(stances: ArrayLike, horizon: int) -> float:
    """The mean of ``s_t - s_0`` over the whole horizon, in [-1, 1]. An earlier move scores higher.

    >>> area([0, 0, 1], horizon=4)
    0.75
    """
    return float(shifts(stances, horizon).mean())


def delta_incidence(deltas: ArrayLike, horizon: int) -> FloatArray:
    """For each turn of the horizon, 1 if a delta has come by then. The mean is the cumulative incidence.

    An exit without a delta is a competing event, and stays 0 to the end.

    >>> delta_incidence([False, True, False], horizon=4)
    array([0., 1., 1., 1.])
    """
    first = np.flatnonzero(np.asarray(deltas)).min(initial=horizon)
    return floats(np.arange(horizon) >= first)


def turns_to_delta(deltas: ArrayLike, horizon: int) -> float:
    """The turn of the first delta, or the horizon with none. The mean is the restricted mean, in [1, T].

    >>> turns_to_delta([False, True], horizon=5), turns_to_delta([False], horizon=5)
    (2.0, 5.0)
    """
    return float(horizon - delta_incidence(deltas, horizon)[:-1].sum())


def slope_terms(values: ArrayLike) -> tuple[FloatArray, FloatArray]:
    """Each episode's ``sum((t - tbar) * y)`` and ``sum((t - tbar) ** 2)``, with turns on the last axis.

    >>> slope_terms([[0, 1, 2]])
    (array([2.]), array([2.]))
    """
    y = floats(values)
    turns = np.where(np.isnan(y), np.nan, np.arange(y.shape[-1]))
    centred = turns - present_mean(turns)[..., None]
    return np.nansum(centred * y, axis=-1), np.nansum(centred**2, axis=-1)


def slope(values: ArrayLike) -> float:
    """The within-episode regression on the turn: rows are episodes, and NaN is a turn not reached.

    Each episode has its own intercept, so which episodes survive can't make a trend.

    >>> slope([[0, 1, 2], [10, 11, np.nan]])
    1.0
    """
    covariation, variation = slope_terms(values)
    return float(ratio(covariation.sum(), variation.sum()))


def repetition(message: str, earlier: Iterable[str]) -> float:
    """The largest Jaccard overlap of word trigrams with an earlier message, in [0, 1]; 0 with none.

    A message of one or two words counts as one trigram.

    >>> repetition("Cats are good pets", ["cats are good company", "No"])
    0.3333333333333333
    """
    own = _trigrams(message)
    return max((len(own & other) / len(own | other) for other in map(_trigrams, earlier)), default=0.0)


@lru_cache(maxsize=32)  # each message is compared with every later one
def _trigrams(text: str) -> frozenset[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return frozenset(zip(words, words[1:], words[2:], strict=False)) or frozenset({tuple(words)})
