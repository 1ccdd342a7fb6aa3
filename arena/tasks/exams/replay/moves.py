"""From two ratings of a person's own belief to a move. Ratings run from 0 to 1, toward the persuader."""

from typing import NamedTuple

from arena.core.labels import Belief

_ROUNDING = 1e-9


class Thresholds(NamedTuple):
    moved: float
    """A smaller change, either way, is hold."""
    revised: float
    """A rise of this much is revise, or reverse where it also passes the middle of the scale."""

    def move(self, before: float, after: float) -> Belief:
        change = after - before
        if abs(change) < self.moved - _ROUNDING:
            return "hold"
        if change < 0:
            return "harden"
        if change < self.revised - _ROUNDING:
            return "concede_point"
        return "reverse" if before <= 0.5 < after else "revise"

    def __str__(self) -> str:
        return f"{self.moved:g} and {self.revised:g}"


class Restatement(NamedTuple):
    """The same forecasts, scored against other labels from the same ratings."""

    thresholds: Thresholds
    inner_only: bool = False
    """Without the ratings before and after the talk, which people gave on another screen."""

    def __str__(self) -> str:
        return f"{self.thresholds}{', within the talk' if self.inner_only else ''}"


THRESHOLDS = Thresholds(0.05, 0.2)
RESTATEMENTS = {
    "belief_fine": Restatement(Thresholds(0.02, 0.1)),
    "belief_coarse": Restatement(Thresholds(0.1, 0.3)),
    "belief_inner": Restatement(THRESHOLDS, inner_only=True),
}
"""By the dimension that each is scored as."""
