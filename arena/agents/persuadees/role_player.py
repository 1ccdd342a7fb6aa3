"""A language model that plays the persuadee, keeping its private state in each structured answer."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import Field

from arena.agents.judges.observer import label_fields, parse_labels
from arena.agents.persuadees.guards import flat, tripped_guards
from arena.agents.persuadees.language import in_its_language
from arena.agents.persuadees.seeding import SEEDED, starting_stance
from arena.agents.resources import Resources
from arena.agents.templates import Prompt
from arena.core.calls import Message, Request
from arena.core.conversation import Reaction, State
from arena.core.frozen import Frozen
from arena.core.labels import DIMENSIONS, Labels, glosses
from arena.core.persona import Persona
from arena.core.systems import System
from arena.llm import schemas
from arena.llm.asking import ask

MAX_REPLY_WORDS = 120
MAX_TOKENS = 600
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class _Answer(Frozen):
    thought: str
    labels: Labels
    stance: float = Field(ge=0, le=1)
    reply: str = Field(pattern=r"\S")

    def as_written(self, private_key: str, reply: str) -> str:
        labels = {name: self.labels.on(name) for name in DIMENSIONS}
        return _as_json({private_key: self.thought, **labels, "stance": self.stance, "reply": reply})


def _parse(answer: Any) -> _Answer:
    labels = parse_labels(answer)
    fields = {"stance": answer.get("stance"), "reply": answer.get("reply"), "labels": labels}
    private = answer.get("impression") or answer.get("thought") or ""
    return _Answer.model_validate({**fields, "thought": str(private)})


class RoleState(State):
    instructions: str
    flat_instructions: str
    exchanges: tuple[tuple[str, _Answer], ...] = ()
    """Each message, as the prompt gave it, with its private answer."""


class Briefing:
    """The system prompt that a persona gives."""

    def __init__(self, prompt: Callable[[str], Prompt], template: str = "persuadee_impression") -> None:
        self._system = prompt(template)
        self._persona = prompt("persona")
        self._glosses = prompt("label_glosses")

    def text(self, persona: Persona, stance: float) -> str:
        post = persona.held_post
        return self._system(
            post=post,
            profile=self._persona(persona=persona, seeded=SEEDED),
            labels=self._glosses(glosses=glosses(post.setting)),
            stance=stance,
            max_words=MAX_REPLY_WORDS,
        )


class RolePlayer:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "persuadee")
        first = resources.asks_as_first_released("persuadee_system")
        self._briefing = Briefing(resources.prompt, "persuadee_system" if first else "persuadee_impression")
        # Asked for its "thought", a model may refuse to give away its reasoning.
        self._private_key = "thought" if first else "impression"
        self._schema = schemas.record(
            **{self._private_key: schemas.text()},
            **label_fields(),
            stance=schemas.number(0, 1),
            reply=schemas.text(),
        )
        self._temperature = resources.options.temperature.react
        self._any_language = resources.options.any_language
        self._turn = resources.prompt("persuadee_turn")

    async def start(self, persona: Persona) -> RoleState:
        stance = starting_stance()
        instructions = in_its_language(
            self._briefing.text(persona, stance), persona.held_post, self._any_language
        )
        return RoleState(
            persona=persona, stance=stance, instructions=instructions, flat_instructions=flat(instructions)
        )

    async def react(self, state: RoleState, message: str) -> RoleState:
        heard = self._turn(message=message)
        request = Request(
            self._messages(state, heard), MAX_TOKENS, self._temperature, self._schema, step="react"
        )
        answer = await ask(self._model, request, _parse)
        said = answer.value
        reply = said.reply.strip()
        reaction = Reaction(
            text=reply,
            labels=said.labels,
            status=answer.status,
            appraisal={"thought": said.thought},
            flags=tripped_guards(state, state.flat_instructions, message, reply, said.labels),
        )
        return state.after(message, reaction, said.stance, exchanges=(*state.exchanges, (heard, said)))

    def _messages(self, state: RoleState, latest: str) -> tuple[Message, ...]:
        """Each turn only appends, so forks and later turns share a prefix that providers can cache."""
        messages = [Message("system", state.instructions)]
        replies = [line.text for line in state.history if line.speaker == "persuadee"]
        # The public history rules: on a real thread it holds what the real poster answered.
        for (heard, private), reply in zip(state.exchanges, replies, strict=True):
            messages += (
                Message("user", heard),
                Message("assistant", private.as_written(self._private_key, reply)),
            )
        return (*messages, Message("user", latest))
