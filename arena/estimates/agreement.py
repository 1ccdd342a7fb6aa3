"""Agreement measures that are taken over all items at once, with intervals that resample posts."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.core.metrics import Metric
from arena.core.summary import Measurement
from arena.estimates.series import NO_OUTCOME, measurement, undefined
from arena.scoring.arrays import FloatArray, floats, ratio

Statistic = Callable[[ArrayLike, ArrayLike, ArrayLike], FloatArray]
STATISTICS: dict[str, Statistic] = {
    "auroc": scoring.auroc,
    "kappa": scoring.cohen_kappa,
    "spearman": scoring.spearman,
    "kendall": scoring.kendall_tau,
    "pearson": scoring.pearson,
    "cramers_v": scoring.cramers_v,
}
_FEW_VALUES = 256


def agreement_of(statistic: str, items: Sequence[tuple[str, float, float]]) -> Measurement:
    """A correlation or a kappa from (post, x, y) items, for a task's own tables."""
    post = np.unique([item[0] for item in items], return_inverse=True)[1]
    rows = [(number, x, y, 0) for number, (_, x, y) in zip(post, items, strict=True)]
    declared = Metric(name=statistic, bounds=(-1, 1))
    return agreement("", declared, statistic, floats(rows)) if rows else undefined("", statistic, NO_OUTCOME)


def agreement(system: str, declared: Metric, statistic: str, items: FloatArray) -> Measurement:
    """A row of ``items`` is a post's number, the prediction, the truth and the stratum."""
    function = STATISTICS[statistic]
    posts, post = np.unique(items[:, 0], return_inverse=True)
    values, value = np.unique(items[:, 1:], axis=0, return_inverse=True)
    x, y, strata = values.T
    few = len(values) <= _FEW_VALUES
    reason = "the predictions or the truth have only one class or value"
    if statistic == "auroc" and np.ptp(strata):
        reason = "it ranks items within a turn, and no turn has both outcomes"
        function = partial(_auroc_within, strata if few else strata[value])
    if few:
        # Labels take few values, so each post comes down to a row of counts.
        counts = np.zeros((len(posts), len(values)))
        np.add.at(counts, (post, value), 1)
        found = scoring.bootstrap_intervals(lambda w: function(x, y, w @ counts), len(posts), items=len(x))
    else:
        found = scoring.bootstrap_intervals(
            lambda w: function(x[value], y[value], w[:, post]), len(posts), items=len(post)
        )
    return measurement(system, declared, found[0], len(posts), reason)


def _auroc_within(
    strata: FloatArray, predicted: ArrayLike, truth: ArrayLike, weights: ArrayLike
) -> FloatArray:
    """Over the pairs of a positive and a negative item that share a stratum."""
    positive, areas, pairs = floats(truth) > 0, [], []
    for stratum in np.unique(strata):
        own = strata == stratum
        weight = floats(weights)[..., own]
        areas.append(scoring.auroc(floats(predicted)[own], positive[own], weight))
        pairs.append((weight @ positive[own]) * (weight @ ~positive[own]))
    return ratio(np.nansum(np.multiply(areas, pairs), axis=0), np.sum(pairs, axis=0))
