"""Widening an interval so that it holds for other personas like these, and not only for other posts."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from arena.scoring.arrays import FloatArray, IntArray, floats
from arena.scoring.intervals import Interval, t_critical

MANY_PERSONAS = 10


def over_personas(
    interval: Interval,
    post: IntArray,
    persona: IntArray,
    by_case: FloatArray,
    combine: Callable[..., ArrayLike] | None,
) -> Interval:
    """Two-way clustering (Cameron, Gelbach and Miller 2011): the limit of resampling posts and personas.

    With few personas the interval stays as it is, and holds for those personas only.
    """
    if persona.max(initial=0) < MANY_PERSONAS - 1 or math.isnan(interval.low):
        return interval
    known = ~np.isnan(by_case).any(axis=1)
    post, persona, parts = post[known], persona[known], by_case[known]
    if (personas := len(np.unique(persona))) < MANY_PERSONAS:
        return interval
    weights = 1 / np.bincount(post)[post] / len(np.unique(post))
    means = weights @ parts
    influence = weights * ((parts - means) @ _gradient(combine, means))
    # What a post's cases share is in the interval already, and a persona on every post has none of it.
    within = influence - (np.bincount(post, influence) / np.maximum(np.bincount(post), 1))[post]
    own = within if np.bincount(post).max() >= personas else influence
    shared = (np.bincount(persona, own) ** 2).sum() * personas / (personas - 1) - (own**2).sum()
    margin = t_critical(personas - 1) * math.sqrt(max(shared, 0)) if math.isfinite(shared) else 0.0
    value, low, high = interval
    return Interval(value, value - math.hypot(value - low, margin), value + math.hypot(high - value, margin))


def _gradient(combine: Callable[..., ArrayLike] | None, means: FloatArray) -> FloatArray:
    if combine is None:
        return np.ones(1)
    steps = 1e-6 * np.eye(len(means))
    return np.nan_to_num((floats(combine(*(means + steps).T)) - floats(combine(*means))) / 1e-6)
