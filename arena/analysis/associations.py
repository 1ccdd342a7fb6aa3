"""Agreement measures that are taken over all items at once, with intervals that resample posts."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.analysis.sheet import Sheet
from arena.core.summary import Measurement
from arena.estimates.series import SHARE, SIGNED, Bounds, measurement
from arena.scoring.arrays import FloatArray, floats, ratio

Statistic = Callable[[ArrayLike, ArrayLike, ArrayLike], FloatArray]
STATISTICS: dict[str, tuple[Statistic, Bounds]] = {
    "auroc": (scoring.auroc, SHARE),
    "kappa": (scoring.cohen_kappa, SIGNED),
    "spearman": (scoring.spearman, SIGNED),
    "kendall": (scoring.kendall_tau, SIGNED),
    "pearson": (scoring.pearson, SIGNED),
    "cramers_v": (scoring.cramers_v, SHARE),
}
_FEW_VALUES = 256


def association_measurements(system: str, sheet: Sheet) -> Iterator[Measurement]:
    found: defaultdict[tuple[str, str], list[tuple[int, float, float, int]]] = defaultdict(list)
    for row, record in sheet.rows():
        for item in record.associations:
            post = sheet.grid.post[row]
            found[item.metric, item.statistic].append((post, item.predicted, item.truth, item.stratum))
    for (metric, statistic), items in found.items():
        yield _measure(system, metric, statistic, np.array(items, dtype=np.float64))


def _measure(system: str, metric: str, statistic: str, items: FloatArray) -> Measurement:
    function, bounds = STATISTICS[statistic]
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
    return measurement(system, metric, found[0], len(posts), reason, bounds)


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
