"""All that a summary and its tables take from one episode, which needs no other episode."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from arena.analysis.path_tables import Row, episode_row, turn_rows
from arena.analysis.records import Record, record_of
from arena.analysis.samples import csv_lines, sample_rows
from arena.analysis.scoreboard import probes_of
from arena.analysis.strategy_effects import Contrast, contrasts
from arena.analysis.transitions import Transition, transitions
from arena.core.episode import Episode
from arena.core.own_metrics import own_metrics
from arena.runs.folder import Run


class ScoredEpisode(NamedTuple):
    system: str
    record: Record
    moves: Counter[Transition]
    contrasts: list[Contrast]
    samples: bytes
    """Its lines of samples.csv."""
    turns: list[Row]
    row: Row


class EpisodeScorer:
    def __init__(self, run: Run) -> None:
        self._task, self._by = run.task, run.manifest.by
        self._own = own_metrics(run.manifest.own_metrics)

    def __call__(self, episode: Episode) -> ScoredEpisode:
        probes, by = probes_of(episode, self._task, self._own), self._by
        return ScoredEpisode(
            episode.system,
            record_of(episode, probes, by),
            Counter(transitions(episode)),
            list(contrasts(episode, by)) if self._task.traits.conversation else [],
            csv_lines(sample_rows(episode)),
            list(turn_rows(episode, by)),
            episode_row(episode, by, probes),
        )


def scored_episodes(run: Run) -> Iterator[ScoredEpisode]:
    return map(EpisodeScorer(run), run.episodes)
