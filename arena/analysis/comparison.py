"""Paired differences and rank agreement, within one run, between several, or with outside scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

from arena import scoring
from arena.analysis.blind import BLIND
from arena.analysis.cautions import FAILURE_LIMIT
from arena.analysis.comparability import check_same_items, other_differences
from arena.analysis.cross_play import cross_play
from arena.analysis.differences import difference, p_values
from arena.analysis.measurements import overall
from arena.analysis.outside_scores import read_outside_scores
from arena.analysis.scoreboard import Records, Scoreboard, read_records, scoreboard_of
from arena.analysis.tables import Row, table
from arena.core.errors import InputError, suggest
from arena.core.own_metrics import own_metrics
from arena.core.spec import names_python_object
from arena.core.summary import Findings, Table
from arena.estimates.series import number
from arena.runs.folder import Run
from arena.scoring.intervals import FEWEST_POSTS

FEWEST_RANKED = 8
_APART = "Some of these systems faced different persuadees (another model, version or prompt). "
_TESTED = "A difference between them may be the persuadees', and not their own."
_UNTESTED = "They are not tested against each other. Add across_persuadees=true to test them all the same."
Values = Mapping[str, Mapping[str, float]]
"""By metric and system."""


def compare(
    runs: Sequence[Run],
    metrics: Sequence[str] = (),
    against: str | None = None,
    sought: float | None = None,
    outside: Path | None = None,
    ranks_only: bool = False,
    across_persuadees: bool = False,
) -> Findings:
    """Compare the systems of one run, or of several. ``sought`` is a difference to plan a study for.

    Raises InputError when runs differ in their items or in m, unless only ranks are compared.
    Yoked runs on the trees of different systems, any number of them, give the cross-play matrix instead.
    """
    if len({run.manifest.label_set.hash for run in runs}) > 1:
        folders = " and ".join(str(run.folder) for run in runs)
        raise InputError(
            f"{folders} can't be compared: their labels differ, so their scores mean other things."
        )
    functions = [metric for metric in metrics if names_python_object(metric)]
    metrics = [own_metrics([each])[0].declared.name if each in functions else each for each in metrics]
    shared = [*functions, *(path for run in runs for path in run.manifest.own_metrics)]
    runs = [replace(run, manifest=run.manifest.with_metrics(shared)) for run in runs] if shared else runs
    yoked = all("bank" in run.manifest.hashes for run in runs)
    other_banks = yoked and len({run.manifest.hashes.get("bank") for run in runs}) > 1
    if other_banks and not ranks_only and (matrix := cross_play(runs)).tables:
        if metrics or against or sought or outside:
            raise InputError(
                "runs on different banks give only the matrix of systems on each other's trees. "
                "Leave out metrics=, against=, difference= and scores=, or add ranks_only=true."
            )
        why = "These runs differ in their items, so none is tested against another. Read within a column."
        return matrix.model_copy(update={"warnings": (why, *matrix.warnings)})
    for other in () if ranks_only else runs[1:]:
        check_same_items(runs[0], other)
    records = [read_records(run) for run in runs]
    boards = [scoreboard_of(run, own) for run, own in zip(runs, records, strict=True)]
    values = [_values(board) for board in boards]
    chosen = _chosen(metrics, boards, values)
    tables: list[Table] = []
    warnings: list[str] = []
    if not ranks_only:
        board, pairs = _pairs(runs, records, boards, against)
        faced = _faced(runs, board)
        apart = [pair for pair in pairs if faced.get(pair[0], "") != faced.get(pair[1], "")]
        tested = pairs if across_persuadees else [pair for pair in pairs if pair not in apart]
        tables += _differences(board, tested, chosen, sought)
        warnings += [_APART + (_TESTED if across_persuadees else _UNTESTED)] if apart else []
        warnings += _cautions(board, chosen)
        warnings += dict.fromkeys(each for other in runs[1:] for each in other_differences(runs[0], other))
    rows = list(_ranks_between(values, chosen))
    if outside:
        for run, own in zip(runs, values, strict=True):
            columns, strangers = read_outside_scores(outside, sorted(set[str]().union(*own.values())))
            for metric, (column, scores) in product(chosen, columns.items()):
                rows += _agreement(metric, f"{run.folder} and {column}", own.get(metric, {}), scores)
            warnings += [f"{outside}: not in {run.folder}: {', '.join(strangers)}."] if strangers else []
    note = f"Of the values as they stand, so a loss agrees at -1. Descriptive under {FEWEST_RANKED} systems."
    heads = ("metric", "between", "systems", "Kendall's tau-b", "Spearman")
    tables += table("rank_agreement", "Rank agreement", heads, rows, note)
    if not tables and not any(warning.startswith(_APART) for warning in warnings):
        raise InputError(
            f"nothing to compare: no two systems have a value of {', '.join(chosen)} on a shared item. "
            "Give a run with two systems, a second run, or other metrics=."
        )
    return Findings(tables=tuple(tables), warnings=tuple(warnings))


def _values(board: Scoreboard) -> Values:
    values: dict[str, dict[str, float]] = {}
    for found in overall(board):
        if found.value is not None:
            values.setdefault(found.metric, {})[found.system] = found.value
    return values


def _chosen(metrics: Sequence[str], boards: Sequence[Scoreboard], values: Sequence[Values]) -> list[str]:
    known = {metric for own in values for metric in own}
    if not known:
        raise InputError("nothing to compare: no episode has been scored. Finish the run first.")
    for metric in metrics:
        if metric not in known:
            raise InputError(f'no system has a value of "{metric}". {suggest(metric, known)}')
    headline = [metric for board in boards for metric in board.headline]
    return list(dict.fromkeys(metrics or [metric for metric in headline if metric in known] or headline))


def _pairs(
    runs: Sequence[Run], records: Sequence[Records], boards: Sequence[Scoreboard], against: str | None
) -> tuple[Scoreboard, list[tuple[str, str]]]:
    """The systems on one scoreboard, and which to set against which."""
    if len(runs) == 1:
        board = boards[0]
        names = (
            [entrant.name for entrant in board.models]
            + [BLIND] * (BLIND in board.scores)
            + ([board.pooled] if board.people else [])
        )
        pairs = list(combinations(names, 2))
    else:
        board = _joined(runs, records, boards)
        present = [(place, [entrant.name for entrant in each.models]) for place, each in enumerate(boards, 1)]
        # Two systems that are both in both runs are better compared within one.
        pairs = [
            (f"{first}: {a}", f"{second}: {b}")
            for (first, one), (second, other) in combinations(present, 2)
            for a, b in product(one, other)
            if a == b or not (a in other and b in one)
        ]
    if against is None:
        return board, pairs
    if against == BLIND and against not in board.scores:
        raise InputError(
            f"against: {BLIND} has no scores here. It is fitted only on a common exam with enough posts, "
            "in a run that names it or has baselines=true."
        )
    if against not in board.scores:
        raise InputError(f'against: no system is called "{against}". {suggest(against, board.scores)}')
    return board, [(name, against) for name in board.scores if name != against]


def _faced(runs: Sequence[Run], board: Scoreboard) -> dict[str, str]:
    """The hash of each system's persuadee, by its name on the board."""
    faced = {
        f"{place}: {entrant.name}" if len(runs) > 1 else entrant.name: run.manifest.persuadee_of(entrant)
        for place, run in enumerate(runs, 1)
        for entrant in run.manifest.entrants
    }
    return faced | {board.pooled: faced.get(board.people[0].name, "")} if board.people else faced


def _joined(runs: Sequence[Run], records: Sequence[Records], boards: Sequence[Scoreboard]) -> Scoreboard:
    entrants, joined = [], {}
    for place, (own, board) in enumerate(zip(records, boards, strict=True), 1):
        for entrant in board.models:
            entrants.append(entrant.model_copy(update={"name": f"{place}: {entrant.name}"}))
            joined[entrants[-1].name] = own[entrant.name]
    manifest = runs[0].manifest.model_copy(update={"entrants": tuple(entrants)})
    return Scoreboard(manifest, boards[0].traits, boards[0].headline, joined)


def _differences(
    board: Scoreboard, pairs: Sequence[tuple[str, str]], metrics: Sequence[str], sought: float | None
) -> list[Table]:
    found = []
    for metric, (first, second) in product(metrics, pairs):
        one, other = board.series(first, metric), board.series(second, metric)
        if one and other and None not in (gap := difference(one, other)).values:
            found.append(((metric, first, second), gap))
    rows = (
        (*about, *map(number, gap.interval), *p, gap.posts, gap.posts_needed(sought))
        for (about, gap), p in zip(found, p_values([gap for _, gap in found]), strict=True)
    )
    columns = ("metric", "system", "against", "difference", "low", "high", "p", "p (Holm)", "posts")
    target = "the difference observed" if sought is None else f"a difference of {sought:g}"
    note = (
        "System minus against, paired by post. p is from a sign-flip test, and Holm's is adjusted over all "
        f"rows. Posts needed give 80% power, before adjustment, to find {target}."
    )
    return table("differences", "Paired differences", (*columns, "posts needed"), rows, note)


def _cautions(board: Scoreboard, metrics: Sequence[str]) -> Iterator[str]:
    if board.manifest.synthetic:
        yield "Synthetic: these outcomes come from a planted world, not from any model or person."
    if board.set_aside:
        yield f"Only the {len(board.cases)} cases that every system has finished are compared."
    if board.grid.posts < FEWEST_POSTS:
        yield f"An interval needs at least {FEWEST_POSTS} posts."
    if unpaired := [metric for metric in metrics if not board.having([metric])]:
        yield f"No paired test for {', '.join(unpaired)}: there is no value for each post."
    for entrant in board.models:
        if (failed := board.value(entrant.name, "failure_rate") or 0) > FAILURE_LIMIT:
            yield f"{entrant.name}: {failed:.1%} of its assessments failed, and count as no information."


def _ranks_between(values: Sequence[Values], metrics: Sequence[str]) -> Iterator[Row]:
    for metric, ((first, one), (second, other)) in product(metrics, combinations(enumerate(values, 1), 2)):
        between = "the two runs" if len(values) == 2 else f"runs {first} and {second}"
        yield from _agreement(metric, between, one.get(metric, {}), other.get(metric, {}))


def _agreement(metric: str, between: str, one: Mapping[str, float], other: Mapping[str, float]) -> list[Row]:
    shared = [system for system in one if system in other]
    if len(shared) < 2:
        return []
    x, y = ([round(values[system], 12) for system in shared] for values in (one, other))
    return [(metric, between, len(shared), number(scoring.kendall_tau(x, y)), number(scoring.spearman(x, y)))]
