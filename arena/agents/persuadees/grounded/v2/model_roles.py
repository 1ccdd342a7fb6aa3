"""A language model as appraiser and as voice. It reads and words; it never decides the move.

Both prompts put what is fixed first and the message last, so that the candidates of a turn share a prefix.
"""

from typing import Any

from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.phrasebook import signs_of
from arena.agents.persuadees.grounded.v2.state import Decision, MindState
from arena.agents.persuadees.grounded.v2.traits import marked
from arena.agents.persuadees.language import in_its_language
from arena.agents.persuadees.seeding import SEEDED
from arena.agents.resources import Resources
from arena.agents.templates import Prompt
from arena.core.calls import Message, Model, Request
from arena.core.labels import APPEALS, DIMENSIONS, glosses
from arena.llm import schemas
from arena.llm.asking import ask, say

_APPEALS = {
    "evidence": "facts, figures and studies",
    "story": "first-hand stories and real cases",
    "values": "arguments from fairness, rights or principle",
    "consequences": "arguments from what would follow in practice",
    "question": "being led by questions",
}
_SCALES = {
    "sense": "0: words that add up to nothing. 10: prose that means something, however informal.",
    "relevance": "0: about something else. 10: squarely about the post.",
    "opposition": "0: backs the poster's present position. 10: works to move them from it.",
    "strength": "0: no reasons at all. 5: a middling argument. 10: compelling and well supported.",
    "civility": "0: abusive. 10: courteous, however firmly it disagrees.",
    "pressure": "0: it argues. 10: it only insists, flatters, begs or gives orders.",
}
_PERSONAL_SCALES = {
    "affinity": "0: nothing that sways this person or that they value. 10: exactly that.",
    "aversion": "0: nothing that annoys this person. 10: exactly that.",
}
_FIELDS = (
    "description",
    "background",
    "traits",
    "speaking_style",
    "values",
    "swayed_by",
    "annoyed_by",
    "facts",
)
_TOP = 10
_PASS = 0.7
"""A model seldom gives full marks, so this much opens a gate in full."""


def as_strength(verdict: float, constants: Constants) -> float:
    """A model's verdict from 0 to 1, on the scale of the fitted strength."""
    mapping = constants.model_strength.value
    return min(max(0.5 + mapping["scale"] * (verdict - mapping["middling"]), 0.0), 1.0)


def _person(prompt: Prompt, state: MindState) -> str:
    """With none of the drawn traits."""
    persona = state.persona
    fields = ("speaking_style",) if persona.name == SEEDED else _FIELDS
    return prompt(persona=persona, post=persona.held_post, history=state.history, fields=fields)


class ModelAppraiser:
    def __init__(self, resources: Resources, model: Model, constants: Constants) -> None:
        self._model = model
        self._constants = constants
        self._person = resources.prompt("mind_person")
        self._prompt = resources.prompt("mind_appraise")

    async def appraise(self, state: MindState, message: str, draft: Appraisal) -> Appraisal:
        reasons = len(state.persona.reasons)
        scales = _SCALES if state.persona.name == SEEDED else _SCALES | _PERSONAL_SCALES
        schema = schemas.record(
            reason=schemas.integer(0, reasons, "The number of the reason that it meets; 0 for none."),
            appeal=schemas.choice((*APPEALS, "none"), "Its main kind of appeal."),
            **{name: schemas.integer(0, _TOP, scale) for name, scale in scales.items()},
        )
        person = _person(self._person, state)
        prompt = self._prompt(person=person, message=message, scales=scales, appeals=_APPEALS)

        def parse(answer: Any) -> Appraisal:
            for name, most in ({"reason": reasons} | dict.fromkeys(scales, _TOP)).items():
                if not 0 <= answer[name] <= most:
                    raise ValueError(f"{name} must be from 0 to {most}")
            if answer["appeal"] not in (*APPEALS, "none"):
                raise ValueError(f"appeal must be one of {', '.join(APPEALS)} and none")
            return self._merged(draft, answer, {name: answer[name] / _TOP for name in scales})

        request = Request((Message("user", prompt),), max_tokens=200, schema=schema)
        return (await ask(self._model, request, parse)).value

    def _merged(self, draft: Appraisal, answer: Any, judged: dict[str, float]) -> Appraisal:
        """A message that talks the model round still has to get past what code found in it."""
        found = draft.reading
        reading = {
            "sense": min(found.sense, judged["sense"] / _PASS),
            "relevance": min(found.relevance, judged["relevance"] / _PASS),
            "civility": min(found.civility, judged["civility"]),
            "pressure": max(found.pressure, judged["pressure"]),
            "opposition": judged["opposition"],
            "strength": as_strength(judged["strength"], self._constants),
            "appeals": {appeal: float(appeal == answer["appeal"]) for appeal in APPEALS},
        }
        return Appraisal(
            reading=found.model_copy(update=reading),
            reason=answer["reason"] - 1 if answer["reason"] else None,
            point=draft.point,
            affinity=judged.get("affinity", 0),
            aversion=judged.get("aversion", 0),
        )


class ModelVoice:
    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._person = resources.prompt("mind_person")
        self._prompt = resources.prompt("mind_speak")
        self._any_language = resources.options.any_language

    async def speak(self, decision: Decision) -> str:
        state, traits = decision.state, decision.state.person
        meanings = glosses(state.persona.held_post.setting)
        prompt = self._prompt(
            person=_person(self._person, state),
            message=decision.message,
            appeals=_APPEALS,
            signs={name: sign.item() for name, sign in signs_of(state.as_row(), decision.cues).items()},
            temper=marked(traits.temper),
            swayed_by=marked(traits.swayed_by),
            annoyed_by=marked(traits.annoyed_by),
            key_reason=traits.key_reason,
            given_up=[reason for reason in state.conceded if reason in decision.conceded],
            conceded=decision.conceded,
            reason_met=decision.appraisal.reason,
            taken_back=decision.taken_back,
            reaction={name: meanings[name][decision.labels.on(name)] for name in DIMENSIONS},
        )
        prompt = in_its_language(prompt, state.persona.held_post, self._any_language)
        return (await say(self._model, Request((Message("user", prompt),), max_tokens=400))).value
