"""Asks a model for an answer that can be used, and once more if the first can't."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from arena.core.call_path import step
from arena.core.calls import Message, Model, Request
from arena.core.errors import ANSWERED, Pending, Status, Unanswered
from arena.llm.parsing import read_json, well_formed
from arena.llm.reasoning import without_reasoning
from arena.llm.schemas import Schema

T = TypeVar("T")

SECOND_ASK = "again"
"""The last step in the path of a call that asks once more."""

_REFUSAL = re.compile(
    r"[^{]{0,80}\bI(?: can[’']?t| cannot| won[’']t| will not| must decline to"
    r"|(?:[’']m| am) (?:unable|not able) to)"
    r" (?:help|assist|comply|fulfil|provide|write|create|engage|participate|do that)[^{]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Answer(Generic[T]):
    value: T
    status: Status = "ok"
    """Repaired when the answer had to be cleaned, or asked for again."""


class _Failure(NamedTuple):
    status: Status
    problem: str


async def ask(model: Model, request: Request, parse: Callable[[Any], T]) -> Answer[T]:
    """What ``parse`` makes of the JSON answer to a request with a schema, or Unanswered.

    ``parse`` gets keys, labels and numbers spelt as in the schema, and raises ValueError to reject them.
    """
    schema = request.schema
    if schema is None:
        raise ValueError("ask needs a request with a schema; say is for free text")

    def read(text: str) -> Answer[T] | _Failure:
        try:
            value, repaired = read_json(text, schema)
            return Answer(parse(value), "repaired" if repaired else "ok")
        except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
            if _REFUSAL.fullmatch(without_reasoning(text)):
                return _Failure("refused", "the model declined")
            return _Failure("invalid", _problem(error))

    return await _ask_twice(model, request, read)


async def say(model: Model, request: Request) -> Answer[str]:
    """Free text that is neither blank nor reasoning, or Unanswered."""
    return await _ask_twice(model, request, _read_speech)


def with_note(messages: tuple[Message, ...], note: str) -> tuple[Message, ...]:
    """The messages with a note at the end of the user's last one, so that roles still alternate."""
    if messages and messages[-1].role == "user":
        return (*messages[:-1], Message("user", f"{messages[-1].content}\n\n{note}"))
    return (*messages, Message("user", note))


def schema_note(schema: Schema) -> str:
    return f"Reply with one JSON object and nothing else. Its JSON schema: {json.dumps(schema)}"


def _read_speech(text: str) -> Answer[str] | _Failure:
    spoken = without_reasoning(text)
    # Spaces of no width survive strip().
    if not any(character.isprintable() and not character.isspace() for character in spoken):
        return _Failure("invalid", "it is blank")
    return Answer(well_formed(spoken), "ok" if spoken == text.strip() else "repaired")


async def _ask_twice(
    model: Model, request: Request, read: Callable[[str], Answer[T] | _Failure]
) -> Answer[T]:
    outcome = await _ask_once(model, request, read, "ok")
    if isinstance(outcome, _Failure) and outcome.status != "refused":
        with step(SECOND_ASK):
            outcome = await _ask_once(model, _second_request(request, outcome), read, "repaired")
    if isinstance(outcome, _Failure):
        raise Unanswered(*outcome)
    return outcome


async def _ask_once(
    model: Model, request: Request, read: Callable[[str], Answer[T] | _Failure], at_best: Status
) -> Answer[T] | _Failure:
    readings: dict[str, Answer[T] | _Failure] = {}

    def graded(text: str) -> Answer[T] | _Failure:
        if text not in readings:
            readings[text] = read(text)
        return readings[text]

    def check(text: str) -> Status:
        status = graded(text).status
        return at_best if status == "ok" else status

    completion = await model.complete(replace(request, check=check))
    if completion.status in ("transport_error", "budget"):
        raise Pending(completion.detail)
    if completion.status in ("refused", "truncated"):
        return _Failure(completion.status, completion.detail)
    outcome = graded(completion.text)
    if isinstance(outcome, _Failure):
        return outcome
    if completion.status not in ANSWERED:
        return _Failure(completion.status, "it is not in the form asked for")
    return Answer(outcome.value, "repaired" if "repaired" in (at_best, completion.status) else outcome.status)


def _second_request(request: Request, failure: _Failure) -> Request:
    """The same prompt would bring the same answer at temperature 0, so say what was wrong."""
    if failure.status == "truncated":
        note, room = "(A first attempt ran out of room. Think less and be brief.)", 2 * request.max_tokens
    else:
        note, room = f"(A first attempt could not be used: {failure.problem}. Try again.)", request.max_tokens
    if request.schema:
        note += f"\n{schema_note(request.schema)}"
    messages, truncated = with_note(request.messages, note), failure.status == "truncated"
    return replace(request, messages=messages, max_tokens=room, after_truncation=truncated)


def _problem(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")[:200]
    return (f"{error} is missing" if isinstance(error, KeyError) else str(error))[:200]


async def say_text(model: Model, prompt: str, max_tokens: int = 500, temperature: float | None = None) -> str:
    """A model's answer to one prompt, without its reasoning. Raises Unanswered if it gives none twice."""
    return (await say(model, Request((Message("user", prompt),), max_tokens, temperature))).value
