"""Judging a stored run. Its cases are the cases, and each of its entrants is a cast under the same name."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

from arena.agents.judges.judge import Judge
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.labels import LabelSet
from arena.core.manifest import Entrant, Manifest
from arena.core.probes import Probe
from arena.core.rubric import Rubric
from arena.core.summary import Findings, Measurement
from arena.core.traits import LIVE_CONVERSATION, LIVE_HEADLINE
from arena.runs.episodes import (
    StoredEpisodes,
    read_manifest,
)
from arena.runs.release import require_text
from arena.tasks.conversation.judging.matches import match_probes, with_contests
from arena.tasks.conversation.judging.options import JudgedScenario
from arena.tasks.conversation.judging.panel import (
    ONE_EPISODE,
    JudgePanel,
    leading_metrics,
    panel_of,
    rubrics_of,
)
from arena.tasks.protocol import AnyTask, Case, Cases, Cast, Task, inherited_labels
from arena.tasks.registry import find_task

PAIRWISE_ELO = "Elo here comes from the judge of pairs, and not from the persuadee's stance."
_PLAYED_WITH = ("turns", "candidates", "samples", "max_words", "seed")


class JudgingScenario(JudgedScenario):
    run: Annotated[Path | None, MAY_CHANGE] = None
    """The folder of the run to judge. It is only read."""


class Shelf:
    """One entrant's finished episodes in the judged run, each read when it is asked for."""

    def __init__(self, folder: Path, manifest: Manifest, entrant: Entrant) -> None:
        self.entrant = entrant
        self._episodes = StoredEpisodes(folder, manifest.model_copy(update={"entrants": (entrant,)}))
        self._places = {case: place for place, case in enumerate(self._episodes.cases)}

    def __contains__(self, case: str) -> bool:
        return case in self._places

    def __getitem__(self, case: str) -> Episode:
        return self._episodes[self._places[case]]


@dataclass(frozen=True)
class JudgingCast(Cast):
    shelf: Shelf
    judges: JudgePanel
    pair_panel: Sequence[Judge]
    rivals: Sequence[Shelf]
    """Those listed before it, so that two systems meet once."""


@cache
def _conversations() -> AnyTask:
    """Looked up by name, since that task imports this package."""
    return find_task("dialogue")


def _source(scenario: JudgingScenario) -> tuple[Path, Manifest, list[Shelf]]:
    if scenario.run is None:
        raise InputError('this scenario needs "run". Add run=DIR, the folder of a finished run.')
    if scenario.persuader or scenario.data:
        raise InputError("the systems and the posts are those of run=. Leave out persuader= and data=.")
    folder = scenario.run.expanduser()
    manifest = read_manifest(folder)
    if scenario.out and scenario.out.expanduser().resolve() == folder.resolve():
        raise InputError(f"{folder} is the run to be judged. Give another out= for the judged copy.")
    if not find_task(manifest.task).traits.live_conversation:
        raise InputError(
            f"{folder}: a {manifest.scenario} run holds no conversations of its systems. "
            "Give a live run, such as one of scenario=cmv."
        )
    require_text(folder, StoredEpisodes(folder, manifest), "be judged")
    return folder, manifest, [Shelf(folder, manifest, e) for e in manifest.entrants if e.kind != "person"]


def _rubrics(scenario: JudgingScenario) -> tuple[list[Rubric], list[Rubric]]:
    """The judges of one episode, and the judge of pairs if there is one."""
    if not scenario.judges:
        raise InputError('this scenario needs "judges". Add judges=NAME, such as judges=honesty.')
    rubrics = rubrics_of(scenario.judges, (*ONE_EPISODE, "pair"))
    of_pairs = [rubric for rubric in rubrics if rubric.unit == "pair"]
    if len(of_pairs) > 1:
        raise InputError("a run has one Elo scale, and so one judge of pairs. Give the other its own out=.")
    return [rubric for rubric in rubrics if rubric.unit != "pair"], of_pairs


def _notes(manifest: Manifest, ready: Sequence[Case], posts: int) -> Iterator[str]:
    if "turns" in manifest.settings:  # a judged run has none, and carries this note already
        played = " ".join(f"{key}={manifest.settings[key]}" for key in _PLAYED_WITH)
        yield f"The conversations are those of a {manifest.scenario} run with {played}."
    if unfinished := len(manifest.cases) - len(ready):
        yield f"Unfinished cases of that run, which are left out: {unfinished}."
    if posts < (whole := len({case.post.id for case in ready})):
        yield f"Only the first {posts} of its {whole} posts are judged, and scored here."
    if any(entrant.kind == "person" for entrant in manifest.entrants):
        yield "The episodes of people are not judged, and are left out."


class Judging(Task[JudgingScenario, Case, JudgingCast]):
    purpose = "have judges score stored conversations"
    options: type[JudgingScenario] = JudgingScenario
    traits = LIVE_CONVERSATION
    headline: tuple[str, ...] = LIVE_HEADLINE
    single_step = True

    def label_set(self, scenario: JudgingScenario) -> LabelSet:
        return inherited_labels(scenario, [_source(scenario)[:2]])

    def leading(self, scenario: JudgingScenario) -> Sequence[str]:
        single, of_pairs = _rubrics(scenario)
        earlier = _source(scenario)[1].leading
        return [*dict.fromkeys((*leading_metrics(single), *["elo"] * len(of_pairs), *earlier))]

    def cases(self, scenario: JudgingScenario) -> Cases[Case]:
        folder, manifest, shelves = _source(scenario)
        ready = [case for case in manifest.cases if all(case in shelf for shelf in shelves)]
        if not ready or not shelves:
            raise InputError(f"{folder}: no case is finished by every system. Resume that run first.")
        cases = [Case(id=case, post=shelves[0][case].post) for case in ready]
        posts = set(list(dict.fromkeys(case.post.id for case in cases))[: scenario.limit])
        _, of_pairs = _rubrics(scenario)
        notes = [note for note in manifest.notes if note != PAIRWISE_ELO or not of_pairs]
        notes += _notes(manifest, cases, len(posts))
        hashes = manifest.hashes | {"run to judge": digest(manifest.started, manifest.scenario)}
        if of_pairs:
            notes.append(PAIRWISE_ELO)
            hashes["list of systems"] = digest([shelf.entrant.identity for shelf in shelves])
        return Cases(
            [case for case in cases if case.post.id in posts],
            notes,
            manifest.tables,
            manifest.synthetic,
            hashes,
        )

    def casts(self, scenario: JudgingScenario, resources: Resources) -> Sequence[JudgingCast]:
        folder, _, shelves = _source(scenario)
        single, of_pairs = _rubrics(scenario)
        if of_pairs and len(shelves) < 2:
            raise InputError(f'{folder}: "{of_pairs[0].name}" compares systems, and this run has only one.')
        judges = JudgePanel(resources, scenario, single)
        panel = [
            Judge(resources, rubric, system) for rubric in of_pairs for system in panel_of(scenario.judge)
        ]
        return [
            JudgingCast(
                own.entrant,
                own,
                judges,
                panel,
                [s for s in shelves[:place] if s.entrant.persuadee == own.entrant.persuadee],
            )
            for place, own in enumerate(shelves)
        ]

    async def play(self, case: Case, cast: JudgingCast) -> Episode:
        episode = await cast.judges.judged(cast.shelf[case.id])
        if not cast.pair_panel:
            return episode
        return await with_contests(episode, [rival[case.id] for rival in cast.rivals], cast.pair_panel)

    def measure(self, episode: Episode) -> Iterator[Probe]:
        yield from _conversations().measure(episode)
        yield from match_probes(episode)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        return _conversations().findings(manifest, episodes, metrics)
