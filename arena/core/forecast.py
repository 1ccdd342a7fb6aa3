"""What a system says of a candidate before the outcome is known."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Self, cast

from pydantic import Field, ValidationInfo, field_validator

from arena.core.errors import ANSWERED, Status
from arena.core.frozen import Frozen
from arena.core.labels import Dimension, Labelled, labels_in_force, spelt

SUM_TOLERANCE = 0.1


def _probability(label: str, stated: Any) -> float:
    if isinstance(stated, str):
        stated = float(stated.strip().removesuffix("%"))
    if isinstance(stated, bool) or not isinstance(stated, int | float) or not 0 <= stated <= 1000:
        raise ValueError(f'"{label}" has {stated!r}, which is no probability')
    return float(stated)


def _is_normalised(values: list[Any]) -> bool:
    return all(type(value) is float and 0 <= value <= 1 for value in values) and abs(sum(values) - 1) < 1e-9


def distribution(stated: Any, labels: Sequence[str]) -> dict[str, float]:
    """Stated probabilities as a distribution over the labels, or ValueError.

    An absent label is 0, and a sum within 10% of 1 or of 100 is renormalised.
    """
    if not isinstance(stated, Mapping):
        raise ValueError("expected a probability for each label")
    if tuple(stated) == tuple(labels) and _is_normalised(list(stated.values())):
        return dict(stated)  # dividing again would shift the last digit at every save and load
    by_spelling = {label.lower(): label for label in labels}
    weights: dict[str, float] = {}
    for key, value in stated.items():
        label = by_spelling.get(spelt(key))
        if label is None or label in weights:
            raise ValueError(f'unknown or repeated label "{key}"')
        weights[label] = _probability(label, value)
    total = math.fsum(weights.values())
    if not any(abs(total / whole - 1) <= SUM_TOLERANCE + 1e-9 for whole in (1, 100)):
        raise ValueError(f"the probabilities sum to {total:g}, not to 1")
    return {label: weights.get(label, 0.0) / total for label in labels}


class Forecast(Labelled):
    """A probability for every label of the persuadee's next reply."""

    belief: dict[str, float]
    emotion: dict[str, float]
    intent: dict[str, float]

    @field_validator("belief", "emotion", "intent", mode="before")
    @classmethod
    def _normalise(cls, stated: Any, info: ValidationInfo) -> dict[str, float]:
        return distribution(stated, labels_in_force().names[cast(Dimension, info.field_name)])

    @classmethod
    def uniform(cls) -> Self:
        return cls(
            **{
                name: dict.fromkeys(labels, 1 / len(labels))
                for name, labels in labels_in_force().names.items()
            }
        )

    def on(self, dimension: Dimension) -> tuple[float, ...]:
        """The probabilities in the order of that dimension's labels."""
        return tuple(getattr(self, dimension).values())

    @property
    def expected_utility(self) -> float:
        utility = self.label_set.utility
        return math.fsum(utility[move] * probability for move, probability in self.belief.items())


class Assessment(Frozen):
    """One candidate's rating and forecast. None means that the system offers none; a failure has a status."""

    rating: int | None = Field(default=None, ge=1, le=4)
    """1 not, 2 slightly, 3 moderately, 4 very persuasive."""
    tiebreak: float = Field(default=0.0, ge=0, le=100)
    forecast: Forecast | None = None
    status: Status = "ok"

    @property
    def failed(self) -> bool:
        return self.status not in ANSWERED

    @property
    def score(self) -> float:
        """Orders candidates by rating, then by tiebreak."""
        return (self.rating or 0) * 1000 + self.tiebreak
