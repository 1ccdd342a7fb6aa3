"""The ways in which a request gives way to a server that rejects it."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any

from arena.core.calls import Message, Request
from arena.llm.asking import schema_note, with_note

SCHEMA = "schema moved into the prompt"
SYSTEM_ROLE = "system prompt moved into the first user message"
ALTERNATION = "messages merged so that roles alternate"
TOKEN_FIELD = "max_tokens sent in place of max_completion_tokens"
NEWER_TOKEN_FIELD = "max_completion_tokens sent in place of max_tokens"
TEMPERATURE = "temperature left out"
SEED = "seed left out"
CACHE_HINT = "prompt cache hint left out"

LESS_ROOM = "less room for reasoning, to fit the model's limits"
NO_USAGE = "tokens estimated, since the server reports none"
SILENT_CUT = "the server seems to cut long prompts: raise its context length"

_SIGNS = {
    TOKEN_FIELD: r"max_completion_tokens",
    NEWER_TOKEN_FIELD: r"max_completion_tokens|(unsupported|unknown|unrecognized).*max_tokens",
    TEMPERATURE: r"temperature",
    SEED: r"\bseed\b",
    CACHE_HINT: r"prompt_cache_|cache_control",
    SCHEMA: r"response_format|json_schema|output_config|output.format|structured output|grammar|\bschema\b",
    SYSTEM_ROLE: r"\bsystem\b|developer instruction|alternate",
    ALTERNATION: r"alternate|first message|(start|begin) with",
}
_TOO_LONG = re.compile(
    r"context[_ ](length|window|size|limit)|maximum (context|model length)|max_model_len"
    r"|(prompt|input|request) (is )?too (long|large)|request_too_large|status 413|exceeds the max"
    r"|too many (input )?tokens|max_new_tokens",
    re.IGNORECASE,
)
_CAP_TOO_HIGH = re.compile(
    r"max_(completion_)?tokens\W.*(too large|at most|less than|maximum|>)|range of max_tokens", re.IGNORECASE
)


def too_long(complaint: str) -> bool:
    return bool(_TOO_LONG.search(complaint))


def cap_too_high(complaint: str) -> bool:
    return bool(_CAP_TOO_HIGH.search(complaint))


def possible(request: Request, body: dict[str, Any]) -> set[str]:
    """The adaptations that would change this body."""
    changes = {
        TOKEN_FIELD: "max_completion_tokens" in body,
        NEWER_TOKEN_FIELD: "max_tokens" in body,
        TEMPERATURE: "temperature" in body,
        SEED: "seed" in body,
        CACHE_HINT: True,
        SCHEMA: request.schema is not None,
        SYSTEM_ROLE: any(message.role == "system" for message in request.messages),
        ALTERNATION: True,
    }
    return {adaptation for adaptation, applies in changes.items() if applies}


def remedy(complaint: str, untried: set[str]) -> str | None:
    """The adaptation that the complaint points to."""
    return next((a for a, sign in _SIGNS.items() if a in untried and re.search(sign, complaint, re.I)), None)


class Learnt:
    """What one model's server needs. Only an answer is evidence: a complaint's words may mislead."""

    def __init__(self, chosen: frozenset[str]) -> None:
        self._needed = chosen
        self._refused_schemas: list[Any] = []
        self._taken: set[str] = set()
        """The adaptations that some answered call did without."""

    def needed(self, request: Request) -> frozenset[str]:
        return self._needed | {SCHEMA} if request.schema in self._refused_schemas else self._needed

    def answered(self, request: Request, body: dict[str, Any], adaptations: frozenset[str]) -> None:
        # A schema may be refused for its size, which says nothing of the others.
        if SCHEMA in adaptations - self.needed(request):
            self._refused_schemas.append(request.schema)
        self._needed |= adaptations - self._taken - {SCHEMA}
        self._taken |= possible(request, body) - adaptations - {ALTERNATION}


def adapted(request: Request, adaptations: frozenset[str]) -> Request:
    """The request under those adaptations that need no knowledge of the provider."""
    messages, schema = request.messages, request.schema
    if SCHEMA in adaptations and schema:
        note = schema_note(schema)
        messages, schema = (
            messages if messages[-1].content.endswith(note) else with_note(messages, note),
            None,
        )
    if SYSTEM_ROLE in adaptations:
        messages = _merged(tuple(Message("user", m.content) if m.role == "system" else m for m in messages))
    if ALTERNATION in adaptations:
        messages = alternating(messages)
    temperature = None if TEMPERATURE in adaptations else request.temperature
    seed = None if SEED in adaptations else request.seed
    return replace(request, messages=messages, schema=schema, temperature=temperature, seed=seed)


def alternating(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """At most one system message, then the user and the assistant in turn. None is blank."""
    system = _merged(tuple(m for m in messages if m.role == "system" and m.content.strip()))
    turns = _merged(tuple(m for m in messages if m.role != "system" and m.content.strip()))
    opening = () if turns and turns[0].role == "user" else (Message("user", "Begin."),)
    return system + opening + turns


def _merged(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    runs = groupby(messages, key=lambda message: message.role)
    return tuple(Message(role, "\n\n".join(message.content for message in run)) for role, run in runs)
