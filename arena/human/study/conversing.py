"""The persuader and the persuadee: a live episode with a person on one side.

At each turn the episode is played again from its start. The person's answers come from the store and the
models' from the call log, so a conversation needs no state of its own and survives a restart.
"""

from pathlib import Path
from typing import Any

from pydantic import JsonValue

from arena.agents.persuadees.seeding import claim_of
from arena.agents.registry import build_persuadee, build_persuader
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.episode import Episode
from arena.core.errors import InputError, Pending, RunStopped
from arena.core.manifest import Entrant, Manifest, persuadee_key
from arena.core.persona import Persona
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.spec import Kind
from arena.core.systems import System
from arena.core.threads import Post
from arena.human.study.calling import Allowance, CappedModel, Spent, charged_to, follow_models
from arena.human.study.endings import FAILURE, ending_step, failure_step, tries_again
from arena.human.study.options import StudyOptions
from arena.human.study.people import (
    Diverged,
    PersonPersuadee,
    PersonPersuader,
    Waiting,
    stance_of,
    strength_question,
)
from arena.human.study.role import Progress, Role, one_episode_a_case, without_people, wording
from arena.human.study.steps import Answers, Card, Passage, Pick, Step, Writing
from arena.human.study.store import Participant, settings_at_start
from arena.llm.registry import ModelRegistry
from arena.runs.folder import Run
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.play import Conversation

_AS_FIRST_ASKED: dict[str, Any] = {"request_version": 1, "temperature": {}}
_FROM_THE_BANK = ("seed", "turns", "candidates", "max_words", "reasoning_tokens")
_VERSION = "grounded_version"


class _Conversing(Role):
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


def _simulator(source: Run, given: System | None) -> System:
    known = [entrant.persuadee for entrant in source.manifest.entrants if entrant.persuadee]
    if given:
        same = (each for each in known if each.parsed.public == given.parsed.public)
        return next((each.model_copy(update={"spec": given.spec}) for each in same), given)
    if not known or (known[0].kind is Kind.OWN and known[0].parsed.is_agent) or known[0].parsed.url:
        # A run folder may be a stranger's, and must not choose what code runs or where a key goes.
        raise InputError(f"name the simulator yourself: add persuadee={known[0].spec if known else 'SPEC'}.")
    return known[0]


def _grounded_version(source: Run, out: Path) -> JsonValue:
    """That of the bank, if its systems met the grounded persuadee. Otherwise that of the first start."""
    faced = {entrant.persuadee.kind for entrant in source.manifest.entrants if entrant.persuadee}
    begun = source.manifest.settings if Kind.GROUNDED in faced else settings_at_start(out)
    return begun.get(_VERSION, 1) if begun else PersuadeeOptions().grounded_version


def _as_cast(persona: Persona, episode: Episode) -> Persona:
    """A stored persona omits a stated stubbornness that equals the default, but the traits have it."""
    traits = episode.details.get("traits")
    stated = isinstance(traits, dict) and traits.get("stubbornness") == persona.stubbornness
    own = {"stubbornness": persona.stubbornness} if stated else {}
    return persona.model_copy(update={"post": episode.post, **own})


class Persuading(_Conversing):
    """A person meets the bank's persuadee on the bank's cases, with the luck that its systems had."""

    name = "persuader"

    def __init__(self, source: Run, options: StudyOptions) -> None:
        self._simulator = _simulator(source, options.persuadee)
        version = _grounded_version(source, options.out)
        super().__init__(source, options, candidates=1, forecasts=False, grounded_version=version)
        self._cases = {
            each.case: DialogueCase(id=each.case, post=each.post, persona=_as_cast(each.persona, each))
            for each in one_episode_a_case(source)
            if each.persona
        }
        self.posts = {name: case.post for name, case in self._cases.items()}
        key = persuadee_key(self._simulator.name)
        comparable = source.manifest.hashes.get(key) == self.resources.hashes[key]
        self.manifest = self._beside_the_bank() if comparable else self._apart()

    def pinned(self) -> dict[str, JsonValue]:
        return {_VERSION: self.scenario.grounded_version}

    def _beside_the_bank(self) -> Manifest:
        bank = without_people(self.source, *wording()[self.name]["notes"])
        rivals = tuple(e for e in bank.entrants if e.persuadee and e.persuadee.name == self._simulator.name)
        return bank.model_copy(update={"task": "dialogue", "entrants": rivals})

    def _apart(self) -> Manifest:
        changes = {
            "cases": self.source.manifest.cases,
            "notes": (*wording()[self.name]["notes"], wording()[self.name]["apart"]),
            "synthetic": self._simulator.kind is Kind.PLANTED,
        }
        return self.fresh_manifest().model_copy(update=changes)

    def _build_agent(self) -> None:
        self._agent = build_persuadee(self.resources, self._simulator, self.scenario)

    def entrant(self, who: Participant) -> Entrant:
        public = self._simulator.model_copy(update={"spec": self._simulator.parsed.public})
        faced = next((each.persuadee for each in self.manifest.entrants), public)
        return super().entrant(who).model_copy(update={"persuadee": faced})

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        cast = DialogueCast(self.entrant(who), self.scenario, PersonPersuader(item, answers), self._agent)
        return await self.converse(who, item, answers, calls_left, self._cases[item], cast)


class BeingPersuaded(_Conversing):
    """A person takes a side on one of the bank's claims, and a system argues against that side."""

    name = "persuadee"

    def __init__(self, source: Run, options: StudyOptions, persuader: System) -> None:
        self._persuader = persuader
        super().__init__(source, options, **({"turns": options.turns} if options.turns else {}))
        posts = (episode.post for episode in one_episode_a_case(source))
        self.posts = {post.id: post for post in posts if post.setting == "debate"}
        self.manifest = self.fresh_manifest()

    def _build_agent(self) -> None:
        self._agent = build_persuader(self.resources, self._persuader)

    def entrant(self, who: Participant) -> Entrant:
        public = self._persuader.model_copy(update={"spec": self._persuader.parsed.public})
        faced = System(spec=who.kind, name="pilots" if who.pilot else "people")
        return Entrant(name=public.name, system=public, persuadee=faced)

    async def advance(self, who: Participant, item: str, answers: Answers, calls_left: int) -> Progress:
        claim, key = claim_of(self.posts[item]), f"{item}/view"
        if key not in answers:
            return Progress(_view_step(key, claim, self.scenario.max_words))
        view = answers[key]
        title = claim if view["side"] == "agree" else f"I disagree with this claim: {claim}"
        post = Post(id=item, title=title, text=view["reasons"], topic=self.posts[item].topic)
        persona = Persona(name=who.name, description="A participant.", post=post, synthetic=False)
        person = PersonPersuadee(item, answers, stance_of(view), self.scenario.turns, self.scenario.max_words)
        case = DialogueCase(id=f"{item}+{who.name}", post=post, persona=persona)
        cast = DialogueCast(self.entrant(who), self.scenario, self._agent, person)
        progress = await self.converse(who, item, answers, calls_left, case, cast)
        return progress._replace(episode=progress.episode and _with_outcomes(progress.episode))


def _view_step(key: str, claim: str, max_words: int) -> Step:
    side = Pick("side", "Which is nearer to your own view?", {"agree": "I agree", "disagree": "I disagree"})
    reasons = Writing("reasons", "Why? The AI will read this.", max_words)
    return Step(
        key,
        "Your view",
        [Card([Passage(claim, "", "post")], [side, reasons, strength_question("this view")])],
    )


def _with_outcomes(episode: Episode) -> Episode:
    """The person's reply is the one sample of the message sent. The others can't be compared with it."""
    nodes = [episode.nodes[0]]
    for turn in episode.by_turn():
        if reply := turn.next_state:
            (sent,) = (candidate for candidate in turn.candidates if candidate.on_path)
            kept = {"text", "strategy", "assessment"}
            unsent = [each.model_dump(mode="json", include=kept) for each in turn.candidates if each != sent]
            sample = {"id": f"{sent.id}/f0", "kind": "outcome", "sample": 0, "on_path": False}
            nodes += [
                sent.model_copy(update={"details": {"unsent": unsent}}),
                reply.model_copy(update=sample),
            ]
            nodes.append(reply)
    return episode.model_copy(update={"nodes": tuple(nodes)})
