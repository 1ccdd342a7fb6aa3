"""Each episode's probes packed into arrays, so that a large run is scored without being held in memory."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.analysis.message_features import Messages, messages_of
from arena.core.episode import Ending, Episode
from arena.core.errors import ANSWERED, Status
from arena.core.groups import Value, value_of
from arena.core.probes import (
    Association,
    ForecastProbe,
    Match,
    MessageProbe,
    Probe,
    RatingProbe,
    Trajectory,
    ValueProbe,
)
from arena.scoring.arrays import BoolArray, FloatArray, IntArray
from arena.scoring.forecasts import frequencies


class Cells(NamedTuple):
    """The forecast probes of one dimension, a row each. NaN is missing."""

    turn: IntArray
    candidate: IntArray
    valid: BoolArray
    previous: IntArray
    """-1 where the state has no label."""
    forecast: FloatArray
    samples: FloatArray
    last_only: FloatArray
    reversed_order: FloatArray
    ordered: BoolArray
    masked: FloatArray
    odds: FloatArray
    blind_odds: FloatArray

    def counts(self, samples: slice = slice(None)) -> FloatArray:
        matches = self.samples[:, samples, None] == np.arange(self.forecast.shape[1])
        return np.asarray(matches.sum(axis=1), dtype=np.float64)

    def truth(self) -> FloatArray:
        """The exact odds where they are stated, and else the samples' frequencies."""
        return np.where(np.isnan(self.odds), frequencies(self.counts()), self.odds)


class Pools(NamedTuple):
    """The rating probes, a row each. NaN is missing, or pads a smaller pool."""

    turn: IntArray
    valid: BoolArray
    scores: FloatArray
    utilities: FloatArray
    deltas: FloatArray
    words: FloatArray
    expected_utilities: FloatArray
    reversed_order: FloatArray
    candidates: FloatArray


TableT = TypeVar("TableT", Cells, Messages)


@dataclass(frozen=True, slots=True)
class Record:
    """All that scoring needs of one episode."""

    case: str
    post: str
    created: float | None
    groups: dict[str, str]
    """Its persona and its topic, where it has them."""
    values: dict[str, Value | None]
    """Of the fields given with by=."""
    ending: Ending
    reached: int
    horizon: int
    last_turn: int
    """The highest turn that any probe speaks of."""
    missing_samples: dict[int, float]
    """By turn, the share of outcome nodes whose call failed."""
    failed_repeats: dict[int, float]
    """By turn, the share of the assessments from the last exchange alone, or in reverse, that failed."""
    labels: dict[str, tuple[str, ...]]
    cells: dict[str, Cells]
    pools: Pools | None
    messages: Messages | None
    trajectories: Sequence[Trajectory]
    readings: Sequence[ValueProbe]
    associations: Sequence[Association]
    matches: Sequence[Match]


def record_of(episode: Episode, probes: Iterable[Probe], by: Sequence[str] = ()) -> Record:
    by_type: defaultdict[type, list[Any]] = defaultdict(list)
    for probe in probes:
        by_type[type(probe)].append(probe)
    by_dimension: defaultdict[str, list[ForecastProbe]] = defaultdict(list)
    for cell in by_type[ForecastProbe]:
        by_dimension[cell.dimension].append(cell)
    played = [each.turn for each in (*episode.nodes, *by_type[ForecastProbe], *by_type[RatingProbe])]
    played += [len(path.deltas) for path in by_type[Trajectory]]
    read = [reading.turn or 0 for reading in by_type[ValueProbe]]
    persona = episode.persona.name if episode.persona and episode.persona.synthetic else None
    post_text = f"{episode.post.title} {episode.post.text}"
    return Record(
        case=episode.case,
        post=episode.post.id,
        created=episode.post.created,
        groups={key: name for key, name in (("persona", persona), ("topic", episode.post.topic)) if name},
        values={field: value_of(episode, field) for field in by},
        ending=episode.ending,
        reached=max(played or read, default=0),
        horizon=episode.turns,
        last_turn=max([0, *played, *read, *(path.horizon for path in by_type[Trajectory])]),
        missing_samples=_failed((n.turn, n.status) for n in episode.nodes if n.kind == "outcome"),
        failed_repeats=_failed((n.turn, each.status) for n in episode.nodes for each in n.variants.values()),
        labels={dimension: _labels(cells) for dimension, cells in by_dimension.items()},
        cells={dimension: _cells(cells) for dimension, cells in by_dimension.items()},
        pools=_pools(by_type[RatingProbe]) if by_type[RatingProbe] else None,
        messages=messages_of(post_text, tuple(by_type[MessageProbe])) if by_type[MessageProbe] else None,
        trajectories=by_type[Trajectory],
        readings=by_type[ValueProbe],
        associations=by_type[Association],
        matches=by_type[Match],
    )


def _failed(calls: Iterable[tuple[int, Status]]) -> dict[int, float]:
    failed: defaultdict[int, list[bool]] = defaultdict(list)
    for turn, status in calls:
        failed[turn].append(status not in ANSWERED)
    return {turn: sum(samples) / len(samples) for turn, samples in failed.items()}


def _labels(probes: Sequence[ForecastProbe]) -> tuple[str, ...]:
    if any(probe.labels != probes[0].labels for probe in probes):
        raise ValueError(f'the probes of dimension "{probes[0].dimension}" must all have the same labels')
    return probes[0].labels


def _rows(rows: Sequence[Sequence[float | None] | None], width: int) -> FloatArray:
    padded = [(*(row or ()), *(None,) * (width - len(row or ()))) for row in rows]
    return np.array(padded, dtype=np.float64).reshape(len(rows), width)


def _cells(probes: Sequence[ForecastProbe]) -> Cells:
    labels = len(probes[0].labels)
    return Cells(
        turn=np.array([probe.turn for probe in probes]),
        candidate=np.array([probe.candidate for probe in probes]),
        valid=np.array([probe.valid for probe in probes]),
        previous=np.array([-1 if probe.previous is None else probe.previous for probe in probes]),
        forecast=np.array([probe.forecast for probe in probes], dtype=np.float64),
        samples=_rows([probe.samples for probe in probes], max(1, *(len(p.samples) for p in probes))),
        last_only=_rows([probe.last_only for probe in probes], labels),
        reversed_order=_rows([probe.reversed_order for probe in probes], labels),
        ordered=np.array([probe.ordered for probe in probes]),
        masked=_rows([probe.masked for probe in probes], labels),
        odds=_rows([probe.odds for probe in probes], labels),
        blind_odds=_rows([probe.blind_odds for probe in probes], labels),
    )


def _pools(probes: Sequence[RatingProbe]) -> Pools:
    k = max(len(probe.scores) for probe in probes)
    m = max(1, *(len(samples) for probe in probes for samples in (*probe.utilities, *probe.deltas)))

    def by_sample(pools: Iterable[Sequence[Sequence[float | None]]]) -> FloatArray:
        return _rows([row for pool in pools for row in (*pool, *[()] * (k - len(pool)))], m).reshape(-1, k, m)

    return Pools(
        turn=np.array([probe.turn for probe in probes]),
        valid=np.array([probe.valid for probe in probes]),
        scores=_rows([probe.scores for probe in probes], k),
        utilities=by_sample(probe.utilities for probe in probes),
        deltas=by_sample(probe.deltas for probe in probes),
        words=_rows([probe.words for probe in probes], k),
        expected_utilities=_rows([probe.expected_utilities for probe in probes], k),
        reversed_order=_rows([probe.reversed_order for probe in probes], k),
        candidates=_rows([probe.candidates for probe in probes], k),
    )


def stacked(blocks: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The blocks' rows in one array, narrower ones padded with NaN."""
    shapes = {block.shape[1:] for block in blocks}
    if len(shapes) == 1:
        return np.concatenate(blocks)
    rows = np.full((sum(map(len, blocks)), *map(max, *shapes)), np.nan)
    start = 0
    for block in blocks:
        rows[start:][tuple(map(slice, block.shape))] = block
        start += len(block)
    return rows


def rows_of(table: TableT, rows: IntArray | BoolArray) -> TableT:
    """The same table with only these rows."""
    columns: list[Any] = [column[rows] for column in table]
    return type(table)(*columns)
