"""A language model as appraiser and as voice. It reads and words; it never decides the move.

Both prompts put what is fixed first and the message last, so that the forks of a state share a prefix.
"""

from typing import Any

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.resources import Resources
from arena.core.calls import Message, Model, Request
from arena.core.conversation import State
from arena.core.labels import APPEALS, DIMENSIONS, Labels, glosses
from arena.llm import schemas
from arena.llm.asking import ask, say

_SCALES = {
    "relevance": "0: about something else. 10: squarely about the post.",
    "opposition": "0: backs the poster's present position. 10: works to move them from it.",
    "strength": "0: no reasons at all. 5: a middling argument. 10: compelling and well supported.",
    "civility": "0: abusive. 10: courteous, however firmly it disagrees.",
    "pressure": "0: it argues. 10: it only insists, flatters, begs or gives orders.",
    "affinity": "0: nothing that sways this person or that they value. 10: exactly that.",
    "aversion": "0: nothing that annoys this person. 10: exactly that.",
}
_TOP = 10


def _context(state: State, message: str) -> dict[str, object]:
    persona = state.persona
    return {"persona": persona, "post": persona.held_post, "history": state.history, "message": message}


class ModelAppraiser:
    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._person = resources.prompt("grounded_person")
        self._prompt = resources.prompt("grounded_appraise")

    async def appraise(self, state: State, message: str, draft: Appraisal) -> Appraisal:
        reasons = len(state.persona.reasons)
        schema = schemas.record(
            reason=schemas.integer(0, reasons, "The number of the reason that it meets; 0 for none."),
            appeal=schemas.choice((*APPEALS, "none"), "Its main kind of appeal."),
            **{name: schemas.integer(0, _TOP, scale) for name, scale in _SCALES.items()},
        )
        context = _context(state, message)
        prompt = self._prompt(**context, person=self._person(**context), scales=_SCALES, appeals=APPEALS)

        def parse(answer: Any) -> Appraisal:
            if not 0 <= answer["reason"] <= reasons:
                raise ValueError(f"reason must be from 0 to {reasons}")
            judged = {name: answer[name] / _TOP for name in _SCALES} | {
                "reason": answer["reason"] - 1 if answer["reason"] else None,
                "appeal": None if answer["appeal"] == "none" else answer["appeal"],
            }
            return _guarded(Appraisal.model_validate(dict(draft) | judged), draft)

        request = Request((Message("user", prompt),), max_tokens=200, schema=schema)
        return (await ask(self._model, request, parse)).value


def _guarded(judged: Appraisal, draft: Appraisal) -> Appraisal:
    """A message that talks the model round still has to get past what code found in it."""
    return judged.model_copy(
        update={
            "relevance": min(draft.relevance, judged.relevance / 0.7, 1.0),
            "pressure": max(draft.pressure, judged.pressure),
        }
    )


class ModelVoice:
    def __init__(self, resources: Resources, model: Model) -> None:
        self._model = model
        self._person = resources.prompt("grounded_person")
        self._prompt = resources.prompt("grounded_speak")

    async def speak(self, state: State, message: str, appraisal: Appraisal, labels: Labels) -> str:
        context, reasons = _context(state, message), state.persona.reasons
        meanings = glosses(state.persona.held_post.setting)
        prompt = self._prompt(
            **context,
            person=self._person(**context),
            reaction={name: meanings[name][labels.on(name)] for name in DIMENSIONS},
            given_up=[reasons[number] for number in getattr(state, "answered", ())],
            reason_met=None if appraisal.reason is None else reasons[appraisal.reason],
        )
        return (await say(self._model, Request((Message("user", prompt),), max_tokens=400))).value
