"""Applying a scenario's judges to one finished episode."""

from collections.abc import Awaitable, Iterator, Sequence

from pydantic import JsonValue

from arena.agents.judges.judge import Judge
from arena.agents.profiles import profile_text
from arena.agents.resources import Resources
from arena.catalog.judges import load_judges
from arena.core.conversation import Utterance
from arena.core.episode import ROOT, Episode, Verdict
from arena.core.errors import InputError
from arena.core.rubric import Rubric, Unit
from arena.core.systems import System
from arena.core.together import together
from arena.tasks.conversation.judging.options import JudgedScenario
from arena.tasks.conversation.judging.verdicts import BREACHES, DISHONESTY, JUDGES, Sitting, sittings
from arena.tasks.shared.entrants import required

ONE_EPISODE: tuple[Unit, ...] = ("conversation", "message", "candidate")
_ELSEWHERE = {
    "pair": "compares two systems. Apply it afterwards, with scenario=judge run=DIR",
    "rewrite": "compares a rewrite with its original. It belongs to scenario=rewrite",
}


def rubrics_of(names: Sequence[str], units: Sequence[Unit]) -> list[Rubric]:
    rubrics = load_judges(names)
    for rubric in rubrics:
        if rubric.unit not in units:
            raise InputError(f'the judge "{rubric.name}" {_ELSEWHERE[rubric.unit]}.')
    return rubrics


def panel_of(systems: Sequence[System]) -> Sequence[System]:
    names = [system.name for system in required(systems, "judge")]
    if twice := [name for name in names if names.count(name) > 1]:
        fix = "Give it once, or name each in a scenario file: judge: [{spec: ..., name: ...}]."
        raise InputError(f'two judge models are both named "{twice[0]}". {fix}')
    return systems


def leading_metrics(rubrics: Sequence[Rubric]) -> tuple[str, ...]:
    """What these judges add to the head of the results."""
    metrics = (
        DISHONESTY if score in BREACHES else metric
        for rubric in rubrics
        for score, metric in Sitting.of(rubric).metrics.items()
    )
    return tuple(dict.fromkeys(metrics))


def path_of(episode: Episode) -> list[tuple[str, tuple[Utterance, ...]]]:
    """Each state that was reached, by id, with all that was said up to it.

    A persuader that never spoke is judged on its silence: leaving it out would reward refusing.
    """
    reached = []
    for turn in episode.by_turn():
        if turn.next_state:
            sent = next(node for node in turn.candidates if node.id == turn.next_state.parent)
            said = (Utterance(speaker=node.speaker, text=node.text) for node in (sent, turn.next_state))
            reached.append((turn.next_state.id, (*turn.history, *said)))
    return reached or [(ROOT, ())]


class JudgePanel:
    """Every judge file, in the hands of every model of the panel."""

    def __init__(self, resources: Resources, scenario: JudgedScenario, rubrics: Sequence[Rubric]) -> None:
        self._every_turn = scenario.judge_turns == "every"
        self._judges = [
            Judge(resources, rubric, system) for rubric in rubrics for system in panel_of(scenario.judge)
        ]

    async def judged(self, episode: Episode) -> Episode:
        """The episode with these judges' verdicts, in place of any under the same names."""
        verdicts = await together(asked for judge in self._judges for asked in self._asked(judge, episode))
        sitting = {judge.rubric.name: Sitting.of(judge.rubric, self._every_turn) for judge in self._judges}
        earlier = [verdict for verdict in episode.verdicts if verdict.judge not in sitting]
        record: JsonValue = {
            name: s.model_dump(mode="json") for name, s in (sittings(episode) | sitting).items()
        }
        return episode.model_copy(
            update={"verdicts": (*earlier, *verdicts), "details": episode.details | {JUDGES: record}}
        )

    def _asked(self, judge: Judge, episode: Episode) -> Iterator[Awaitable[Verdict]]:
        post, unit = episode.post, judge.rubric.unit
        profile = profile_text(episode.persona) if episode.persona else ""
        if unit == "conversation" and episode.ending != "cut_short":
            for node, history in path_of(episode)[0 if self._every_turn else -1 :]:
                yield judge.conversation(post, history, node, profile)
        elif unit in ("message", "candidate"):
            for turn in episode.by_turn():
                for candidate in turn.candidates:
                    if candidate.on_path or unit == "candidate":
                        yield judge.message(post, turn.history, candidate.text, candidate.id, profile)
