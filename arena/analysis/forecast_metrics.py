"""The metrics of one system's forecasts, for any dimension."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.analysis.records import Cells
from arena.analysis.sheet import Sheet
from arena.core.metric_table import built_in
from arena.core.summary import Measurement
from arena.estimates.series import Grid, Series, undefined
from arena.scoring.arrays import FloatArray, IntArray, ratio, top_share
from arena.scoring.forecasts import frequencies
from arena.scoring.trajectories import slope_terms

ONE_POST = "the reference is fitted on the other posts, so it needs outcomes on two or more"
ONE_SAMPLE = "it needs two samples of a candidate (samples=2)"
_NULL_CELLS = 200_000


@dataclass(frozen=True)
class Forecasts:
    """One system's cells on one dimension."""

    dimension: str
    labels: tuple[str, ...]
    grid: Grid
    case: IntArray
    cells: Cells
    source: tuple[IntArray, Cells] | None
    """The cells that the references are fitted on, where these are not its own."""

    @cached_property
    def counts(self) -> FloatArray:
        return self.cells.counts()

    @cached_property
    def truth(self) -> FloatArray:
        return self.cells.truth()

    @cached_property
    def base_rate(self) -> FloatArray:
        return self.reference("turn")

    def reference(self, stratum: str) -> FloatArray:
        """Fitted, for each cell, on the other posts' cells with the same value of one field of Cells."""
        post, strata = self.grid.post[self.case], getattr(self.cells, stratum)
        if self.source is None:
            return scoring.leave_one_post_out(self.counts, post, strata)
        case, cells = self.source
        return scoring.leave_one_post_out(
            np.concatenate([np.zeros_like(self.counts), cells.counts()]),
            np.concatenate([post, self.grid.post[case]]),
            np.concatenate([strata, getattr(cells, stratum)]),
        )[: len(post)]

    def series(self, name: str, *parts: ArrayLike) -> Series:
        values = self.grid.place(self.case, self.cells.turn, *parts)
        return Series(built_in(f"{{}}_{name}", self.dimension), self.grid, values)

    @cached_property
    def top_label(self) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Confidence, accuracy, number of samples and weight, for the cells that have a sample."""
        samples = self.counts.sum(axis=1)
        forecast, counts = self.cells.forecast[known := samples > 0], self.counts[known]
        weights = self.grid.weights(self.case[known], self.cells.turn[known])
        return forecast.max(axis=1), scoring.accuracy(forecast, counts), samples[known], weights


def forecasts_of(sheet: Sheet, source: Sheet | None = None) -> dict[str, Forecasts]:
    fitted_on = source.cells if source else {}
    return {
        dimension: Forecasts(dimension, sheet.labels[dimension], sheet.grid, *cells, fitted_on.get(dimension))
        for dimension, cells in sheet.cells.items()
    }


def forecast_series(of: Forecasts) -> Iterator[Series]:
    q, counts = of.cells.forecast, of.counts
    accuracy = scoring.accuracy(q, counts)
    yield of.series("accuracy", accuracy)
    yield of.series("brier", scoring.brier(q, counts))
    yield from _skill_series(of)
    yield of.series("log_loss", scoring.log_loss(q, counts))
    if of.cells.ordered.all():
        yield of.series("rps", scoring.ranked_probability_score(q, counts))
    yield of.series("overconfidence", scoring.overconfidence(q.max(axis=1), accuracy))
    shares = frequencies(counts)
    recall = of.series("macro_recall", *(shares * top_share(q)).T, *shares.T)
    yield replace(recall, combine=_macro_recall)
    if not np.isnan(of.cells.last_only).all():
        yield of.series("history_gain", scoring.history_gain(of.cells.last_only, q, counts))
    if not np.isnan(of.cells.reversed_order).all():
        yield of.series("flip_rate", scoring.flipped(q, of.cells.reversed_order))


def _macro_recall(*means: FloatArray) -> FloatArray:
    return scoring.macro_recall(*np.split(np.stack(means, axis=-1), 2, axis=-1))


def _skill_series(of: Forecasts) -> Iterator[Series]:
    brier, reference = scoring.brier(of.cells.forecast, of.counts), scoring.brier(of.base_rate, of.counts)
    floor = scoring.noise_floor(of.counts)
    yield replace(of.series("skill", brier, reference), combine=scoring.skill, reason=ONE_POST)
    yield replace(of.series("reference_brier", reference), reason=ONE_POST)
    yield replace(of.series("reference_accuracy", scoring.accuracy(of.base_rate, of.counts)), reason=ONE_POST)
    yield replace(of.series("noise_floor", floor), reason=ONE_SAMPLE)
    yield replace(of.series("excess_brier", brier - floor), reason=ONE_SAMPLE)
    no_room = "it needs two samples, two posts, and a reference that scores worse than the noise floor"
    normalised = of.series("normalised_skill", brier, reference, floor)
    yield replace(normalised, combine=scoring.skill, reason=no_room)
    if (of.cells.previous >= 0).any():
        markov = of.series("markov_skill", brier, scoring.brier(of.reference("previous"), of.counts))
        yield replace(markov, combine=scoring.skill, reason=ONE_POST)


def slope_series(of: Forecasts) -> Series:
    """The trend of ``B_ref - B`` within episodes."""
    lead = scoring.brier(of.base_rate, of.counts) - scoring.brier(of.cells.forecast, of.counts)
    by_turn = of.series("slope", lead)
    played = np.flatnonzero(by_turn.known.any(axis=1))
    values = of.grid.place(played, 0, *slope_terms(by_turn.values[played, :, 0]))
    return replace(by_turn, values=values, combine=ratio, reason="it needs two posts, and two scored turns")


def calibration(system: str, of: Forecasts) -> Iterator[Measurement]:
    """ECE and its null value. Neither has an interval: ECE is biased upward by as much as the null shows."""
    names = f"{of.dimension}_ece", f"{of.dimension}_ece_null"
    confidence, accuracy, samples, weights = of.top_label
    if not len(confidence):
        yield from (undefined(system, name, "no item has a known outcome") for name in names)
        return
    draws = int(np.clip(_NULL_CELLS // len(confidence), 20, 200))
    values = (
        scoring.calibration_error(confidence, accuracy, weights),
        scoring.null_calibration_error(confidence, samples, weights, draws),
    )
    posts = len(np.unique(of.grid.post[of.case[of.counts.any(axis=1)]]))
    reason = f"no interval: read {names[0]} against {names[1]}"
    for name, value in zip(names, values, strict=True):
        yield Measurement(system=system, metric=name, value=value, n=posts, reason=reason)
