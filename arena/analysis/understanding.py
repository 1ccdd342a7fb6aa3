"""The metrics behind the verdicts: what a system adds to what needs no reading of the person."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from arena import scoring
from arena.analysis.blind import TOO_FEW, Blind, Foreseen
from arena.analysis.forecast_metrics import ONE_POST, Forecasts
from arena.analysis.records import Pools, rows_of
from arena.core.metric_table import built_in
from arena.estimates.series import Grid, Series
from arena.scoring.arrays import FloatArray, IntArray, ratio

COHORT_SHARE = 1 / 3
NO_CEILING = "it needs two posts, and the simulator's odds or two samples of a candidate"


def _lead(of: Forecasts, name: str, better: FloatArray, worse: FloatArray, reason: str = ONE_POST) -> Series:
    """A difference of Brier scores, on the scale of skill."""
    base = scoring.brier(of.base_rate, of.truth)
    return replace(of.series(name, worse - better, base), combine=ratio, reason=reason)


def exact_series(of: Forecasts) -> Iterator[Series]:
    """Like all that follow, they use a simulator's exact odds where it states them, and else its samples."""
    base, own = scoring.brier(of.base_rate, of.truth), scoring.brier(of.cells.forecast, of.truth)
    yield _lead(of, "ceiling", _floor(of), base, NO_CEILING)
    if (exact := ~np.isnan(of.cells.odds[:, 0])).any():
        yield of.series("exact_brier", np.where(exact, own, np.nan))
        yield _lead(of, "exact_skill", np.where(exact, own, np.nan), base)
    if not np.isnan(of.cells.masked).all():
        # A failed call is no evidence either way, and the uniform forecast in its place would pass for some.
        answered = np.where(of.cells.valid, own, np.nan)
        yield _lead(of, "reply_gain", answered, scoring.brier(of.cells.masked, of.truth))


def added_series(of: Forecasts, foreseen: Foreseen | None) -> Iterator[Series]:
    unfitted = Foreseen(*np.full((2, *of.truth.shape), np.nan))
    blind, with_system = (scoring.brier(each, of.truth) for each in foreseen or unfitted)
    yield _lead(of, "blind_skill", blind, scoring.brier(of.base_rate, of.truth), TOO_FEW)
    yield _lead(of, "added_skill", with_system, blind, TOO_FEW)


def _floor(of: Forecasts) -> FloatArray:
    """The Brier score of the true probabilities."""
    odds = of.cells.odds
    return np.where(np.isnan(odds[:, 0]), scoring.noise_floor(of.counts), 1 - (odds**2).sum(axis=1))


def cohort_series(of: Forecasts) -> Iterator[Series]:
    """By turn, on the same episodes at every turn, against those episodes' own base rate.

    They are those that reached the last turn that a third of all did.
    """
    reached = np.zeros(of.grid.shape[0], dtype=np.int64)
    np.maximum.at(reached, of.case, of.cells.turn)
    last = int(np.quantile(reached[reached > 0], 1 - COHORT_SHARE, method="lower"))
    kept = (reached[of.case] >= last) & (of.cells.turn <= last)
    cohort = replace(of, case=of.case[kept], cells=rows_of(of.cells, kept), source=None)
    base = scoring.brier(cohort.base_rate, cohort.truth)
    yield _lead(cohort, "cohort_skill", scoring.brier(cohort.cells.forecast, cohort.truth), base)
    yield _lead(cohort, "cohort_ceiling", _floor(cohort), base, NO_CEILING)


def choice_series(grid: Grid, case: IntArray, pools: Pools, blind: Blind) -> Iterator[Series]:
    """The system's selection gain minus that of each way to choose that reads nobody."""
    unfitted = np.full_like(pools.scores, np.nan)
    worth = (unfitted if blind.utilities is None else blind.utilities)[..., None]
    own = scoring.selection_gain(pools.scores, worth)
    rivals = {
        "blind": unfitted if blind.merits is None else blind.merits,
        "length": pools.words,
        "chance": np.zeros_like(pools.scores),
    }
    for name, scores in rivals.items():
        values = grid.place(case, pools.turn, own - scoring.selection_gain(scores, worth))
        yield Series(built_in(f"selection_gain_over_{name}"), grid, values, reason=TOO_FEW)
    if blind.exact:
        room = scoring.selection_gain(worth[..., 0], worth) - scoring.selection_gain(rivals["blind"], worth)
        yield Series(built_in("selection_ceiling"), grid, grid.place(case, pools.turn, room))
