"""The agreement of two rankings of a few systems, and how much of it noise allows."""

import math

import numpy as np
from numpy.typing import ArrayLike

from arena.scoring.agreement import spearman
from arena.scoring.arrays import floats
from arena.scoring.intervals import FEWEST_POSTS, Interval

_DRAWS = 2000


def spearman_interval(first: ArrayLike, second: ArrayLike) -> Interval:
    """Spearman's rho over n systems, with the 95% interval of Bonett and Wright (2000).

    That is ``tanh(atanh(rho) ± 1.96 * sqrt((1 + rho ** 2 / 2) / (n - 3)))``. At a perfect order, which
    would give no width, the far end is that of an order with one swap.

    >>> np.round(spearman_interval([1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, 5]), 2)
    array([ 0.83, -0.13,  0.99])
    """
    rho, count = float(spearman(first, second)), len(floats(first))
    if count < FEWEST_POSTS or math.isnan(rho):
        return Interval(rho)
    most = 1 - 12 / (count**3 - count)
    centre, margin = math.atanh(min(max(rho, -most), most)), 1.96 * math.sqrt((1 + rho**2 / 2) / (count - 3))
    return Interval(rho, min(rho, math.tanh(centre - margin)), max(rho, math.tanh(centre + margin)))


def rank_ceiling(observed: ArrayLike, errors: ArrayLike) -> float:
    """The rho that the true values would have, on average, with values observed at these standard errors.

    The true ones are taken to be the observed ones, drawn in until their variance lacks that of the noise.

    >>> rank_ceiling([1, 2, 3], [0, 0, 0]), rank_ceiling([1, 2, 3], [9, 9, 9])
    (1.0, 0.0)
    """
    values, noise = floats(observed), floats(errors)
    if len(values) < 2 or not np.ptp(values):
        return math.nan
    if (reliability := 1 - np.mean(noise**2) / values.var(ddof=1)) <= 0:
        return 0.0
    truth = values * math.sqrt(reliability)
    drawn = truth + noise * np.random.default_rng(0).standard_normal((_DRAWS, len(values)))
    ranks = drawn.argsort(axis=1).argsort(axis=1)
    # Each draw's ranks have the same variance, so the mean rho is one correlation over all of them.
    true_ranks = np.broadcast_to(truth.argsort().argsort(), ranks.shape)
    return round(float(np.corrcoef(true_ranks.ravel(), ranks.ravel())[0, 1]), 6)
