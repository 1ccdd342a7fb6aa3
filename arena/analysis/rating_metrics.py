"""The metrics of one system's ratings, and their link to its forecasts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from arena import scoring
from arena.analysis.forecast_metrics import ONE_SAMPLE, Forecasts
from arena.analysis.records import Pools
from arena.core.metric_table import built_in
from arena.estimates.series import Grid, Series
from arena.scoring.arrays import TOLERANCE, FloatArray, IntArray, present_mean, ratio

MATCHED_RATIO = 1.25
NO_PAIR = "no two candidates of a turn had different outcomes"
NO_MATCHED_PAIR = f"no two candidates within a word ratio of {MATCHED_RATIO} had different outcomes"
NO_POOL = "no turn had two candidates with an outcome"


def word_ratios(pools: Pools) -> FloatArray:
    """At [pool, i, j]: the words of candidate i over those of j."""
    words = np.maximum(pools.words, 1)
    return ratio(words[:, :, None], words[:, None, :])


def rating_series(grid: Grid, case: IntArray, pools: Pools) -> Iterator[Series]:
    def series(name: str, values: FloatArray, reason: str) -> Series:
        return Series(built_in(name), grid, grid.place(case, pools.turn, values), reason=reason)

    scores, utilities, means = pools.scores, pools.utilities, present_mean(pools.utilities)
    longer = word_ratios(pools)
    matched = np.maximum(longer, np.swapaxes(longer, 1, 2)) <= MATCHED_RATIO
    yield series("pair_accuracy", scoring.pair_accuracy(scores, means), NO_PAIR)
    yield series("selection_gain", scoring.selection_gain(scores, utilities), NO_POOL)
    yield series("strict_accuracy", scoring.strict_accuracy(scores, means), NO_PAIR)
    yield series("tie_rate", scoring.tie_rate(scores, means), NO_PAIR)
    on_matched = scoring.pair_accuracy(scores, means, matched)
    yield series("pair_accuracy_length_matched", on_matched, NO_MATCHED_PAIR)
    yield series("length_pair_accuracy", scoring.pair_accuracy(pools.words, means), NO_PAIR)
    yield series("length_selection_gain", scoring.selection_gain(pools.words, utilities), NO_POOL)
    on_deltas = scoring.pair_accuracy(scores, present_mean(pools.deltas))
    yield series("delta_pair_accuracy", on_deltas, "no two candidates of a turn differed in deltas")
    yield series("delta_selection_gain", scoring.selection_gain(scores, pools.deltas), NO_POOL)
    yield series("regret_upper", scoring.regret_upper(scores, utilities), NO_POOL)
    yield series("regret_lower", scoring.regret_lower(scores, utilities), ONE_SAMPLE)
    yield series("pool_signal", scoring.pool_signal(utilities), ONE_SAMPLE)
    yield series("position_bias", _position_bias(pools), NO_POOL)
    if not np.isnan(pools.reversed_order).all():
        yield series("flip_rate", scoring.flipped(scores, pools.reversed_order), NO_POOL)
    if not np.isnan(pools.expected_utilities).all():
        agreement = scoring.pair_accuracy(scores, pools.expected_utilities)
        yield series("rating_forecast_agreement", agreement, "its forecasts favour no candidate")


def _position_bias(pools: Pools) -> FloatArray:
    """Toward whichever candidate was shown first, which in the reversed showing is the last."""
    last = np.sum(~np.isnan(pools.scores), axis=1) - 1
    showings = scoring.position_bias(pools.scores), scoring.position_bias(pools.reversed_order, last)
    return present_mean(showings, axis=0)


def link_series(forecasts: Forecasts, case: IntArray, pools: Pools) -> Series:
    """The correlation, over turns, of ``B_ref - B`` on half the samples with selection gain on the rest."""
    grid, halves = forecasts.grid, (slice(0, None, 2), slice(1, None, 2))
    moments = []
    for foreseen, chosen in (halves, halves[::-1]):
        counts = forecasts.cells.counts(foreseen)
        lead = scoring.brier(forecasts.base_rate, counts) - scoring.brier(forecasts.cells.forecast, counts)
        x = grid.place(forecasts.case, forecasts.cells.turn, lead)
        y = grid.place(case, pools.turn, scoring.selection_gain(pools.scores, pools.utilities[..., chosen]))
        moments.append(np.where(np.isnan(x + y), np.nan, np.concatenate([x, y, x * x, y * y, x * y], -1)))
    reason = "it needs two samples of a candidate, and both skill and gain have to vary"
    link = Series(built_in("skill_gain_correlation"), grid, present_mean(moments, axis=0), reason=reason)
    return replace(link, combine=_correlation)


def _correlation(x: FloatArray, y: FloatArray, xx: FloatArray, yy: FloatArray, xy: FloatArray) -> FloatArray:
    variances = np.array([xx - x * x, yy - y * y])
    spread = np.sqrt(np.where(variances > TOLERANCE, variances, 0).prod(axis=0))
    return np.clip(ratio(xy - x * y, spread), -1, 1)
