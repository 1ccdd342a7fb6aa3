"""Scoring each episode as it finishes, while calls are in flight, so that little is left for the end."""

import asyncio
import hashlib
import io
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, TypeVar

from arena.analysis.episode_scores import EpisodeScorer, ScoredEpisode
from arena.core.episode import Episode
from arena.core.labels import using
from arena.core.spec import names_python_object
from arena.reporting.explorer import MOST_EPISODES, ShelvedEpisode, shelved
from arena.runs.folder import Run

PAUSE_SECONDS = 0.01

T = TypeVar("T")
Part = Literal["scored", "shelved"]


class EarlyScores:
    """They wait in a temporary file, under the hash of the stored episode. One that is missing is redone."""

    def __init__(self, run: Run) -> None:
        manifest = run.manifest
        self._label_set, self._traits = manifest.label_set, run.task.traits
        # A user's code may be slow, and would hold up the calls.
        self._is_users = bool(manifest.own_metrics) or names_python_object(manifest.task)
        self._score = EpisodeScorer(run)
        self._waiting: deque[Path] = deque()
        self._in_report = set(list(manifest.cases)[: 1 + MOST_EPISODES // max(len(manifest.entrants), 1)])
        self._places: dict[tuple[Part, bytes], int] = {}
        self._file: IO[bytes] | None = None

    def add(self, path: Path) -> None:
        """Episodes tend to finish together. They are scored one by one, and answers are read between."""
        if not self._is_users:
            if not self._waiting:
                asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._take_a_turn)
            self._waiting.append(path)

    def _take_a_turn(self) -> None:
        self._score_next()
        if self._waiting:
            asyncio.get_running_loop().call_later(PAUSE_SECONDS, self._take_a_turn)

    def _score_next(self) -> None:
        path = self._waiting.popleft()
        # A fault must not stop a paid run. It comes up again, and is shown, when the episode is redone.
        with suppress(Exception):
            with using(self._label_set):
                episode = Episode.model_validate_json(stored := path.read_bytes())
            self._keep("scored", key := _hash(stored), self._score(episode))
            if episode.case in self._in_report:
                self._keep("shelved", key, shelved(episode, self._traits, stored.decode()))

    def scored(self, run: Run) -> Iterator[ScoredEpisode]:
        while self._waiting:
            self._score_next()
        return self._each(run, "scored", self._score)

    def shelved(self, run: Run) -> Iterator[ShelvedEpisode]:
        return self._each(run, "shelved", lambda episode: shelved(episode, run.task.traits))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _keep(self, part: Part, key: bytes, found: object) -> None:
        self._file = self._file or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        place, content = self._file.seek(0, io.SEEK_END), pickle.dumps(found, pickle.HIGHEST_PROTOCOL)
        if self._file.write(content) == len(content):
            self._places[part, key] = place

    def _each(self, run: Run, part: Part, redo: Callable[[Episode], T]) -> Iterator[T]:
        for index, path in enumerate(run.episodes.files()):
            if self._file and (place := self._place(part, path)) is not None:
                self._file.seek(place)
                yield pickle.load(self._file)
            else:
                yield redo(run.episodes[index])

    def _place(self, part: Part, path: Path) -> int | None:
        return self._places.get((part, _hash(path.read_bytes())))


def _hash(stored: bytes) -> bytes:
    return hashlib.sha256(stored).digest()
