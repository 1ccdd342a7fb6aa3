"""The persuader and the persuadee: the two roles in which a person talks with an agent."""

from pathlib import Path

from pydantic import JsonValue

from arena.agents.persuadees.seeding import claim_of
from arena.agents.registry import build_persuadee, build_persuader
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Entrant, Manifest, persuadee_key
from arena.core.persona import Persona
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.spec import Kind
from arena.core.systems import System
from arena.core.threads import Post
from arena.human.study.options import StudyOptions
from arena.human.study.people import (
    PersonPersuadee,
    PersonPersuader,
    stance_of,
    strength_question,
)
from arena.human.study.replaying import Conversing
from arena.human.study.role import Progress, one_episode_a_case, without_people, wording
from arena.human.study.steps import Answers, Card, Passage, Pick, Step, Writing
from arena.human.study.store import Participant, settings_at_start
from arena.runs.folder import Run
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast

_VERSION = "grounded_version"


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


class Persuading(Conversing):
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


class BeingPersuaded(Conversing):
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
