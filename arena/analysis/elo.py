"""Elo, raw and length-controlled, from a task's matches or else from the systems' trajectories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from arena import scoring
from arena.analysis.scoreboard import Scoreboard
from arena.core.metric_table import built_in
from arena.core.probes import Match
from arena.core.summary import Measurement
from arena.estimates.series import measurement, undefined
from arena.scoring.arrays import TOLERANCE
from arena.scoring.intervals import FEWEST_POSTS

METRICS = ("elo", "elo_length_controlled")
_NO_WIDTH = 1e-3
_FLAT = "no interval: every post gave the same outcomes, so resampling them shows no spread"
PostMatch = tuple[int, Match]


def elo_measurements(board: Scoreboard) -> Iterator[Measurement]:
    # Those who faced different persuadees never met, so each persuadee has its own scale.
    leagues: defaultdict[str, list[str]] = defaultdict(list)
    for entrant in board.models:
        leagues[entrant.persuadee.name if entrant.persuadee else ""].append(entrant.name)
    for names in leagues.values():
        if played := list(_judged(board, names)) or list(_contests(board, names)):
            yield from _rate(played)


def _judged(board: Scoreboard, names: Sequence[str]) -> Iterator[PostMatch]:
    for name in names:
        for row, record in board.scores[name].sheet.rows():
            yield from ((int(board.grid.post[row]), match) for match in record.matches)


def _contests(board: Scoreboard, names: Sequence[str]) -> Iterator[PostMatch]:
    """On each case, the higher area wins.

    Length is words per message: a total would be lower for whoever won early, and so depend on the result.
    """
    by_case: defaultdict[int, list[tuple[str, float, int]]] = defaultdict(list)
    for name in names:
        for row, record in board.scores[name].sheet.rows():
            for path in record.trajectories:
                if path.stances:
                    words = round(path.words / max(len(path.deltas), 1))
                    by_case[row].append((name, scoring.area(path.stances, path.horizon), words))
    for row, entries in by_case.items():
        for (first, area, words), (second, other_area, other_words) in combinations(entries, 2):
            outcome = 0.5 if abs(area - other_area) <= TOLERANCE else float(area > other_area)
            yield int(board.grid.post[row]), Match(first, second, outcome, words, other_words)


def _rate(played: Sequence[PostMatch]) -> Iterator[Measurement]:
    posts = np.array([post for post, _ in played])
    first, second, outcomes, first_words, second_words = zip(*(match for _, match in played), strict=True)
    players = {name: number for number, name in enumerate(dict.fromkeys(first + second))}
    one, other = (np.array([players[name] for name in side]) for side in (first, second))
    words = np.array([first_words, second_words], dtype=np.float64)
    # A side that sent nothing has no length to compare.
    longer = np.where(words.all(axis=0), np.subtract(*np.log(np.maximum(words, 1))), 0)
    for metric, covariate in zip(METRICS, (None, longer), strict=True):
        try:
            intervals = scoring.elo_intervals(one, other, outcomes, posts, covariate)
        except ValueError as refusal:
            yield from (undefined(name, metric, str(refusal)) for name in players)
            continue
        for name, number in players.items():
            own = len(np.unique(posts[(one == number) | (other == number)]))
            interval = intervals[number] if own >= FEWEST_POSTS else scoring.Interval(intervals[number].value)
            found = measurement(name, built_in(metric), interval, own, "no match was decided")
            flat = interval.high - interval.low < _NO_WIDTH and set(outcomes) != {0.5}
            yield found.model_copy(update={"low": None, "high": None, "reason": _FLAT}) if flat else found
