"""Argument strength, from coefficients that scripts/fit_grounded.py fitted to real deltas."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from arena.core.frozen import Frozen
from arena.core.threads import Post
from arena.importers.splits import fold_of

COEFFICIENTS_FILE = Path(__file__).with_name("coefficients.json")
FOLDS = 5


class Fit(Frozen):
    intercept: float
    """Puts the median real reply at 0. Pairs say nothing about the base rate."""
    weights: dict[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(weight * features[name] for name, weight in self.weights.items())


class Coefficients(Frozen):
    source: str
    folds: tuple[Fit, ...]
    """Fit i has seen no thread of fold i."""


@cache
def shipped_coefficients() -> Coefficients:
    return Coefficients.model_validate_json(COEFFICIENTS_FILE.read_bytes())


def sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(-value))


def strength_of(post: Post, features: Mapping[str, float]) -> float:
    """The chance of beating a middling real reply. Every post is scored by the fit that left it out."""
    return sigmoid(shipped_coefficients().folds[fold_of(post, FOLDS)].score(features))
