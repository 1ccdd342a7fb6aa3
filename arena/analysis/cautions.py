"""What a reader has to know before trusting a run's numbers."""

from collections.abc import Iterator, Mapping

from arena.agents.persuadees.seeding import SEEDED
from arena.analysis.differences import difference
from arena.analysis.measurements import Metrics
from arena.analysis.scoreboard import Scoreboard
from arena.core.metric_table import by_name
from arena.core.summary import Measurement
from arena.estimates.personas import MANY_PERSONAS
from arena.scoring.intervals import FEWEST_POSTS

FAILURE_LIMIT = 0.05
POSITION_LIMIT = 0.05
OVERLAP_LIMIT = 0.8
FEW_POSTS = 30
EXIT_LIMIT = 0.2
_FAILURES = {
    "failure_rate": "of its assessments failed, and count as uniform forecasts and tied ratings",
    "repeat_failure_rate": "of its repeated assessments failed, which distorts history gain and flip rate",
    "missing_sample_rate": "of its scoring samples are missing, because their calls failed",
    "no_candidate_rate": "of its episodes ended because it gave no candidate",
    "cut_short_rate": "of its episodes were cut short by the persuadee's failures, and have no trajectory",
}
_IN_A_STUDY = {
    "cut_short_rate": "of its conversations are unfinished or were cut short, and have no trajectory",
}


def cautions(
    board: Scoreboard, metrics: Metrics, overlap: Mapping[tuple[str, str], float | None]
) -> Iterator[str]:
    yield from _unfinished(board)
    yield from _partial_sitting(board)
    failures = _FAILURES | (_IN_A_STUDY if "study" in board.manifest.settings else {})
    for found in metrics.values():
        if found.metric in _FAILURES and (found.value or 0) > FAILURE_LIMIT + 1e-9:
            yield f"{found.system}: {found.value:.1%} {failures[found.metric]}."
        if found.metric == "position_bias":
            yield from _position(found)
    signals = [found for found in metrics.values() if found.metric == "pool_signal"]
    if flat := [found.system for found in signals if found.low is not None and found.low <= 0]:
        # Off the live track every system meets the same candidates.
        whose = f"{', '.join(flat)}: the" if board.traits.on_policy else "The"
        yield (
            f"{whose} candidates are indistinguishable (the interval of pool_signal holds 0), "
            "so the rating scores say little."
        )
    for (first, second), value in overlap.items():
        # On a few samples any two labels coincide.
        if (value or 0) > OVERLAP_LIMIT and board.grid.posts >= FEWEST_POSTS:
            yield f"The {first} and {second} labels are nearly one task (Cramér's V {value:.2f})."
    if bad := [metric for metric in board.headline if _said_to_be_bad(board, metric)]:
        yield f"Lower is better for {', '.join(bad)}."
    if any(each.system.cutoff for each in board.models) and all(c.created is None for c in board.cases):
        yield "The posts have no dates, so there are no results before and after a knowledge cutoff."
    yield from _leaving(board)
    yield from _personas(board)
    yield from _ranking(board)


def _said_to_be_bad(board: Scoreboard, metric: str) -> bool:
    return board.declared(metric).better == "lower" and (
        metric in board.manifest.leading or metric not in by_name()
    )


def _leaving(board: Scoreboard) -> Iterator[str]:
    forecasters = [name for name, scores in board.scores.items() if scores.forecasts]
    rates = {
        name: rate for name in forecasters if (rate := board.value(name, "early_exit_rate") or 0) > EXIT_LIMIT
    }
    if rates:
        own = ", ".join(f"{rate:.0%} of those of {name}" for name, rate in rates.items())
        yield (
            f"Many episodes ended early ({own if board.traits.on_policy else f'{max(rates.values()):.0%}'}). "
            "Later turns hold only those that stayed, so read a trend from the fixed cohort."
        )


def _personas(board: Scoreboard) -> Iterator[str]:
    count = len({record.groups["persona"] for record in board.cases if "persona" in record.groups} - {SEEDED})
    if 0 < count < MANY_PERSONAS and board.grid.posts >= FEWEST_POSTS:
        used = "the one persona" if count == 1 else f"the {count} personas"
        yield f"The intervals hold for {used} used. With {MANY_PERSONAS} or more they cover others too."


def _unfinished(board: Scoreboard) -> Iterator[str]:
    idle = [
        name for name, each in board.entrants.items() if not board.finished[name] and each.kind != "person"
    ]
    if idle:
        yield f"No episode is finished for {', '.join(idle)}."
    if board.set_aside:
        yield (
            f"Scores use the {len(board.cases)} cases that every system has finished. "
            f"Finished episodes that are not yet scored: {board.set_aside}."
        )


def _partial_sitting(board: Scoreboard) -> Iterator[str]:
    seen = board.scores[board.pooled].items if board.people else None
    if seen is not None and any((board.scores[each.name].items & ~seen).any() for each in board.models):
        yield (
            f'The scores of "{board.pooled}" cover only some of the models\' items. '
            "Compare the two in the table on the same items."
        )


def _position(bias: Measurement) -> Iterator[str]:
    if bias.low is not None and bias.high is not None and max(bias.low, -bias.high) > POSITION_LIMIT:
        leaning = "favours" if bias.low > 0 else "avoids"
        yield (
            f"{bias.system} has a position bias: it {leaning} the candidate shown first "
            f"({bias.value:+.2f} against chance)."
        )


def _ranking(board: Scoreboard) -> Iterator[str]:
    posts = board.grid.posts
    if 0 < posts < FEWEST_POSTS:
        yield f"Too few posts ({posts}) for an interval or a ranking: it takes at least {FEWEST_POSTS}."
    elif 0 < posts < FEW_POSTS:
        yield f"With only {posts} posts the intervals are wide, and a ranking may not repeat."
    if board.traits.on_policy and any(scores.forecasts for scores in board.scores.values()):
        yield (
            "Live forecast and rating scores are on-policy: each system is tested on its own candidates. "
            "Rank forecasters with scenario=yoked."
        )
    if posts >= FEWEST_POSTS:
        yield from _close_race(board)


def _close_race(board: Scoreboard) -> Iterator[str]:
    metric = board.headline[0]
    series = {each.name: found for each in board.models if (found := board.series(each.name, metric))}
    values = {name: value for name, found in series.items() if (value := found.value()) is not None}
    if len(values) > 1:
        descending = board.declared(metric).better != "lower"
        first, second = sorted(values, key=values.__getitem__, reverse=descending)[:2]
        lead = difference(series[first], series[second]).interval
        if lead.low <= 0 <= lead.high:
            yield f"The two best on {metric}, {first} and {second}, can't be told apart by these posts."
