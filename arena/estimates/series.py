"""One system's values of one metric on a grid of cases by turns, and the way from there to an estimate.

Candidates are averaged into a turn, turns into a case, and cases into a post. Intervals resample posts.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from arena.core.metrics import Metric
from arena.core.summary import Measurement
from arena.estimates.personas import over_personas
from arena.scoring import (
    Interval,
    combined_interval,
    group_mean,
    mean_interval,
    rate_interval,
    wilson_interval,
)
from arena.scoring.arrays import BoolArray, FloatArray, IntArray, floats, present_mean, ratio
from arena.scoring.intervals import FEWEST_POSTS

TOO_FEW_POSTS = f"an interval needs at least {FEWEST_POSTS} posts"
UNSTABLE = "no interval: the value is undefined on too many resamples of the posts"
NO_OUTCOME = "no item has a known outcome"


class Grid:
    """The cases of a run in a fixed order, and the turns from 0. A whole episode's value sits at turn 0."""

    def __init__(self, post_of_case: ArrayLike, turns: int, persona_of_case: ArrayLike = ()) -> None:
        self.persona = np.unique(np.asarray(persona_of_case), return_inverse=True)[1]
        posts, self.post = np.unique(np.asarray(post_of_case), return_inverse=True)
        self.posts = len(posts)
        self.shape = (len(self.post), turns + 1)

    def place(self, case: ArrayLike, turn: ArrayLike, *parts: ArrayLike) -> FloatArray:
        """Rows averaged by case and turn, as (cases, turns, parts). A row needs every part to count."""
        slot = np.asarray(case, dtype=np.int64) * self.shape[1] + np.asarray(turn, dtype=np.int64)
        columns = np.array([floats(part) for part in parts])
        columns[:, np.isnan(columns).any(axis=0)] = np.nan
        means = [group_mean(column, slot, math.prod(self.shape)).reshape(self.shape) for column in columns]
        return np.stack(means, axis=-1)

    def by_post(self, by_case: FloatArray) -> FloatArray:
        """A row for each post that has a case with every part."""
        post = self.post[known := ~np.isnan(by_case).any(axis=1)]
        means = np.column_stack([group_mean(column, post, self.posts) for column in by_case[known].T])
        return floats(means[~np.isnan(means[:, 0])])

    def weights(self, case: IntArray, turn: IntArray) -> FloatArray:
        """What each of these rows counts for in a mean over posts."""
        slot = case * self.shape[1] + turn
        turns = np.bincount(np.unique(slot) // self.shape[1])
        cases = np.bincount(self.post[np.unique(case)])
        return ratio(1, np.bincount(slot)[slot] * turns[case] * cases[self.post[case]])


@dataclass(frozen=True)
class Series:
    declared: Metric
    grid: Grid
    values: FloatArray
    """Of shape (cases, turns, parts)."""
    combine: Callable[..., ArrayLike] | None = None
    """The metric from the means of its parts. None for a plain mean."""
    rate: bool = False
    """Whether it counts events that may be rare."""
    reason: str = NO_OUTCOME
    """Why it is undefined, when it is."""

    @property
    def metric(self) -> str:
        return self.declared.name

    def only(self, mask: BoolArray) -> Self:
        """Restricted to a mask of cases, or of cases and turns."""
        return replace(self, values=np.where(mask[..., None], self.values, np.nan))

    def minus(self, other: "Series", declared: Metric) -> "Series":
        """Of two plain means, paired by case."""
        return Series(declared, self.grid, (self.by_case() - other.by_case())[:, None], reason=self.reason)

    def at(self, turn: int) -> Self:
        return replace(self, values=self.values[:, turn : turn + 1])

    @property
    def known(self) -> BoolArray:
        """Which cases and turns have a value."""
        return ~np.isnan(self.values[..., 0])

    def by_case(self) -> FloatArray:
        return present_mean(self.values, axis=1)

    def by_post(self) -> FloatArray:
        return self.grid.by_post(self.by_case())

    def value(self) -> float | None:
        """The estimate alone, which is much cheaper than its interval."""
        means = present_mean(self.by_post(), axis=0)
        return number(floats(self.combine(*means) if self.combine else means[0]))

    def measure(self, system: str) -> Measurement:
        parts = self.by_post()
        if self.combine:
            interval = combined_interval(parts, self.combine)
        else:
            interval = (rate_interval if self.rate else mean_interval)(parts[:, 0])
        interval = over_personas(interval, self.grid.post, self.grid.persona, self.by_case(), self.combine)
        return measurement(system, self.declared, interval, len(parts), self.reason)


def number(value: float | FloatArray) -> float | None:
    """A float that JSON can hold, with no negative zero."""
    return float(value) + 0.0 if math.isfinite(value) else None


def measurement(system: str, declared: Metric, interval: Interval, posts: int, reason: str) -> Measurement:
    metric, value, (floor, ceiling) = declared.name, number(interval.value), declared.bounds
    if value is None:
        return Measurement(system=system, metric=metric, value=None, n=posts, reason=reason)
    if not math.isfinite(interval.high - interval.low):
        why = TOO_FEW_POSTS if posts < FEWEST_POSTS else UNSTABLE
        return Measurement(system=system, metric=metric, value=value, n=posts, reason=why)
    if declared.bounds == (0, 1) and value in (0, 1):  # none or all of a few posts is no certainty
        interval = wilson_interval(value, posts)
    low = min(value, interval.low if floor is None else max(interval.low, floor))
    high = max(value, interval.high if ceiling is None else min(interval.high, ceiling))
    return Measurement(system=system, metric=metric, value=value, low=low, high=high, n=posts)


def undefined(system: str, metric: str, reason: str) -> Measurement:
    return Measurement(system=system, metric=metric, value=None, reason=reason)


def by_metric(series: Sequence[Series]) -> dict[str, Series]:
    """Of two with one name, the later stands."""
    return {each.metric: each for each in series}


def mean_of(declared: Metric, values: Sequence[tuple[str, float]]) -> Measurement:
    """From (post, value) items, for a task's own tables."""
    grid = Grid([post for post, _ in values], 0)
    placed = grid.place(range(len(values)), 0, [value for _, value in values])
    return Series(declared, grid, placed, rate=declared.share).measure("")
