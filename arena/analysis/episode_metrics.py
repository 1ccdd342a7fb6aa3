"""The metrics of whole episodes: the path taken, the task's own readings, and failures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.analysis.sheet import Sheet
from arena.core.metric_table import built_in, declared
from arena.core.probes import Trajectory, ValueProbe
from arena.estimates.series import Grid, Series

NO_STANCE = "the persuadee's stance is unknown"


def _paths(sheet: Sheet) -> list[tuple[int, Trajectory]]:
    return [(row, path) for row, record in sheet.rows() for path in record.trajectories]


def trajectory_series(sheet: Sheet) -> Iterator[Series]:
    if not (paths := _paths(sheet)):
        return

    def series(name: str, score: Callable[[Trajectory], float | None]) -> Series:
        values = np.array([score(path) for _, path in paths], dtype=np.float64)
        return Series(built_in(name), sheet.grid, sheet.grid.place([row for row, _ in paths], 0, values))

    shift = series("shift", lambda path: scoring.shift(path.stances) if path.stances else None)
    yield replace(shift, reason=NO_STANCE)
    area = series("area", lambda p: scoring.area(p.stances, p.horizon) if p.stances else None)
    yield replace(area, reason=NO_STANCE)
    yield replace(series("delta_rate", lambda path: any(path.deltas)), rate=True)
    horizon = max(path.horizon for _, path in paths)
    turns = series("turns_to_delta", lambda p: scoring.turns_to_delta(p.deltas, p.horizon))
    yield replace(turns, declared=turns.declared.model_copy(update={"bounds": (1, horizon)}))
    backfire = series("backfire_rate", lambda p: fmean(p.backfires) if p.backfires else None)
    yield replace(backfire, rate=True, reason="no message was sent")


def trajectory_curves(sheet: Sheet) -> Iterator[Series]:
    """By turn, over every episode: one that has ended keeps its last stance, and its delta or lack of one."""
    grid, paths = sheet.grid, _paths(sheet)
    staked = [(row, scoring.shifts(p.stances, p.horizon), p.stances[0]) for row, p in paths if p.stances]
    if staked:
        yield _curve("shift", grid, [(row, shifts) for row, shifts, _ in staked])
        stances = [(row, start + np.append(0, shifts)) for row, shifts, start in staked]
        yield _curve("stance", grid, stances, first_turn=0)
    if paths:
        incidence = [(row, scoring.delta_incidence(path.deltas, path.horizon)) for row, path in paths]
        yield replace(_curve("delta_rate", grid, incidence), rate=True)
        hardened = [(row, path.backfires) for row, path in paths]
        yield replace(_curve("backfire_rate", grid, hardened), rate=True)


def _curve(name: str, grid: Grid, curves: Sequence[tuple[int, ArrayLike]], first_turn: int = 1) -> Series:
    values = [np.asarray(curve, dtype=np.float64) for _, curve in curves]
    case = np.repeat([row for row, _ in curves], [len(curve) for curve in values])
    turn = np.concatenate([first_turn + np.arange(len(curve)) for curve in values])
    return Series(built_in(name), grid, grid.place(case, turn, np.concatenate(values)))


def reading_series(sheet: Sheet, by_turn: bool) -> Iterator[Series]:
    """The readings that count overall, or those that have a turn."""
    found: defaultdict[str, list[tuple[int, ValueProbe]]] = defaultdict(list)
    for row, record in sheet.rows():
        for reading in record.readings:
            if reading.turn is not None if by_turn else not reading.by_turn_only:
                found[declared(reading.metric).name].append((row, reading))
    for readings in found.values():
        values = np.array([reading.value for _, reading in readings], dtype=np.float64)
        values[np.isinf(values)] = np.nan
        placed = sheet.grid.place([row for row, _ in readings], [r.turn or 0 for _, r in readings], values)
        # Of a plain function it is known only from its values whether it gives a share.
        own = {declared(r.metric) for _, r in readings if r.value is not None} or {
            declared(readings[0][1].metric)
        }
        metric = min(own, key=lambda each: (each.share, each.meaning, str(each.bounds)))
        yield Series(metric, sheet.grid, placed, rate=metric.share, reason="no episode gave a value")


def failure_series(sheet: Sheet) -> Iterator[Series]:
    """The share of a turn's assessments, scoring samples and repeated assessments that failed."""
    grid = sheet.grid
    failed = [grid.place(case, cells.turn, ~cells.valid) for case, cells in sheet.cells.values()]
    if sheet.pools:
        case, pools = sheet.pools
        failed.append(grid.place(case, pools.turn, ~pools.valid))
    if failed:
        yield Series(built_in("failure_rate"), grid, np.fmax.reduce(failed), rate=True)
    for metric, by_row in (
        ("missing_sample_rate", [(row, record.missing_samples) for row, record in sheet.rows()]),
        ("repeat_failure_rate", [(row, record.failed_repeats) for row, record in sheet.rows()]),
    ):
        if shares := [(row, turn, share) for row, by_turn in by_row for turn, share in by_turn.items()]:
            yield Series(built_in(metric), grid, grid.place(*np.array(shares).T), rate=True)


def ending_series(sheet: Sheet) -> Iterator[Series]:
    """How often an episode ended in a failure, for a system that holds conversations."""
    endings = np.array([record.ending for record in sheet.records])
    if _paths(sheet) or np.isin(endings, ("no_candidate", "cut_short")).any():
        for ending in ("no_candidate", "cut_short"):
            values = sheet.grid.place(sheet.case, 0, endings == ending)
            yield Series(built_in(f"{ending}_rate"), sheet.grid, values, rate=True)


def early_exit_series(sheet: Sheet) -> Series:
    left = [record.reached < record.horizon for record in sheet.records]
    return Series(built_in("early_exit_rate"), sheet.grid, sheet.grid.place(sheet.case, 0, left), rate=True)
