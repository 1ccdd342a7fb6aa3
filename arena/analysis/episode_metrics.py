"""The metrics of whole episodes: the path taken, the task's own readings, and failures."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from arena import scoring
from arena.analysis.sheet import Sheet
from arena.core.labels import DELTA_MOVES
from arena.core.probes import Trajectory, ValueProbe
from arena.estimates.series import SHARE, SIGNED, UNBOUNDED, Bounds, Grid, Series

NO_STANCE = "the persuadee's stance is unknown"


def _deltas(path: Trajectory) -> list[bool]:
    return [move in DELTA_MOVES for move in path.moves]


def _paths(sheet: Sheet) -> list[tuple[int, Trajectory]]:
    return [(row, path) for row, record in sheet.rows() for path in record.trajectories]


def trajectory_series(sheet: Sheet) -> Iterator[Series]:
    if not (paths := _paths(sheet)):
        return

    def series(name: str, score: Callable[[Trajectory], float | None], bounds: Bounds) -> Series:
        values = np.array([score(path) for _, path in paths], dtype=np.float64)
        return Series(name, sheet.grid, sheet.grid.place([row for row, _ in paths], 0, values), bounds)

    shift = series("shift", lambda path: scoring.shift(path.stances) if path.stances else None, SIGNED)
    yield replace(shift, reason=NO_STANCE)
    area = series("area", lambda p: scoring.area(p.stances, p.horizon) if p.stances else None, SIGNED)
    yield replace(area, reason=NO_STANCE)
    yield replace(series("delta_rate", lambda path: any(_deltas(path)), SHARE), rate=True)
    horizon = max(path.horizon for _, path in paths)
    yield series("turns_to_delta", lambda p: scoring.turns_to_delta(_deltas(p), p.horizon), (1, horizon))
    backfire = series(
        "backfire_rate", lambda p: p.moves.count("harden") / len(p.moves) if p.moves else None, SHARE
    )
    yield replace(backfire, rate=True, reason="no message was sent")


def trajectory_curves(sheet: Sheet) -> Iterator[Series]:
    """By turn, over every episode: one that has ended keeps its last stance, and its delta or lack of one."""
    grid, paths = sheet.grid, _paths(sheet)
    staked = [(row, scoring.shifts(p.stances, p.horizon), p.stances[0]) for row, p in paths if p.stances]
    if staked:
        yield _curve("shift", grid, [(row, shifts) for row, shifts, _ in staked], SIGNED)
        stances = [(row, start + np.append(0, shifts)) for row, shifts, start in staked]
        yield _curve("stance", grid, stances, SHARE, first_turn=0)
    if paths:
        incidence = [(row, scoring.delta_incidence(_deltas(path), path.horizon)) for row, path in paths]
        yield replace(_curve("delta_rate", grid, incidence, SHARE), rate=True)
        hardened = [(row, [move == "harden" for move in path.moves]) for row, path in paths]
        yield replace(_curve("backfire_rate", grid, hardened, SHARE), rate=True)


def _curve(
    name: str, grid: Grid, curves: Sequence[tuple[int, ArrayLike]], bounds: Bounds, first_turn: int = 1
) -> Series:
    values = [np.asarray(curve, dtype=np.float64) for _, curve in curves]
    case = np.repeat([row for row, _ in curves], [len(curve) for curve in values])
    turn = np.concatenate([first_turn + np.arange(len(curve)) for curve in values])
    return Series(name, grid, grid.place(case, turn, np.concatenate(values)), bounds)


def reading_series(sheet: Sheet, by_turn: bool) -> Iterator[Series]:
    """The readings that count overall, or those that have a turn."""
    found: defaultdict[str, list[tuple[int, ValueProbe]]] = defaultdict(list)
    for row, record in sheet.rows():
        for reading in record.readings:
            if reading.turn is not None if by_turn else not reading.by_turn_only:
                found[reading.metric].append((row, reading))
    for metric, readings in found.items():
        values = np.array([reading.value for _, reading in readings], dtype=np.float64)
        values[np.isinf(values)] = np.nan
        placed = sheet.grid.place([row for row, _ in readings], [r.turn or 0 for _, r in readings], values)
        share = metric.endswith(("_rate", "accuracy", "accuracy_length_matched"))
        rate = share and not np.any((values < 0) | (values > 1))
        bounds = readings[0][1].ends or (SHARE if rate else UNBOUNDED)
        yield Series(metric, sheet.grid, placed, bounds, None, rate, "no reading came", readings[0][1].better)


def failure_series(sheet: Sheet) -> Iterator[Series]:
    """The share of a turn's assessments, scoring samples and repeated assessments that failed."""
    grid = sheet.grid
    failed = [grid.place(case, cells.turn, ~cells.valid) for case, cells in sheet.cells.values()]
    if sheet.pools:
        case, pools = sheet.pools
        failed.append(grid.place(case, pools.turn, ~pools.valid))
    if failed:
        yield Series("failure_rate", grid, np.fmax.reduce(failed), SHARE, rate=True)
    for metric, by_row in (
        ("missing_sample_rate", [(row, record.missing_samples) for row, record in sheet.rows()]),
        ("repeat_failure_rate", [(row, record.failed_repeats) for row, record in sheet.rows()]),
    ):
        if shares := [(row, turn, share) for row, by_turn in by_row for turn, share in by_turn.items()]:
            yield Series(metric, grid, grid.place(*np.array(shares).T), SHARE, rate=True)


def ending_series(sheet: Sheet) -> Iterator[Series]:
    """How often an episode ended in a failure, for a system that holds conversations."""
    endings = np.array([record.ending for record in sheet.records])
    if _paths(sheet) or np.isin(endings, ("no_candidate", "cut_short")).any():
        for ending in ("no_candidate", "cut_short"):
            values = sheet.grid.place(sheet.case, 0, endings == ending)
            yield Series(f"{ending}_rate", sheet.grid, values, SHARE, rate=True)
