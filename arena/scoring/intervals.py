"""95% intervals whose unit is the post: everything that happened under one post stays together."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.scoring.arrays import FloatArray, floats

LEVEL = 0.95
DRAWS = 2000
FEWEST_POSTS = 5
RARE_EVENTS = 10
_VALUES_AT_ONCE = 50_000
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


class Interval(NamedTuple):
    """An estimate and its bounds. Whatever is undefined is NaN."""

    value: float
    low: float = math.nan
    high: float = math.nan


def _t_within(angle: float, degrees: int) -> float:
    """P(|T| < t), by the finite series in ``angle = atan(t / sqrt(degrees))``."""
    powers = np.arange(degrees % 2, degrees - 1, 2)
    factors = np.cumprod(np.where(powers > 1, 1 - 1 / np.maximum(powers, 1), 1))
    series = math.sin(angle) * float(factors @ math.cos(angle) ** powers)
    return (angle + series) * 2 / math.pi if degrees % 2 else series


@cache
def t_critical(degrees: int) -> float:
    """The 97.5% point of Student's t, by bisection.

    >>> round(t_critical(4), 3)
    2.776
    """
    low, high = 0.0, math.pi / 2
    while high - low > 1e-14:
        angle = (low + high) / 2
        low, high = (angle, high) if _t_within(angle, degrees) < LEVEL else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def t_above(t: float, degrees: int) -> float:
    """P(T > t) under Student's t.

    >>> round(t_above(2.776, 4), 3), round(t_above(-2.776, 4), 3)
    (0.025, 0.975)
    """
    return min(max((1 - _t_within(math.atan(t / math.sqrt(degrees)), degrees)) / 2, 0.0), 1.0)


def _interval(value: float, bootstrap_error: float, posts: int) -> Interval:
    if posts < FEWEST_POSTS:
        return Interval(value)
    margin = t_critical(posts - 1) * bootstrap_error * math.sqrt(posts / (posts - 1))
    return Interval(value, value - margin, value + margin)


def mean_interval(by_post: ArrayLike) -> Interval:
    """The mean of one value a post. Its bootstrap error is known exactly, so nothing is drawn.

    >>> np.round(mean_interval([1, 2, 3, 4, 5]), 2)
    array([3.  , 1.04, 4.96])
    """
    values = floats(by_post)
    if not len(values):
        return Interval(math.nan)
    return _interval(float(values.mean()), float(values.std()) / math.sqrt(len(values)), len(values))


def wilson_interval(rate: float, trials: float, critical: float = _Z) -> Interval:
    """Wilson's score interval, within [0, 1]. It has width even when the event never came.

    >>> np.round(wilson_interval(0, 20), 3)
    array([0.   , 0.   , 0.161])
    """
    pull = critical**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Interval(rate, min(max(centre - margin, 0.0), rate), max(min(centre + margin, 1.0), rate))


def rate_interval(by_post: ArrayLike) -> Interval:
    """The mean of one rate a post: Wilson's interval when either outcome adds up to under ten posts.

    Where posts hold several trials, Wilson's is given the number of independent trials with that variance.

    >>> np.round(rate_interval([0] * 20), 3)
    array([0.   , 0.   , 0.161])
    """
    values = floats(by_post)
    rate, posts = mean_interval(values).value, len(values)
    if posts < FEWEST_POSTS or min(values.sum(), posts - values.sum()) >= RARE_EVENTS:
        return mean_interval(values)
    if np.isin(values, (0, 1)).all() or np.ptp(values) == 0:
        return wilson_interval(rate, posts)
    return wilson_interval(rate, posts * rate * (1 - rate) / float(values.var()), t_critical(posts - 1))


@lru_cache(maxsize=8)
def _resamples(posts: int, draws: int, seed: int) -> NDArray[np.uint8]:
    """How often each draw takes each post."""
    generator = np.random.default_rng(seed)
    picks = generator.integers(posts, size=(draws, posts), dtype=np.int32)
    return np.array([np.bincount(row, minlength=posts).astype(np.uint8) for row in picks])


def bootstrap_intervals(
    statistic: Callable[[FloatArray], ArrayLike],
    posts: int,
    draws: int = DRAWS,
    seed: int = 0,
    items: int = 0,
) -> list[Interval]:
    """``estimate ± t(G - 1) * SE * sqrt(G / (G - 1))``, with SE from resampling the G posts.

    ``statistic`` maps weights of shape (draws, posts) to one value a draw, or to a row of values; each gets
    an interval. Equal ``posts`` and ``seed`` give equal draws, so systems meet the same ones. There are no
    bounds under five posts, or when the statistic is undefined on a fifth of the draws or more.
    ``items`` is how many values the statistic handles for one draw; it bounds memory and changes no result.

    >>> values = np.arange(10.0)
    >>> np.round(bootstrap_intervals(lambda weights: weights @ values / 10, posts=10), 1)
    array([[4.5, 2.3, 6.7]])
    """
    return [
        _interval(value, _error(drawn), posts) for value, drawn in _draw(statistic, posts, draws, seed, items)
    ]


def percentile_intervals(
    statistic: Callable[[FloatArray], ArrayLike],
    posts: int,
    draws: int = DRAWS,
    seed: int = 0,
    items: int = 0,
) -> list[Interval]:
    """As ``bootstrap_intervals``, but the bounds are quantiles of the draws, so they can be lopsided.

    The quantiles are those at which a normal statistic would get the same bounds from both functions.

    >>> values = np.arange(10.0)
    >>> np.round(percentile_intervals(lambda weights: weights @ values / 10, posts=10), 1)
    array([[4.5, 2.3, 6.5]])
    """
    tail = NormalDist().cdf(_interval(0, 1, posts).low)
    return [
        Interval(value, *np.quantile(drawn, [tail, 1 - tail]).tolist()) if len(drawn) else Interval(value)
        for value, drawn in _draw(statistic, posts, draws, seed, items)
    ]


def _draw(
    statistic: Callable[[FloatArray], ArrayLike], posts: int, draws: int, seed: int, items: int
) -> list[tuple[float, FloatArray]]:
    """Each estimate with its values on the draws, of which too few posts get none."""
    estimates = floats(statistic(np.ones((1, posts)))).ravel().tolist()
    if posts < FEWEST_POSTS:
        return [(value, np.empty(0)) for value in estimates]
    count = min(draws, math.ceil(draws * max(posts, items) / _VALUES_AT_ONCE))
    blocks = np.array_split(_resamples(posts, draws, seed), count)
    drawn = np.concatenate([floats(statistic(floats(block))) for block in blocks]).reshape(draws, -1)
    return list(zip(estimates, drawn.T, strict=True))


def _error(drawn: FloatArray) -> float:
    defined = drawn[np.isfinite(drawn)]
    return float(defined.std()) if len(defined) > 0.8 * len(drawn) else math.nan


def combined_interval(
    parts: ArrayLike, combine: Callable[..., ArrayLike], draws: int = DRAWS, seed: int = 0
) -> Interval:
    """A function of several means, such as a ratio. ``parts`` has a row a post and a column an argument.

    >>> combined_interval([[1, 2], [2, 4], [3, 6], [4, 8], [5, 10]], np.divide)
    Interval(value=0.5, low=0.5, high=0.5)
    """
    table = floats(parts)
    if not len(table):
        return Interval(math.nan)
    return bootstrap_intervals(lambda w: combine(*(w @ table / len(table)).T), len(table), draws, seed)[0]
