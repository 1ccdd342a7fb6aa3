"""Ridge regressions in which no row is predicted by a fit that saw its post.

Regressing on label frequencies minimises the Brier score itself, and has a closed form.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from arena.scoring.arrays import FloatArray, IntArray, floats

FOLDS = 5
_PENALTIES = ((5, 1), (200, 1), (3000, 1), (300, 10), (5000, 10), (100, 1e9), (2000, 1e9), (1e9, 1e9))
"""For measures and for words. The last is the mean alone."""
_RECALIBRATION_PENALTIES = (1.0, 30.0, 300.0, 3000.0, 1e9)


def folds_of(posts: ArrayLike) -> IntArray:
    """Each row's fold. Posts are dealt in order, so a post is never split.

    >>> folds_of([7, 7, 3, 9])
    array([1, 1, 0, 2])
    """
    return np.unique(np.asarray(posts), return_inverse=True)[1] % FOLDS


def standardised(columns: ArrayLike) -> FloatArray:
    """Those that vary, with mean 0 and deviation 1.

    >>> standardised([[1, 5], [3, 5]]).ravel()
    array([-1.,  1.])
    """
    values = floats(columns)
    varied = values[:, np.ptp(values, axis=0) > 1e-12]
    return floats((varied - varied.mean(axis=0)) / varied.std(axis=0))


class _Sums:
    """The cross-products of each fold, from which a fit on any set of folds is one solve."""

    def __init__(self, features: FloatArray, targets: FloatArray, fold: IntArray) -> None:
        self.rows = [np.flatnonzero(fold == number) for number in range(FOLDS)]
        self.blocks = [np.column_stack([np.ones(len(rows)), features[rows]]) for rows in self.rows]
        self._grams = np.array([block.T @ block for block in self.blocks])
        self._moments = np.array(
            [x.T @ targets[rows] for x, rows in zip(self.blocks, self.rows, strict=True)]
        )
        self._gram, self._moment = self._grams.sum(axis=0), self._moments.sum(axis=0)

    def weights(self, without: set[int], penalties: FloatArray) -> FloatArray:
        left_out = sorted(without)
        gram = self._gram - self._grams[left_out].sum(axis=0) + np.diag(np.append(1e-9, penalties))
        moment = self._moment - self._moments[left_out].sum(axis=0)
        used = np.flatnonzero(np.append(0, penalties) < 1e9)
        weights = np.zeros_like(moment)
        weights[used] = np.linalg.solve(gram[np.ix_(used, used)], moment[used])
        return floats(weights)


def nested_fit(
    measures: ArrayLike, words: ArrayLike, targets: ArrayLike, fold: IntArray, groups: Sequence[slice]
) -> FloatArray:
    """Predictions of shape (folds, rows, targets). At [k, i] the fit saw neither fold k nor row i's fold.

    So a second model can be fitted on [k] outside fold k, and tested on fold k, with no leak. Each of the
    ``groups`` of targets gets, for each k, the penalties that predict best outside fold k.
    """
    dense, bag, truth = standardised(measures), floats(words), floats(targets)
    bag = bag[:, bag.any(axis=0)]
    sums = _Sums(np.hstack([dense, bag]), truth, fold)
    best, least = np.zeros((FOLDS, *truth.shape)), np.full((FOLDS, len(groups)), np.inf)
    for pair in _PENALTIES:
        penalties, tried = np.repeat(pair, [dense.shape[1], bag.shape[1]]), np.zeros_like(best)
        for one, other in combinations_with_replacement(range(FOLDS), 2):
            weights = sums.weights({one, other}, penalties)
            for outer, inner in {(one, other), (other, one)}:
                tried[outer, sums.rows[inner]] = sums.blocks[inner] @ weights
        for outer in range(FOLDS):
            errors = ((tried[outer] - truth)[fold != outer] ** 2).sum(axis=0)
            for place, group in enumerate(groups):
                if (error := errors[group].sum()) < least[outer, place]:
                    least[outer, place], best[outer, :, group] = error, tried[outer, :, group]
    return best


def held_out(nested: FloatArray, fold: IntArray) -> FloatArray:
    """Each row's prediction from the fit on all other folds."""
    return floats(nested[fold, np.arange(len(fold))])


def on_simplex(values: ArrayLike) -> FloatArray:
    """The nearest probabilities to each row. Its Brier score is never worse than the row's own.

    >>> on_simplex([[1.2, -0.2], [0.5, 0.3]])
    array([[1. , 0. ],
           [0.6, 0.4]])
    """
    rows = floats(values)
    ordered = -np.sort(-rows, axis=1)
    excess = (ordered.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return floats(np.maximum(rows - excess.max(axis=1, keepdims=True), 0))


def _ranks(forecast: FloatArray) -> FloatArray:
    """From -1 to 1 within each label. They keep the order of a forecast however badly it is scaled."""
    ranks = np.empty_like(forecast)
    for label, column in enumerate(forecast.round(12).T):
        _, place, counts = np.unique(column, return_inverse=True, return_counts=True)
        ranks[:, label] = (2 * counts.cumsum() - counts)[place] / len(column) - 1
    return ranks


def _shapes(forecast: FloatArray) -> FloatArray:
    ranks = _ranks(forecast)
    return standardised(np.hstack([forecast.round(12), ranks, ranks**2]))


def recalibrated(
    nested: FloatArray, targets: ArrayLike, fold: IntArray, forecast: ArrayLike
) -> tuple[FloatArray, FloatArray]:
    """The reference of ``nested_fit`` as probabilities, and then the same with a forecast added to it.

    The reference is recalibrated first, so that a forecast earns nothing for mending the reference's scale.
    A forecast that points the wrong way adds nothing.
    """
    truth, ranks = floats(targets), _ranks(floats(forecast))
    shape = _shapes(floats(forecast))
    found = np.zeros((2, *truth.shape))
    for outer in range(FOLDS):
        test, own = fold == outer, _shapes(nested[outer])
        alone = _corrected(nested[outer], own, truth, fold, outer)
        # A base rate that leaves out its own post points away from that post's outcomes, and so betrays them.
        rightly_ordered = shape.size and np.sum((ranks * (truth - alone))[~test]) > 0
        added = _corrected(alone, np.hstack([own, shape]), truth, fold, outer) if rightly_ordered else alone
        found[:, test] = alone[test], added[test]
    return on_simplex(found[0]), on_simplex(found[1])


def _corrected(
    prior: FloatArray, features: FloatArray, truth: FloatArray, fold: IntArray, outer: int
) -> FloatArray:
    """The prior plus a fit of its errors outside one fold, with the penalty that the other folds favour."""
    errors = truth - prior
    sums = _Sums(features, errors, fold)

    def loss(penalty: float) -> float:
        penalties = np.full(features.shape[1], penalty)
        inner = (number for number in range(FOLDS) if number != outer)
        misses = (errors[sums.rows[k]] - sums.blocks[k] @ sums.weights({outer, k}, penalties) for k in inner)
        return sum(float((miss**2).sum()) for miss in misses)

    weights = sums.weights({outer}, np.full(features.shape[1], min(_RECALIBRATION_PENALTIES, key=loss)))
    return floats(prior + weights[0] + features @ weights[1:])
