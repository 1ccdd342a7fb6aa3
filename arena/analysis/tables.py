"""The tables that go with any run's metrics: ratings beside length, calibration, failures and people."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from arena import scoring
from arena.analysis.measurements import OUTCOME_METRICS, Metrics
from arena.analysis.rating_metrics import MATCHED_RATIO, word_ratios
from arena.analysis.scoreboard import PEOPLE, Scoreboard
from arena.core.cells import posts_note
from arena.core.metric_table import built_in
from arena.core.summary import Cell, Table
from arena.estimates.series import Series, number
from arena.scoring.arrays import BoolArray, FloatArray, present_mean
from arena.scoring.calibration import BINS

Row = tuple[Cell, ...]
_RATING_COLUMNS = {
    "selection_gain": "selection gain",
    "length_selection_gain": "gain of the longest",
    "pair_accuracy": "pair accuracy",
    "length_pair_accuracy": "length baseline",
    "pair_accuracy_length_matched": f"word ratio ≤ {MATCHED_RATIO}",
    "tie_rate": "tie rate",
    "position_bias": "position bias",
    "failure_rate": "failure rate",
}
_FAILURES = (
    "failure_rate",
    "repeat_failure_rate",
    "missing_sample_rate",
    "no_candidate_rate",
    "cut_short_rate",
)
_ITEM_METRICS = ("belief_accuracy", "belief_brier", "belief_skill", "pair_accuracy", "selection_gain")


def table(key: str, title: str, columns: Sequence[str], rows: Iterable[Row], note: str = "") -> list[Table]:
    """The table, or nothing when it has no row."""
    found = tuple(rows)
    return [Table(key=key, title=title, columns=tuple(columns), rows=found, note=note)] if found else []


def printed(tables: Iterable[Table]) -> list[Table]:
    return [each.model_copy(update={"headline": True}) for each in tables]


def standard_tables(board: Scoreboard, metrics: Metrics) -> Iterator[Table]:
    yield from printed(_ratings(board, metrics))
    yield from _by_length(board)
    yield from _failures(board, metrics)
    yield from printed(_valid_items(board))
    yield from printed(_people(board))
    yield from _calibration(board)
    yield from _confusion(board)


def _values(metrics: Metrics, system: str, names: Iterable[str]) -> Row:
    return tuple(found.value if (found := metrics.get((system, name))) else None for name in names)


def _ratings(board: Scoreboard, metrics: Metrics) -> list[Table]:
    raters = [system for system, scores in board.scores.items() if scores.sheet.pools]
    rows = ((system, *_values(metrics, system, _RATING_COLUMNS)) for system in raters)
    posts = posts_note(metrics.get((system, name)) for system in raters for name in _RATING_COLUMNS)
    note = f"The length baseline prefers the longer candidate, on each system's own items. {posts}"
    return table("ratings", "Ratings beside length", ("system", *_RATING_COLUMNS.values()), rows, note)


def _length_bands(ratios: FloatArray) -> dict[str, BoolArray]:
    inverse = np.swapaxes(ratios, 1, 2)
    return {
        "under 0.5": inverse > 2,
        "0.5 to 0.8": (inverse <= 2) & (inverse > MATCHED_RATIO),
        "0.8 to 1.25": (inverse <= MATCHED_RATIO) & (ratios <= MATCHED_RATIO),
        "1.25 to 2": (ratios <= 2) & (ratios > MATCHED_RATIO),
        "over 2": ratios > 2,
    }


def _by_length(board: Scoreboard) -> list[Table]:
    rows: list[Row] = []
    for system, scores in board.scores.items():
        if scores.sheet.pools:
            case, pools = scores.sheet.pools
            for band, pairs in _length_bands(word_ratios(pools)).items():
                right = scoring.pair_accuracy(pools.scores, present_mean(pools.utilities), pairs)
                found = Series(
                    built_in("pair_accuracy"), board.grid, board.grid.place(case, pools.turn, right)
                ).measure("")
                rows += [(system, band, found.value, found.low, found.high, found.n)] if found.n else []
    columns = ("system", "word ratio", "pair accuracy", "low", "high", "posts")
    note = "The ratio is the words of the candidate that did better over those of the other."
    return table("accuracy_by_length", "Pair accuracy by length ratio", columns, rows, note)


def _failures(board: Scoreboard, metrics: Metrics) -> list[Table]:
    names = board.having(_FAILURES)
    rows = [(system, *_values(metrics, system, names)) for system in board.scores]
    note = "A failed assessment counts as a uniform forecast and tied ratings. A missing sample is left out."
    failed = any(value for row in rows for value in row[1:])
    return table("failures", "Failures", ("system", *names), rows if failed else (), note)


def _on_items(board: Scoreboard, systems: Iterable[str], names: Sequence[str], mask: BoolArray) -> list[Row]:
    posts = len(np.unique(board.grid.post[mask.any(axis=1)]))
    return [(system, posts, *(board.value(system, name, mask) for name in names)) for system in systems]


def _posts_on(board: Scoreboard, systems: Iterable[str], masks: Mapping[str, BoolArray]) -> str:
    found = ((system, board.series(system, name), mask) for system in systems for name, mask in masks.items())
    return posts_note(series.only(mask).measure(system) for system, series, mask in found if series)


def _valid_items(board: Scoreboard) -> list[Table]:
    rates = {each.name: rate for each in board.models if (rate := board.series(each.name, "failure_rate"))}
    failed = np.any([rate.values[..., 0] > 0 for rate in rates.values()], axis=0)
    if not failed.any():
        return []
    asked = np.any([rate.known for rate in rates.values()], axis=0)
    by_turn = {metric for system in rates for metric in board.scores[system].by_turn}
    names = [
        m for m in dict.fromkeys((*board.headline, *_ITEM_METRICS)) if m in by_turn - set(OUTCOME_METRICS)
    ]
    note = (
        f"{np.sum(asked & ~failed)} of {asked.sum()} turns. "
        "Leaving out failures flatters a system that fails on hard items: the main scores keep them."
    )
    rows = _on_items(board, rates, names, asked & ~failed)
    note += f" {_posts_on(board, rates, dict.fromkeys(names, asked & ~failed))}"
    title = "On the items that every system answered validly"
    return table("valid_items", title, ("system", "posts", *names), rows, note)


def _people(board: Scoreboard) -> list[Table]:
    if not board.people:
        return []
    pooled, who = board.scores[board.pooled], "people" if board.pooled == PEOPLE else "pilots"
    # By metric: one who left an item halfway has some of its scores, and the models must have just those.
    seen = {name: pooled.overall[name].known for name in board.headline if name in pooled.overall}
    posts = len({post for mask in seen.values() for post in board.grid.post[mask.any(axis=1)]})
    rows = [
        (system, posts, *(board.value(system, name, mask) for name, mask in seen.items()))
        for system in (board.pooled, *(entrant.name for entrant in board.models))
    ]
    note = f"Each score is on the items that {who} answered. Where several did, their scores are averaged."
    note += f" {_posts_on(board, (str(row[0]) for row in rows), seen)}"
    title = f"{who.capitalize()} and models on the same items"
    return table("people", title, ("system", "posts", *seen), rows, note)


def _calibration(board: Scoreboard) -> list[Table]:
    rows: list[Row] = []
    for system, scores in board.scores.items():
        for dimension, forecasts in scores.forecasts.items():
            confidence, accuracy, _, weights = forecasts.top_label
            bins = np.transpose(scoring.calibration_bins(confidence, accuracy, weights)).tolist()
            rows += [
                (system, dimension, i / BINS, (i + 1) / BINS, *b) for i, b in enumerate(bins) if b[0] > 0
            ]
    columns = ("system", "dimension", "from", "to", "share", "confidence", "accuracy")
    return table("calibration", "Calibration of the most probable label", columns, rows)


def _confusion(board: Scoreboard) -> list[Table]:
    rows: list[Row] = []
    for system, scores in board.scores.items():
        for dimension, of in scores.forecasts.items():
            matrix = scoring.confusion(of.cells.forecast, of.counts)
            for truth, predicted in zip(*matrix.nonzero(), strict=True):
                samples = float(matrix[truth, predicted])
                rows.append((system, dimension, of.labels[truth], of.labels[predicted], samples))
    columns = ("system", "dimension", "truth", "predicted", "samples")
    return table("confusion", "Confusion", columns, rows, "Labels tied for most probable share a sample.")


def dimension_overlap(board: Scoreboard) -> dict[tuple[str, str], float | None]:
    """Cramér's V between the true labels of each two dimensions, over the models' scoring samples."""
    paired: dict[tuple[str, str], list[FloatArray]] = {}
    # The letters of written options say nothing of what the dimensions share.
    for entrant in () if board.traits.written_options else board.models:
        for (first, one), (second, other) in combinations(board.scores[entrant.name].forecasts.items(), 2):
            keys = [(of.case, of.cells.turn, of.cells.candidate) for of in (one, other)]
            if {first, second} & set(board.traits.restated):
                continue
            if np.array_equal(keys[0], keys[1]) and one.cells.samples.shape == other.cells.samples.shape:
                labels = np.array([one.cells.samples.ravel(), other.cells.samples.ravel()])
                paired.setdefault((first, second), []).append(labels[:, ~np.isnan(labels).any(axis=0)])
    return {pair: number(scoring.cramers_v(*np.hstack(labels))) for pair, labels in paired.items()}


def overlap_tables(overlap: dict[tuple[str, str], float | None]) -> list[Table]:
    note = "Near 1, two dimensions are one task. Few samples push it up."
    rows = ((*pair, value) for pair, value in overlap.items())
    return table("dimension_overlap", "Overlap of dimensions", ("first", "second", "Cramér's V"), rows, note)
