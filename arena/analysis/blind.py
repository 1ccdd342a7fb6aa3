"""The reply-blind reference: what can be foreseen of each candidate without reading the person."""

import hashlib
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.message_features import Messages, design
from arena.analysis.records import Cells, Pools, rows_of
from arena.analysis.sheet import Sheet
from arena.estimates.one_thread import one_blas_thread
from arena.scoring import group_mean
from arena.scoring.arrays import FloatArray, IntArray
from arena.scoring.cross_fitting import FOLDS, folds_of, held_out, nested_fit, recalibrated

BLIND = "baseline:blind"
TOO_FEW = f"the blind reference is fitted on other posts, and needs outcomes on {FOLDS} or more"
UTILITY = ""
"""Stands beside the dimensions, for the blind reference's own choice."""


class Foreseen(NamedTuple):
    """A row for each cell. NaN where it has no outcome."""

    blind: FloatArray
    with_system: FloatArray


@dataclass(frozen=True)
class Blind:
    """Fitted on one system's cells."""

    forecasts: dict[str, Foreseen]
    merits: FloatArray | None
    """For each pool, as its scores: the utility that the reference expects of each candidate."""
    utilities: FloatArray | None
    """Likewise, what each was worth."""
    exact: bool = False
    """Whether a simulator stated both its blind odds and the true ones, so that no luck is in either."""


NO_FIT = Blind({}, None, None)
Fits = dict[bytes, FloatArray]
"""By the content of what was fitted. On a common exam one fit serves every system."""


def fit_blind(sheet: Sheet, fits: Fits) -> Blind:
    with one_blas_thread():
        return _fit(sheet, fits)


def _fit(sheet: Sheet, fits: Fits) -> Blind:
    if not (sheet.cells or sheet.pools) or (known_of := sheet.messages) is None:
        return NO_FIT
    case, messages = known_of
    rows = {
        name: _rows(
            sheet, messages, _episodes([r.cells.get(name) for r in sheet.records]), c.turn, c.candidate
        )
        for name, (_, c) in sheet.cells.items()
    }
    # A choice depends on the differences within a turn alone, which hold none of the noise between posts.
    pool = np.unique(np.column_stack([case, messages.turn]), axis=0, return_inverse=True)[1].ravel()

    def within_turns(values: FloatArray) -> FloatArray:
        return (values - group_mean(values, pool, pool.max() + 1)[pool])[:, None]

    targets, starts = (
        {UTILITY: within_turns(messages.utility)},
        {UTILITY: within_turns(messages.blind_utility)},
    )
    for name, (_, cells) in sheet.cells.items():
        targets[name], starts[name] = np.full((2, len(case), cells.forecast.shape[1]), np.nan)
        targets[name][rows[name]], starts[name][rows[name]] = cells.truth(), cells.blind_odds
    # The regression learns only what the simulator's own blind odds miss.
    starts = {name: _filled(stated) for name, stated in starts.items()}
    errors = {name: targets[name] - starts[name] for name in targets}
    nested = {
        name: (known, fold, fitted + starts[name][known])
        for name, (known, fold, fitted) in _nested(messages, sheet.grid.post[case], errors, fits).items()
    }

    forecasts = {}
    for name in nested.keys() - {UTILITY}:
        known, fold, fitted = nested[name]
        stated, found = np.full_like(targets[name], np.nan), np.full((2, *targets[name].shape), np.nan)
        stated[rows[name]] = sheet.cells[name][1].forecast
        found[:, known] = recalibrated(fitted, targets[name][known], fold, stated[known])
        forecasts[name] = Foreseen(*found[:, rows[name]])
    if sheet.pools is None or UTILITY not in nested:
        return Blind(forecasts, None, None)
    known, fold, fitted = nested[UTILITY]
    expected, pools = np.full(len(case), np.nan), sheet.pools[1]
    expected[known] = held_out(fitted, fold)[:, 0].round(9)
    shown = ~np.isnan(pools.candidates)
    episode = _episodes([record.pools for record in sheet.records])
    pooled = _rows(sheet, messages, episode[:, None], pools.turn[:, None], np.nan_to_num(pools.candidates))
    merits, utilities = (np.where(shown, values[pooled], np.nan) for values in (expected, messages.utility))
    return Blind(forecasts, merits, utilities, not np.isnan(messages.blind_utility[known]).any())


def as_answers(sheet: Sheet, blind: Blind) -> Sheet:
    """The same items, answered by the reference."""
    answered = copy(sheet)
    unassessed: dict[str, Any] = {"readings": (), "associations": (), "matches": (), "failed_repeats": {}}
    answered.records = [replace(record, **unassessed) for record in sheet.records]
    answered.cells, answered.pools, answered.associations = {}, None, {}
    for name, (case, cells) in sheet.cells.items():
        if name in blind.forecasts:
            forecast = blind.forecasts[name].blind
            known, unasked = ~np.isnan(forecast[:, 0]), np.full_like(forecast, np.nan)
            own = cells._replace(forecast=forecast, valid=known, last_only=unasked, reversed_order=unasked)
            answered.cells[name] = case[known], rows_of(own._replace(masked=unasked), known)
    if sheet.pools and blind.merits is not None:
        case, pools = sheet.pools
        unasked, valid = np.full_like(blind.merits, np.nan), np.ones_like(pools.valid)
        own_pools = pools._replace(scores=blind.merits, expected_utilities=unasked, reversed_order=unasked)
        answered.pools = case, own_pools._replace(valid=valid)
    return answered


def _filled(stated: FloatArray) -> FloatArray:
    """A row that states nothing gets the mean of those that do, or 0."""
    given = ~np.isnan(stated[:, :1])
    return np.where(given, stated, np.nansum(stated, axis=0) / max(given.sum(), 1))


def _episodes(tables: Sequence[Cells | Pools | Messages | None]) -> IntArray:
    """The episode of each row. Not its case, which several people may have played."""
    return np.repeat(range(len(tables)), [len(table.turn) if table else 0 for table in tables])


def _rows(
    sheet: Sheet, messages: Messages, episode: IntArray, turn: IntArray, candidate: IntArray | FloatArray
) -> IntArray:
    """The row of each of these among the messages, which lie in that order."""
    turns, width = messages.turn.max() + 1, messages.candidate.max() + 1
    keys = _episodes([record.messages for record in sheet.records]) * turns + messages.turn
    sought = (episode * turns + turn) * width + candidate
    return np.asarray(np.searchsorted(keys * width + messages.candidate, sought))


def _nested(
    messages: Messages, post: IntArray, targets: dict[str, FloatArray], fits: Fits
) -> dict[str, tuple[IntArray, IntArray, FloatArray]]:
    """For each target: the rows on which it is known, their folds, and the nested fit."""
    by_rows: dict[bytes, list[str]] = {}
    for name, values in targets.items():
        by_rows.setdefault(np.isnan(values[:, 0]).tobytes(), []).append(name)
    found: dict[str, tuple[IntArray, IntArray, FloatArray]] = {}
    for names in by_rows.values():
        known = np.flatnonzero(~np.isnan(targets[names[0]][:, 0]))
        if len(np.unique(post[known])) < FOLDS:
            continue
        fold, truth = folds_of(post[known]), np.hstack([targets[name][known] for name in names])
        ends = np.cumsum([0, *(targets[name].shape[1] for name in names)])
        groups = list(map(slice, ends, ends[1:]))
        own = rows_of(messages, known)
        key = hashlib.sha1(b"".join(each.tobytes() for each in (*own, truth, fold))).digest()
        if key not in fits:
            if len(fits) > 2:
                del fits[next(iter(fits))]
            fits[key] = nested_fit(design(own), own.words, truth, fold, groups)
        found |= {
            name: (known, fold, fits[key][..., group]) for name, group in zip(names, groups, strict=True)
        }
    return found
