"""A language model that plays the persuadee, keeping its private state in each structured answer."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import Field

from arena.agents.judges.observer import LABEL_FIELDS, parse_labels
from arena.agents.persuadees.guards import tripped_guards
from arena.agents.persuadees.seeding import SEEDED, starting_stance
from arena.agents.resources import Resources
from arena.agents.templates import Prompt
from arena.core.calls import Message, Request
from arena.core.conversation import Reaction, State
from arena.core.frozen import Frozen
from arena.core.labels import Labels, glosses
from arena.core.persona import Persona
from arena.core.systems import System
from arena.llm import schemas
from arena.llm.asking import ask

MAX_REPLY_WORDS = 120
MAX_TOKENS = 600
TEMPERATURE = 1.0
"""Forks are samples of the persuadee's reactions, so they must be free to differ."""

_SCHEMA = schemas.record(
    thought=schemas.text(), **LABEL_FIELDS, stance=schemas.number(0, 1), reply=schemas.text()
)


class _Answer(Frozen):
    thought: str
    labels: Labels
    stance: float = Field(ge=0, le=1)
    reply: str = Field(pattern=r"\S")

    def as_written(self) -> str:
        fields = {
            "thought": self.thought,
            **self.labels.model_dump(),
            "stance": self.stance,
            "reply": self.reply,
        }
        return json.dumps(fields, ensure_ascii=False)


def _parse(answer: Any) -> _Answer:
    labels = parse_labels(answer)
    fields = {"stance": answer.get("stance"), "reply": answer.get("reply"), "labels": labels}
    return _Answer.model_validate({**fields, "thought": str(answer.get("thought") or "")})


class RoleState(State):
    instructions: str
    exchanges: tuple[tuple[str, _Answer], ...] = ()
    """Each message with its private answer."""


class Briefing:
    """The system prompt that a persona gives."""

    def __init__(self, prompt: Callable[[str], Prompt]) -> None:
        self._system = prompt("persuadee_system")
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
        self._briefing = Briefing(resources.prompt)
        self._turn = resources.prompt("persuadee_turn")

    async def start(self, persona: Persona) -> RoleState:
        stance = starting_stance()
        return RoleState(persona=persona, stance=stance, instructions=self._briefing.text(persona, stance))

    async def react(self, state: RoleState, message: str) -> RoleState:
        request = Request(self._messages(state, message), MAX_TOKENS, TEMPERATURE, _SCHEMA)
        answer = await ask(self._model, request, _parse)
        said = answer.value
        reply = said.reply.strip()
        reaction = Reaction(
            text=reply,
            labels=said.labels,
            status=answer.status,
            appraisal={"thought": said.thought},
            flags=tripped_guards(state, state.instructions, message, reply, said.labels),
        )
        return state.after(message, reaction, said.stance, exchanges=(*state.exchanges, (message, said)))

    def _messages(self, state: RoleState, message: str) -> tuple[Message, ...]:
        """Each turn only appends, so forks and later turns share a prefix that providers can cache."""
        messages = [Message("system", state.instructions)]
        replies = [line.text for line in state.history if line.speaker == "persuadee"]
        # The public history rules: on a real thread it holds what the real poster answered.
        for (heard, private), reply in zip(state.exchanges, replies, strict=True):
            messages.append(Message("user", self._turn(message=heard)))
            messages.append(Message("assistant", private.model_copy(update={"reply": reply}).as_written()))
        return (*messages, Message("user", self._turn(message=message)))
