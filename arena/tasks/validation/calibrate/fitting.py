"""From a reader's verdicts on real messages to the two constants that turn a verdict into a strength.

Near 0.5, a difference in strength is a quarter of the log odds that the stronger message does better with a
person. That is the unit of grounded's own reader, so the rules then act on both alike.
"""

import math
from collections.abc import Sequence
from itertools import permutations
from statistics import NormalDist, fmean
from typing import NamedTuple

import numpy as np

from arena.agents.persuadees.grounded.calibration import StrengthScale
from arena.core.frozen import Frozen
from arena.scoring.arrays import FloatArray, floats

FOLDS = 5
LOG_ODDS = 4
"""Of a difference in strength of 1."""
ATTITUDE_SPREAD = 28
"""The standard deviation of attitudes among the readers of one message in Hackenburg et al., in points."""
_STEPS = 25


class Judged(Frozen):
    """The content of an episode's details. A verdict is None where the reader failed."""

    group: str
    verdicts: tuple[float | None, ...]
    effect: float | None = None


class Item(NamedTuple):
    """A pair, or one rated message against each other one of its issue."""

    group: str
    is_pair: bool
    verdict: float
    """The mean of its own."""
    leads: FloatArray
    """Its verdict minus each rival's."""
    wins: FloatArray
    """The chance that it did better with a person than that rival."""


def items_of(judged: Sequence[Judged]) -> list[Item]:
    items = []
    rated: dict[str, list[tuple[float, float]]] = {}
    for each in judged:
        if len(known := [v for v in each.verdicts if v is not None]) < len(each.verdicts):
            continue
        if each.effect is None:
            items.append(Item(each.group, True, fmean(known), floats([known[0] - known[1]]), floats([1.0])))
        else:
            rated.setdefault(each.group, []).append((known[0], each.effect))
    difference = NormalDist(0, ATTITUDE_SPREAD * math.sqrt(2))
    for group, own in rated.items():
        contests = [
            (one[0] - other[0], difference.cdf(one[1] - other[1])) for one, other in permutations(own, 2)
        ]
        by_message = floats(contests).reshape(len(own), -1, 2) if contests else ()
        items += [Item(group, False, own[row][0], *rivals.T) for row, rivals in enumerate(by_message)]
    return items


def fit(items: Sequence[Item], default: StrengthScale) -> StrengthScale:
    """Middling is the mean verdict on real replies. The scale is a logistic slope, drawn to the default."""
    middling = fmean(item.verdict for item in [each for each in items if each.is_pair] or items)
    leads, wins = np.concatenate([i.leads for i in items]), np.concatenate([i.wins for i in items])
    weights = np.concatenate([np.full(len(item.leads), 1 / len(item.leads)) for item in items])
    # As firm as four pairs, however little of the scale the reader uses.
    firmness, prior = float(np.average(leads**2, weights=weights)), LOG_ODDS * default.scale
    slope = 0.0 if firmness else prior
    for _ in range(_STEPS if firmness else 0):
        chances = 1 / (1 + np.exp(-slope * leads))
        gradient = weights @ ((wins - chances) * leads) - firmness * (slope - prior)
        slope += gradient / (weights @ (chances * (1 - chances) * leads**2) + firmness)
    return StrengthScale(middling=round(middling, 4), scale=round(float(slope) / LOG_ODDS, 4))


def cross_fitted(items: Sequence[Item], default: StrengthScale) -> list[StrengthScale]:
    """For each item, the fit on the other folds. Threads and issues are each dealt out in turn."""
    groups = sorted({(item.is_pair, item.group) for item in items})
    fold_of = {group: number % FOLDS for number, (_, group) in enumerate(groups)}
    fits = {
        fold: fit([item for item in items if fold_of[item.group] != fold], default)
        for fold in set(fold_of.values())
    }
    return [fits[fold_of[item.group]] for item in items]


def log_loss(item: Item, mapping: StrengthScale) -> float:
    scores = LOG_ODDS * mapping.scale * item.leads
    return float(np.mean(np.logaddexp(0, scores) - item.wins * scores))


def strength(item: Item, mapping: StrengthScale) -> float:
    return min(max(0.5 + mapping.scale * (item.verdict - mapping.middling), 0.0), 1.0)
