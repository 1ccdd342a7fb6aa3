"""What the conditions of a run show: ablations, persuadees, model size, thinking and knowledge cutoffs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from datetime import UTC, datetime, time
from functools import partial
from itertools import combinations, product

import numpy as np

from arena import scoring
from arena.agents.judges.families import family_of
from arena.analysis.differences import Difference, difference, p_values
from arena.analysis.scoreboard import Scoreboard
from arena.analysis.tables import Row, printed, table
from arena.core.manifest import Entrant
from arena.core.summary import Table
from arena.estimates.series import number

CONTROLS = ("none", "random", "first", "last", "hidden")
"""The values of an ablation that switch something off. Gains are taken over the first one present."""
_GAIN_COLUMNS = ("metric", "value", "control", "gain", "low", "high", "relative gain", "p (Holm)", "posts")
_GAIN_NOTE = "Paired by case; the gain is value minus control. p is adjusted over the rows of this table."


def experiment_tables(board: Scoreboard) -> Iterator[Table]:
    yield from printed(_ablations(board))
    yield from printed(_across_persuadees(board))
    yield from _size_trend(board)
    yield from _thinking(board)
    yield from _cutoffs(board)


def _grouped(entrants: Iterable[Entrant], key: Callable[[Entrant], Hashable]) -> list[list[Entrant]]:
    groups: defaultdict[Hashable, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        groups[key(entrant)].append(entrant)
    return list(groups.values())


def _persuadee(entrant: Entrant) -> str:
    return entrant.persuadee.name if entrant.persuadee else ""


def _conditions(entrant: Entrant, apart_from: str = "") -> Hashable:
    return _persuadee(entrant), frozenset(item for item in entrant.arm.items() if item[0] != apart_from)


def _all_but(ablation: str, entrant: Entrant) -> Hashable:
    return entrant.system.name, _conditions(entrant, ablation)


def _gains(board: Scoreboard, pairs: Iterable[tuple[Row, Entrant, Entrant]]) -> Iterator[Row]:
    found: list[tuple[Row, Difference]] = []
    for (about, treated, control), metric in product(pairs, board.headline):
        first, second = board.series(treated.name, metric), board.series(control.name, metric)
        if first and second and None not in (gain := difference(first, second)).values:
            found.append(((*about, metric), gain))
    for (about, gain), (_, p) in zip(found, p_values([gain for _, gain in found]), strict=True):
        value, base = gain.values
        relative = number(gain.interval.value / base) if base and base > 0 else None
        yield (*about, value, base, *map(number, gain.interval), relative, p, gain.posts)


def _ablations(board: Scoreboard) -> list[Table]:
    pairs: list[tuple[Row, Entrant, Entrant]] = []
    for key in dict.fromkeys(key for entrant in board.models for key in entrant.arm):
        varied = [entrant for entrant in board.models if key in entrant.arm]
        for group in _grouped(varied, partial(_all_but, key)):
            control = next((e for value in CONTROLS for e in group if e.arm[key] == value), group[0])
            pairs += [((e.name, f"{key}={control.arm[key]}"), e, control) for e in group if e is not control]
    note = f"{_GAIN_NOTE} A relative gain is given only over a positive control."
    return table("ablations", "Ablations", ("system", "against", *_GAIN_COLUMNS), _gains(board, pairs), note)


def _across_persuadees(board: Scoreboard) -> list[Table]:
    tested = [entrant for entrant in board.models if entrant.kind != "placebo" and entrant.persuadee]
    rows: list[Row] = []
    for (first, second), metric in product(combinations(_grouped(tested, _persuadee), 2), board.headline):
        twins = [(a, b) for a, b in product(first, second) if (a.system, a.arm) == (b.system, b.arm)]
        values = [(board.value(a.name, metric), board.value(b.name, metric)) for a, b in twins]
        known = np.array([pair for pair in values if None not in pair], dtype=np.float64)
        if len(known) > 1:
            x, y = known.T
            same = bool(np.array_equal(np.sign(x - x[:, None]), np.sign(y - y[:, None])))
            names = _persuadee(first[0]), _persuadee(second[0])
            rows.append((metric, *names, len(known), number(scoring.kendall_tau(x, y)), same))
    columns = ("metric", "persuadee", "other persuadee", "systems", "Kendall's tau-b", "same order")
    note = "Of the estimates alone: systems that can't be told apart swap places by chance."
    return table("persuadee_ranking", "Whether the ranking holds across persuadees", columns, rows, note)


def _size_trend(board: Scoreboard) -> list[Table]:
    sized = [entrant for entrant in board.models if entrant.system.size and family_of(entrant.system)]
    groups = _grouped(sized, lambda each: (family_of(each.system), each.system.thinking, _conditions(each)))
    rows: list[Row] = []
    for group, metric in product(groups, board.headline):
        scored = [(e, value) for e in group if (value := board.value(e.name, metric)) is not None]
        sizes = np.array([entrant.system.size for entrant, _ in scored], dtype=np.float64)
        if len(set(sizes)) > 1:
            values = [value for _, value in scored]
            trend = number(np.polyfit(np.log2(sizes), values, 1)[0]), number(scoring.spearman(sizes, values))
            rows.append(
                (
                    group[0].system.family or family_of(group[0].system),
                    ", ".join(e.name for e, _ in scored),
                    metric,
                    *trend,
                )
            )
    columns = ("family", "systems", "metric", "change per doubling", "Spearman")
    note = "A least-squares line on log size. Descriptive: models of a family differ in more than size."
    return table("size_trend", "Trend with model size", columns, rows, note)


def _thinking(board: Scoreboard) -> list[Table]:
    """Pairs of one family and size, or of one SPEC, of which one thinks and the other does not."""

    def model(entrant: Entrant) -> Hashable:
        system = entrant.system
        return (system.family, system.size) if system.family and system.size else system.spec

    described = [entrant for entrant in board.models if entrant.system.thinking is not None]
    pairs = [
        ((on.name, off.name), on, off)
        for group in _grouped(described, lambda each: (model(each), _conditions(each)))
        for on, off in product(group, repeat=2)
        if on.system.thinking and not off.system.thinking
    ]
    columns = ("system", "against", *_GAIN_COLUMNS)
    return table("thinking", "Effect of thinking", columns, _gains(board, pairs), _GAIN_NOTE)


def _cutoffs(board: Scoreboard) -> list[Table]:
    created = np.array([record.created for record in board.cases], dtype=np.float64)[:, None]
    rows: list[Row] = []
    for entrant, metric in product(board.models, board.headline):
        if entrant.system.cutoff and (series := board.series(entrant.name, metric)):
            moment = datetime.combine(entrant.system.cutoff, time.max, UTC).timestamp()
            for period, mask in (("before", created <= moment), ("after", created > moment)):
                found = series.only(mask).measure(entrant.name)
                about = entrant.name, entrant.system.cutoff.isoformat(), metric, period
                rows += [(*about, found.value, found.low, found.high, found.n)] if found.n else []
    columns = ("system", "cutoff", "metric", "posted", "value", "low", "high", "posts")
    note = "A model may have been trained on the earlier posts. The periods also differ in their posts."
    return table("cutoff", "Before and after the knowledge cutoff", columns, rows, note)
