"""Results by group: by persona and topic always, and by the fields given with by=."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from arena.analysis.scoreboard import Scoreboard
from arena.core.groups import Value
from arena.core.summary import Measurement, SplitMeasurement
from arena.scoring.intervals import FEWEST_POSTS

BANDS = 3
MOST_TINY_GROUPS = 12
UNKNOWN = "unknown"


def bands(values: Iterable[Value | None]) -> dict[Value | None, str]:
    """The group of each value, in order. Numbers that take many values go into bands of about equal size."""
    counts = Counter(values)
    numbers = sorted(value for value in counts if not isinstance(value, str) and value is not None)
    named: dict[Value | None, str] = {number: f"{number:g}" for number in numbers}
    if len(numbers) > BANDS + 1:
        sizes = np.array([counts[number] for number in numbers])
        band = ((sizes.cumsum() - sizes / 2) * BANDS / sizes.sum()).astype(int)
        for own in (np.array(numbers)[band == each].tolist() for each in np.unique(band)):
            named |= dict.fromkeys(own, f"{own[0]:g} to {own[-1]:g}" if own[1:] else f"{own[0]:g}")
    named |= {word: word for word in sorted(value for value in counts if isinstance(value, str))}
    return named | ({None: UNKNOWN} if None in counts else {})


def splits(board: Scoreboard) -> tuple[list[SplitMeasurement], list[str]]:
    """Each against the references of the whole run; and what a reader has to know of them."""
    found: list[SplitMeasurement] = []
    warnings: list[str] = []
    for by in dict.fromkeys((*board.manifest.by, "persona", "topic")):
        asked = by in board.manifest.by
        groups = _groups(board, by, asked)
        posts = {
            name: len({board.grid.post[r] for rows in own.values() for r in rows})
            for name, own in groups.items()
        }
        if problem := _why_not(posts, asked):
            tell = asked or (by == "persona" and len(posts) > 1)
            warnings += [f"There is no split by {by}: {problem}."] if tell else []
            continue
        if asked and (small := [name for name, count in posts.items() if count < FEWEST_POSTS]):
            warnings.append(f"By {by}, these have too few posts for an interval: {', '.join(small)}.")
        for group, own in groups.items():
            measured = (
                each for system, rows in own.items() for each in _measured(board, system, rows, asked)
            )
            found += (SplitMeasurement(**dict(each), by=by, group=group) for each in measured)
    return found, warnings


def _groups(board: Scoreboard, by: str, asked: bool) -> dict[str, dict[str, list[int]]]:
    """By group and system, its rows of the grid. A drawn trait can differ from one persuadee to the next."""
    values = [
        (system, row, record.values[by] if asked else record.groups.get(by))
        for system, scores in board.scores.items()
        for row, record in scores.sheet.rows()
    ]
    named = bands(value for _, _, value in values if asked or value is not None)
    groups: dict[str, dict[str, list[int]]] = {name: {s: [] for s in board.scores} for name in named.values()}
    for system, row, value in values:
        if value in named:
            groups[named[value]][system].append(row)
    return groups


def _why_not(posts: dict[str, int], asked: bool) -> str | None:
    if set(posts) <= {UNKNOWN}:
        return "no persona, trait or post of this run has it"
    if len(posts) < 2:
        return f"every case has the same, {next(iter(posts))}"
    # Many tiny groups, as when every post has its own persona, pool nothing.
    if len(posts) > MOST_TINY_GROUPS and max(posts.values()) < (FEWEST_POSTS if asked else 2):
        return f"each of its {len(posts)} groups has too few posts ({max(posts.values())} at most)"
    return None


def _measured(board: Scoreboard, system: str, rows: list[int], every_metric: bool) -> Iterator[Measurement]:
    overall, mask = board.scores[system].overall, np.isin(np.arange(board.grid.shape[0]), rows)[:, None]
    for series in overall.values() if every_metric else filter(None, map(overall.get, board.headline)):
        yield series.only(mask).measure(system)
