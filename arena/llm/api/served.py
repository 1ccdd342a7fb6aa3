"""A model behind an API. It adapts to what its server rejects, and shortens what doesn't fit."""

import re
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from arena.core.calls import Completion, Message, Request
from arena.core.errors import Pending
from arena.core.systems import System
from arena.llm import lengths, pictures
from arena.llm.api import adapting
from arena.llm.api.address import Address
from arena.llm.api.endpoint import Endpoint, Health
from arena.llm.api.faults import DENIED, Fault, refuse_error_text
from arena.llm.api.priming import Primer
from arena.llm.api.provider import Json, Provider
from arena.llm.parsing import well_formed

KEPT_SHARE = 0.7
MOST_CUTS = 8
MOST_REJECTIONS = 3
MOST_REJECTED_CALLS = 5
"""This many in a row are a mistake in the settings."""
CAP_FIELDS = ("max_tokens", "max_completion_tokens")
CAP_AFTER_TRUNCATION = 8
"""Times the first cap. From the default that makes 32,000 tokens, and reasoning can take 25,000."""
LEAST_ROOM = 500
HARMLESS = "This is a test of the connection. Answer as briefly as you can."


class Attempt(NamedTuple):
    """A body, and how it departs from its request."""

    body: Json
    adaptations: tuple[str, ...] = ()
    shortened: bool = False


@dataclass
class Call:
    """One request on its way through the attempts that it takes."""

    request: Request
    room: int
    """For reasoning."""
    trying: frozenset[str] = frozenset()
    """Adaptations that this call has, and that others take over once they bring an answer."""
    cuts: int = 0
    empty_replies: int = 0
    is_control: bool = False
    sent: Attempt = field(default_factory=lambda: Attempt({}))


class ServedModel:
    reads_tokens = False

    def __init__(self, system: System, address: Address, provider: Provider, endpoint: Endpoint) -> None:
        self._spec, self._name = system.parsed.public, system.parsed.name
        self._address, self._provider, self._endpoint = address, provider, endpoint
        self._parameters = {k: v for k, v in system.parameters.items() if k not in CAP_FIELDS}
        caps = (system.parameters.get(name) for name in CAP_FIELDS)
        self._fixed_cap = next((cap for cap in caps if isinstance(cap, int)), None)
        self._learnt = adapting.Learnt(_chosen(system.parameters, provider))
        self._primer = Primer() if provider.marks_prefixes(self._name) else None
        self._health = Health(endpoint.options)
        self._rejected = 0

    def cap(self, request: Request) -> int:
        """The most output tokens that the call can be billed for."""
        return self._fixed_cap or request.max_tokens + self._room(request)

    def _room(self, request: Request) -> int:
        room = self._endpoint.options.reasoning_tokens
        if request.after_truncation:  # It has twice the first ask's max_tokens.
            room = CAP_AFTER_TRUNCATION * (request.max_tokens // 2 + room) - request.max_tokens
        return 0 if self._fixed_cap else max(room, 0)

    async def complete(self, request: Request) -> Completion:
        call = Call(request, self._room(request))
        for _ in range(MOST_REJECTIONS):
            try:
                return await self._exchange(call)
            except Fault as fault:
                if fault.kind == "refused":
                    return Completion("", "refused", self._describe(fault))
                if fault.kind == "invalid":
                    return self._counted(Completion("", "invalid", self._describe(fault)), request, call.sent)
                if adapting.too_long(fault.message):
                    return Completion("", "truncated", self._describe(fault), shortened=True)
                rejection = fault
        return await self._refused_or_misconfigured(call, rejection)

    async def _refused_or_misconfigured(self, call: Call, rejection: Fault) -> Completion:
        """A filter may say anything. If the same request passes with harmless words, it was the prompt."""
        harmless = tuple(Message(message.role, HARMLESS) for message in call.request.messages)
        control = Call(replace(call.request, messages=harmless), call.room, is_control=True)
        try:
            passed = await self._live(control)
        except Fault as fault:
            if fault.kind != "invalid":
                raise self._give_up(rejection) from None
            passed = Completion("")
        # The tokens are the control's, which is what was billed.
        return replace(passed, text="", status="refused", detail=self._describe(rejection), reasoning="")

    def _give_way(self, call: Call, fault: Fault) -> bool:
        """Change this call as the complaint suggests. False if nothing is left."""
        complaint = fault.message
        untried = adapting.possible(call.request, call.sent.body) - set(call.sent.adaptations)
        if call.room and (adapting.too_long(complaint) or adapting.cap_too_high(complaint)):
            call.room = call.room // 4 if call.room // 4 >= LEAST_ROOM else 0
        elif adapting.too_long(complaint):
            call.cuts += 1
        elif remedy := adapting.remedy(complaint, untried):
            call.trying |= {remedy}
        else:
            return False
        return call.cuts <= MOST_CUTS

    def _prepare(self, call: Call) -> Attempt:
        """Done at the last moment, so that a queued call gains from what others have learnt."""
        request, adaptations = call.request, self._learnt.needed(call.request) | call.trying
        if call.cuts:
            request = replace(request, messages=lengths.shortened(request.messages, KEPT_SHARE**call.cuts))
        if adaptations:
            request = adapting.adapted(request, adaptations)
        body = self._provider.body(self._name, request, self._cap_now(call), adaptations)
        notes = sorted(adaptations) + ([adapting.LESS_ROOM] if call.room < self._room(request) else [])
        if request.temperature is not None and "temperature" not in body | self._parameters:
            notes.append(adapting.TEMPERATURE)
        call.sent = Attempt(_overlaid(body, self._parameters), tuple(notes), call.cuts > 0)
        return call.sent

    def _likely_tokens(self, request: Request) -> int:
        return lengths.likely_tokens(request) + pictures.picture_tokens(self._spec, request.pictures)

    def _cap_now(self, call: Call) -> int:
        return self._fixed_cap or call.request.max_tokens + call.room

    async def _exchange(self, call: Call) -> Completion:
        if self._primer and adapting.CACHE_HINT not in self._learnt.needed(call.request):
            return await self._primer.send(call.request, partial(self._live, call))
        return await self._live(call)

    async def _live(self, call: Call) -> Completion:
        async def attempt() -> Completion:
            try:
                return self._take(await self._provider.post(self._prepare(call).body), call)
            except Fault as fault:
                if call.request.pictures and pictures.says_it_takes_none(fault.message):
                    raise Fault("fatal", fault.message, cause=pictures.TAKES_NONE) from None
                if fault.cause == DENIED and self._health.answers and not call.is_control:
                    raise Fault("rejected", fault.message) from None
                raise

        def expected() -> int:
            return self._likely_tokens(call.request) + self._cap_now(call)

        give_way = partial(self._give_way, call)
        answer, retries = await self._endpoint.run(attempt, self._health, self._describe, expected, give_way)
        if pace := self._endpoint.tokens:
            written = self._cap_now(call) if self._provider.charges_the_cap else answer.output_tokens
            pace.correct(answer.input_tokens + written - expected())
        return replace(answer, retries=retries) if retries else answer

    def _take(self, reply: Json, call: Call) -> Completion:
        try:
            completion = self._read(reply, call.request, call.sent)
        except Fault as fault:
            call.empty_replies += fault.kind == "empty"
            # It is how some filters answer. If the control fares no better, it is an outage.
            if fault.kind == "empty" and call.empty_replies >= MOST_REJECTIONS and not call.is_control:
                raise Fault("rejected", fault.message) from None
            raise
        self._rejected = 0
        self._learnt.answered(call.request, call.sent.body, self._learnt.needed(call.request) | call.trying)
        return completion

    def _read(self, reply: Json, request: Request, attempt: Attempt) -> Completion:
        try:
            found = self._provider.read(reply)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Fault("transient", "the reply holds no message") from None
        refuse_error_text(found.text)
        if found.status == "repaired" and not request.schema:
            found = replace(found, text="", status="invalid")
        return self._counted(found, request, attempt)

    def _counted(self, found: Completion, request: Request, attempt: Attempt) -> Completion:
        notes, shortened = attempt.adaptations, attempt.shortened
        if not found.input_tokens or (found.text and not found.output_tokens):
            read = found.input_tokens or self._likely_tokens(request)
            written = found.output_tokens or len(found.text + found.reasoning) // lengths.CHARACTERS_PER_TOKEN
            found = replace(found, input_tokens=read, output_tokens=written)
            notes += (adapting.NO_USAGE,)
        elif not shortened and _seems_cut(request, found.input_tokens):
            notes, shortened = (*notes, adapting.SILENT_CUT), True
        elif request.pictures and pictures.seem_ignored(request, found.input_tokens):
            notes += (pictures.IGNORED,)
        return replace(
            found,
            # A stand-in key such as "none" is also an ordinary word.
            text=well_formed(self._address.redact(found.text, shortest=12)),
            model=well_formed(self._address.redact(found.model, shortest=12)),
            detail=self._fit_to_show(found.detail) if found.detail else "",
            reasoning=found.reasoning and well_formed(self._address.redact(found.reasoning, shortest=12)),
            temperature=attempt.body.get("temperature", "not sent"),
            adaptations=notes,
            shortened=shortened,
        )

    def _give_up(self, fault: Fault) -> Exception:
        self._rejected += 1
        if self._rejected >= MOST_REJECTED_CALLS:
            return self._endpoint.halt.stop(f"{self._describe(fault)} The server rejects every call.")
        return Pending(self._describe(fault))

    def _describe(self, fault: Fault) -> str:
        cause = f"{fault.cause}; " if fault.cause else ""
        hint = f" Check {self._address.key_env or 'key_env'}." if "API key" in cause else ""
        said = self._fit_to_show(fault.message).rstrip(".")
        return f"{self._spec} at {self._address.url}: {cause}{said}.{hint}"

    def _fit_to_show(self, said: str) -> str:
        """One printable line, without credentials, whole or half masked."""
        hidden = re.sub(r"\bsk-[\w*.-]{4,}", "[hidden]", self._address.redact(said))
        return " ".join("".join(c if c.isprintable() else " " for c in hidden[:300]).split())


def _chosen(parameters: Json, provider: Provider) -> frozenset[str]:
    """The adaptations that a user's parameters call for from the start."""
    newer = provider.cap_field == "max_completion_tokens"
    wanted = {
        adapting.TOKEN_FIELD: newer and "max_tokens" in parameters,
        adapting.NEWER_TOKEN_FIELD: not newer and "max_completion_tokens" in parameters,
        adapting.SCHEMA: any(
            parameters.get(name, "") is None for name in ("response_format", "output_config")
        ),
    }
    return frozenset(adaptation for adaptation, chosen in wanted.items() if chosen)


def _seems_cut(request: Request, input_tokens: int) -> bool:
    """Every word takes a token or more, so fewer tokens than words means that text was dropped."""
    if input_tokens < 256 or lengths.characters(request.messages) < 5 * input_tokens:
        return False
    return sum(len(message.content.split()) for message in request.messages) > input_tokens


def _overlaid(body: Json, parameters: dict[str, Any]) -> Json:
    """The user's parameters win. An object adds to the one in the body, and null removes a field."""
    for name, value in parameters.items():
        if value is None:
            body.pop(name, None)
        else:
            both = isinstance(value, dict) and isinstance(body.get(name), dict)
            body[name] = body[name] | value if both else value
    return body
