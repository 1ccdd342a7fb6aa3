"""A live episode with a person on one side.

At each turn the episode is played again from its start. The person's answers come from the store and the
models' from the call log, so a conversation needs no state of its own and survives a restart.
"""

from pathlib import Path
from typing import Any

from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.errors import Pending, RunStopped
from arena.core.manifest import Manifest
from arena.human.study.calling import Allowance, CappedModel, Spent, charged_to, follow_models
from arena.human.study.endings import FAILURE, ending_step, failure_step, tries_again
from arena.human.study.options import StudyOptions
from arena.human.study.people import (
    Diverged,
    Waiting,
)
from arena.human.study.role import Progress, Role, wording
from arena.human.study.steps import Answers
from arena.human.study.store import Participant
from arena.llm.registry import ModelRegistry
from arena.runs.folder import Run
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.play import Conversation

_AS_FIRST_ASKED: dict[str, Any] = {"request_version": 1, "temperature": {}}
_FROM_THE_BANK = ("seed", "turns", "candidates", "max_words", "reasoning_tokens")


class Conversing(Role):
    items = 1

    def __init__(self, source: Run, options: StudyOptions, **settings: Any) -> None:
        self.source, self._folder = source, options.out
        inherited = {key: value for key, value in source.manifest.settings.items() if key in _FROM_THE_BANK}
        inherited |= {key: source.manifest.settings.get(key, was) for key, was in _AS_FIRST_ASKED.items()}
        spending = {"max_usd": options.max_usd, "concurrency": options.concurrency}
        self.scenario = DialogueScenario.model_validate(inherited | spending | settings | {"forks": False})
        self._allowances: dict[int, Allowance] = {}
        self._connect()

    def _connect(self) -> None:
        board = self._board = ModelRegistry(self.scenario, self._folder)
        self.resources = Resources(
            lambda system, role: CappedModel(board.model(system, role)), {}, options=self.scenario
        )
        self._build_agent()

    def _build_agent(self) -> None:
        raise NotImplementedError

    def fresh_manifest(self) -> Manifest:
        """With none of the bank's systems, and so nothing that the bank says of them."""
        bank = self.source.manifest
        return Manifest(
            scenario=bank.scenario,
            task="dialogue",
            track="live",
            label_set=bank.label_set,
            settings=self.scenario.model_dump(mode="json"),
            entrants=(),
            cases={},
            hashes={"labels": bank.hashes["labels"], **self.resources.hashes},
            versions=bank.versions,
            notes=wording()[self.name]["notes"],
            started=bank.started,
        )

    def install(self, folder: Path) -> None:
        super().install(folder)
        follow_models(folder, self._board, self.scenario.reasoning_tokens)

    def dismiss(self, who: Participant) -> None:
        if allowance := self._allowances.get(who.number):
            allowance.most = 0

    async def converse(
        self,
        who: Participant,
        item: str,
        answers: Answers,
        calls_left: int,
        case: DialogueCase,
        cast: DialogueCast,
    ) -> Progress:
        """The conversation so far. Where the model gave nothing, the participant chose how to go on."""
        allowance = self._allowances[who.number] = Allowance(who.number, calls_left)
        while (progress := await self._replay(case, cast, allowance)).outage and not progress.retry:
            turn = sum(node.kind == "state" for node in progress.episode.nodes) if progress.episode else 1
            if (key := f"{FAILURE}{allowance.retries[turn] + 1} in {item}/{turn}") not in answers:
                return progress._replace(step=failure_step(key))
            if not tries_again(answers[key]):
                return Progress(None, progress.episode, progress.calls, cut_short=True)
            allowance.retries[turn] += 1
        if progress.step or progress.retry or (key := f"{item}/end") in answers:
            return progress
        return progress._replace(step=ending_step(key, self.name, progress.episode))

    async def _replay(self, case: DialogueCase, cast: DialogueCast, allowance: Allowance) -> Progress:
        conversation = Conversation(case, cast)
        board = self._board
        try:
            with charged_to(allowance), step(self.scenario.seed, case.id):
                episode = await conversation.play()
        except Waiting as open_turn:
            return Progress(open_turn.step, conversation.so_far("unfinished"), allowance.used)
        except Spent:
            fault = "A participant reached calls_each, which ended the conversation."
            return Progress(None, conversation.so_far("budget"), allowance.used, fault, cut_short=True)
        except Diverged:
            fault = f"{cast.entrant.name}: an agent is not reproducible, which ended the conversation."
            return Progress(None, None, allowance.used, fault, cut_short=True)
        except (Pending, RunStopped) as failure:
            if isinstance(failure, RunStopped) and board is self._board:
                self._connect()  # a stopped registry stays stopped, and a study outlasts an outage
                await board.aclose()
            so_far = conversation.so_far("unfinished")
            return Progress(None, so_far, allowance.used, str(failure), retry=True, outage=True)
        if episode.ending not in ("no_candidate", "cut_short"):
            return Progress(None, episode, allowance.used)
        # A person who was sent nothing has not resisted anything, so the episode has no trajectory.
        cut = episode.model_copy(update={"ending": "cut_short"})
        fault = f"The model gave a participant no usable message (status: {episode.details.get('failure')})."
        return Progress(None, cut, allowance.used, fault, outage=True)

    async def aclose(self) -> None:
        await self._board.aclose()
