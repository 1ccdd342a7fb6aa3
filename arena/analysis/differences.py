"""The paired difference between two systems on one metric."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.estimates.personas import over_personas
from arena.estimates.series import Grid, Series, number
from arena.scoring.arrays import FloatArray, floats

DRAWS = 10_000
FEWEST_TO_TEST = 6
"""With fewer posts, a sign-flip test can't give p < 0.05."""


@dataclass(frozen=True)
class Difference:
    """The first minus the second, on the cases where both have a value."""

    first: FloatArray
    second: FloatArray
    """A row a post, and a column for each part of the metric."""
    combine: Callable[..., ArrayLike] | None
    grid: Grid
    by_case: FloatArray
    """The parts of the first, then those of the second."""

    @property
    def posts(self) -> int:
        return len(self.first)

    @property
    def values(self) -> tuple[float | None, float | None]:
        """Each system's own value on the shared cases."""
        if not self.posts:
            return None, None
        combine = self.combine or floats
        first, second = (number(floats(combine(*own.mean(axis=0)))) for own in (self.first, self.second))
        return first, second

    @cached_property
    def interval(self) -> scoring.Interval:
        combine, parts = self.combine or floats, self.first.shape[1]

        def gap(*means: FloatArray) -> FloatArray:
            return floats(combine(*means[:parts])) - floats(combine(*means[parts:]))

        if self.combine is None:
            found = scoring.mean_interval(self.by_post)
        elif self.posts and np.array_equal(self.first, self.second) and self.values[0] is not None:
            found = scoring.mean_interval(np.zeros(self.posts))
        else:
            found = scoring.combined_interval(np.hstack([self.first, self.second]), gap)
        return over_personas(found, self.grid.post, self.grid.persona, self.by_case, gap)

    @cached_property
    def by_post(self) -> FloatArray:
        if self.combine is None or not self.posts:
            return floats(self.first[:, 0] - self.second[:, 0])
        first, second = (scoring.pseudo_values(own, self.combine) for own in (self.first, self.second))
        return first - second

    def p(self, draws: int = DRAWS) -> float | None:
        return scoring.sign_flip_test(self.by_post, draws) if self._testable else None

    def posts_needed(self, difference: float | None = None) -> int | None:
        """For 80% power to find this difference; by default, the one observed."""
        if not self._testable or self.posts < 2:
            return None
        sought = self.interval.value if difference is None else difference
        needed = scoring.posts_needed(sought, float(self.by_post.std(ddof=1)))
        return needed and max(needed, FEWEST_TO_TEST)

    @property
    def _testable(self) -> bool:
        return self.posts > 0 and bool(np.isfinite(self.by_post).all())


def difference(first: Series, second: Series) -> Difference:
    """The two series have to lie on equal grids."""
    by_case = np.hstack([first.by_case(), second.by_case()])
    both = first.grid.by_post(by_case)
    parts = first.values.shape[-1]
    return Difference(both[:, :parts], both[:, parts:], first.combine, first.grid, by_case)


def p_values(differences: Sequence[Difference]) -> list[tuple[float | None, float | None]]:
    """Each p, raw and after Holm's adjustment over all that can be tested."""
    # The smallest sampled p is one over the draws, and has to stay small when multiplied by the tests.
    raw = [each.p(max(DRAWS, 100 * len(differences))) for each in differences]
    adjusted = iter(scoring.holm([p for p in raw if p is not None]).tolist())
    return [(p, None if p is None else next(adjusted)) for p in raw]
