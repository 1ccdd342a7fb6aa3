"""A scoreboard's numbers with their intervals: overall, by turn, and split by persona and topic."""

from collections.abc import Iterator, Mapping

import numpy as np

from arena.analysis.differences import difference
from arena.analysis.elo import elo_measurements
from arena.analysis.forecast_metrics import calibration
from arena.analysis.scoreboard import Scoreboard
from arena.core.labels import DIMENSIONS
from arena.core.manifest import Entrant
from arena.core.metric_table import built_in
from arena.core.summary import Measurement, TurnMeasurement
from arena.estimates.agreement import agreement
from arena.estimates.series import measurement, undefined
from arena.scoring.arrays import floats

Metrics = Mapping[tuple[str, str], Measurement]
"""By system and metric."""

FORECAST_METRICS = tuple(f"{name}_{score}" for name in DIMENSIONS for score in ("accuracy", "brier", "skill"))
RATING_METRICS = ("pair_accuracy", "selection_gain")
OUTCOME_METRICS = ("shift", "delta_rate")
NO_SLOPE = "a real reply is both scored and decides whether the dialogue goes on, so a slope would be biased"
NEVER_GIVEN = "none of its episodes gave this metric"
NO_PLACEBO = "no placebo finished a conversation with this persuadee"


def overall(board: Scoreboard) -> Iterator[Measurement]:
    """Of two measurements with one system and metric, the later stands."""
    for entrant in board.models + board.people:
        yield from _against_placebo(board, entrant)
    for system, scores in board.scores.items():
        yield from (series.measure(system) for series in scores.overall.values())
        for dimension, forecasts in scores.forecasts.items():
            yield from calibration(system, forecasts)
            if board.traits.real_outcomes and f"{dimension}_slope" in scores.overall:
                yield undefined(system, f"{dimension}_slope", NO_SLOPE)
        for (metric, statistic), items in scores.sheet.associations.items():
            yield agreement(system, metric, statistic, floats(items))
    yield from elo_measurements(board)


def _against_placebo(board: Scoreboard, entrant: Entrant) -> Iterator[Measurement]:
    name, placebo = entrant.name, board.placebo_for(entrant)
    if not any(record.trajectories for record in board.scores[name].sheet.records):
        return
    rate = board.series(placebo.name, "delta_rate") if placebo else None
    if placebo is None or rate is None:
        yield undefined(name, "placebo_delta_rate", NO_PLACEBO)
        return
    yield rate.measure(name).model_copy(update={"metric": "placebo_delta_rate"})
    for metric in OUTCOME_METRICS if entrant.kind != "placebo" else ():
        own, control = board.series(name, metric), board.series(placebo.name, metric)
        if own and control:
            lead = difference(own, control)
            reason = f"no case gave a {metric} for both it and the placebo"
            yield measurement(name, built_in(f"{metric}_over_placebo"), lead.interval, lead.posts, reason)


def absent(board: Scoreboard, metrics: Metrics) -> Iterator[Measurement]:
    """A null, with its reason, for each headline metric that an entrant lacks."""
    expected = board.headline
    if "moves" in board.traits.asks:
        expected += (*FORECAST_METRICS, *RATING_METRICS, *OUTCOME_METRICS, "placebo_delta_rate")
    # A task may report a metric only for others than its entrants, as with the Elo of judged systems.
    theirs = {metric for system, metric in metrics if system in board.entrants}
    others = {metric for _, metric in metrics} - theirs
    for name in board.entrants:
        for metric in dict.fromkeys(expected):
            if (name, metric) not in metrics and metric not in others:
                yield undefined(name, metric, _why_absent(board, name, metric))


def _why_absent(board: Scoreboard, system: str, metric: str) -> str:
    if not board.finished[system]:
        return "it has finished no episode"
    if not board.scores[system].sheet.records:
        return "none of its cases has been finished by every system"
    if metric in FORECAST_METRICS:
        return "it gave no forecast for a candidate with an outcome"
    if metric in RATING_METRICS:
        return "it rated no turn with two or more distinct candidates"
    if metric in (*OUTCOME_METRICS, "placebo_delta_rate"):
        return "none of its conversations ran to an end"
    return NEVER_GIVEN


def by_turn(board: Scoreboard) -> Iterator[TurnMeasurement]:
    for system, scores in board.scores.items():
        at_risk = [scores.sheet.at_risk(turn) for turn in range(board.grid.shape[1])]
        for series in scores.by_turn.values():
            for turn in np.flatnonzero(series.known.any(axis=0)).tolist():
                found = series.at(turn).measure(system)
                yield TurnMeasurement(**dict(found), turn=turn, at_risk=at_risk[turn])
