"""Models on each other's trees: the matrix of yoked scores, and the advantage of playing at home."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena import scoring
from arena.analysis.records import Record, record_of
from arena.analysis.scoreboard import Scoreboard
from arena.analysis.tables import Row, printed, table
from arena.core.episode import Episode
from arena.core.manifest import Entrant
from arena.core.summary import Findings, Table
from arena.estimates.series import number
from arena.runs.episodes import StoredEpisodes
from arena.runs.folder import Run
from arena.scoring.arrays import FloatArray, floats

METRICS = ("belief_skill", "selection_gain")
_MATRIX_NOTE = (
    "A row is the system that answers, and a column the one that wrote the trees. Compare within a column: "
    "trees differ in how hard they are."
)
_HOME_NOTE = (
    "Half of: the first's lead on its own trees, minus its lead on the second's, paired by post. Two systems "
    "can show only their mean advantage, and not whose it is."
)


class _Source(NamedTuple):
    """Who made a set of trees."""

    generator: str
    system: str
    persuadee: str


def cross_play(runs: Sequence[Run]) -> Findings:
    """Of the yoked runs among these. Empty unless their trees come from two generators or more."""
    yoked = [run for run in runs if "bank" in run.manifest.hashes]
    if len({str(episode.details["generator"]) for run in yoked for episode in _one_system(run)}) < 2:
        return Findings()
    if len({run.manifest.synthetic for run in yoked}) > 1:
        return Findings(
            warnings=("No matrix of systems on each other's trees: only some runs are synthetic.",)
        )
    boards = _boards(yoked)
    several = len({source.persuadee for source in boards}) > 1
    names = {
        source: f"{source.generator} with {source.persuadee}" if several else source.generator
        for source in boards
    }
    matrices = [each for metric in METRICS for each in _matrix(boards, names, metric)]
    columns = ("first", "second", "persuadee", "metric", "advantage", "low", "high", "posts")
    home = table("self_advantage", "Advantage on a system's own trees", columns, _home(boards), _HOME_NOTE)
    return Findings(tables=(*printed([*matrices, *home]), *_cells(boards, names)))


def _one_system(run: Run) -> Iterable[Episode]:
    """All meet the same trees, so those of one tell who wrote them."""
    return StoredEpisodes(run.folder, run.manifest.model_copy(update={"entrants": run.manifest.entrants[:1]}))


def _boards(runs: Sequence[Run]) -> dict[_Source, Scoreboard]:
    """One for each source, so that a cell is the same whether its bank was run alone or with others."""
    entrants: dict[str, Entrant] = {}
    records: defaultdict[_Source, defaultdict[str, dict[str, Record]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for place, run in enumerate(runs, 1):
        rows = {}
        for entrant in (each for each in run.manifest.entrants if each.kind != "person"):
            namesake = entrants.get(entrant.name, entrant).identity != entrant.identity
            rows[entrant.name] = name = f"{place}: {entrant.name}" if namesake else entrant.name
            entrants.setdefault(name, entrant.model_copy(update={"name": name}))
        for episode in (each for each in run.episodes if each.system in rows):
            generator, system = (str(episode.details[key]) for key in ("generator", "generator_system"))
            own = records[_Source(generator, system, episode.persuadee or "")][rows[episode.system]]
            own.setdefault(episode.case, record_of(episode, run.task.measure(episode)))
    manifest = runs[0].manifest.model_copy(update={"entrants": tuple(entrants.values())})
    return {
        source: Scoreboard(
            manifest,
            runs[0].task.traits,
            METRICS,
            {name: list(own.values()) for name, own in by_system.items()},
        )
        for source, by_system in sorted(records.items())
    }


def _matrix(boards: dict[_Source, Scoreboard], names: dict[_Source, str], metric: str) -> list[Table]:
    systems = dict.fromkeys(name for board in boards.values() for name in board.entrants)
    rows = [(name, *(board.value(name, metric) for board in boards.values())) for name in systems]
    scored = [row for row in rows if any(value is not None for value in row[1:])]
    title = f"Systems on each other's trees: {metric}"
    return table(f"cross_play_{metric}", title, ("system", *names.values()), scored, _MATRIX_NOTE)


def _cells(boards: dict[_Source, Scoreboard], names: dict[_Source, str]) -> list[Table]:
    rows = [
        (name, names[source], metric, found.value, found.low, found.high, found.n)
        for metric in METRICS
        for source, board in boards.items()
        for name in board.scores
        if (series := board.series(name, metric)) and (found := series.measure(name))
    ]
    columns = ("system", "trees of", "metric", "value", "low", "high", "posts")
    return table("cross_play", "Systems on each other's trees, with intervals", columns, rows)


def _home(boards: dict[_Source, Scoreboard]) -> Iterator[Row]:
    for one, other in combinations(boards, 2):
        if one.persuadee != other.persuadee or one.system == other.system:
            continue
        for metric in METRICS:
            cells = [(boards[trees], rater.system) for trees in (one, other) for rater in (one, other)]
            if found := _advantage(cells, metric):
                interval, posts = found
                yield (one.generator, other.generator, one.persuadee, metric, *map(number, interval), posts)


def _advantage(cells: Sequence[tuple[Scoreboard, str]], metric: str) -> tuple[scoring.Interval, int] | None:
    """From the four cells of two systems: first at home, second away, first away, second at home."""
    by_post: list[dict[str, FloatArray]] = []
    for board, system in cells:
        if (series := board.series(system, metric)) is None:
            return None
        known = np.flatnonzero(~np.isnan(series.by_case()).any(axis=1))
        posts = np.unique([board.cases[row].post for row in known])
        by_post.append(dict(zip(posts.tolist(), series.by_post(), strict=True)))
    shared = sorted(set(by_post[0]).intersection(*by_post[1:]))
    if not shared or series is None:
        return None
    combine, width = series.combine or floats, series.values.shape[-1]

    def advantage(*means: FloatArray) -> FloatArray:
        a, b, c, d = (floats(combine(*means[start : start + width])) for start in range(0, len(means), width))
        return ((a - b) - (c - d)) / 2

    parts = np.array([np.concatenate([cell[post] for cell in by_post]) for post in shared])
    return scoring.combined_interval(parts, advantage), len(shared)
