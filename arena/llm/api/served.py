"""A model behind an API. It adapts to what its server rejects, and shortens what doesn't fit."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arena.core.calls import Completion, Request
from arena.core.errors import Pending
from arena.core.systems import System
from arena.llm import lengths
from arena.llm.api import adapting
from arena.llm.api.address import Address
from arena.llm.api.endpoint import Endpoint, Health
from arena.llm.api.faults import Fault, refuse_error_text
from arena.llm.api.provider import Json, Provider
from arena.llm.parsing import well_formed

KEPT_SHARE = 0.7
MOST_CUTS = 8
MOST_REJECTIONS = 3
MOST_REJECTED_CALLS = 5
"""This many in a row are a mistake in the settings."""
CAP_FIELDS = ("max_tokens", "max_completion_tokens")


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
    cuts: int = 0
    sent: Attempt = field(default_factory=lambda: Attempt({}))


class ServedModel:
    reads_tokens = False

    def __init__(self, system: System, address: Address, provider: Provider, endpoint: Endpoint) -> None:
        self._spec = system.parsed.public
        self._address, self._provider, self._endpoint = address, provider, endpoint
        self._parameters = {k: v for k, v in system.parameters.items() if k not in CAP_FIELDS}
        caps = (system.parameters.get(name) for name in CAP_FIELDS)
        self._fixed_cap = next((cap for cap in caps if isinstance(cap, int)), None)
        self._room = 0 if self._fixed_cap else endpoint.options.reasoning_tokens
        self._adaptations = _chosen(system.parameters, address.provider)
        self._health = Health(endpoint.options)
        self._rejected = 0

    def cap(self, request: Request) -> int:
        """The most output tokens that the call can be billed for."""
        return self._fixed_cap or request.max_tokens + self._room

    async def complete(self, request: Request) -> Completion:
        call, rejections = Call(request, self._room), 0
        while True:
            try:
                completion = await self._exchange(call)
            except Fault as fault:
                if fault.kind == "refused":
                    return Completion("", "refused", self._describe(fault))
                if self._give_way(call, fault.message):
                    continue
                if adapting.too_long(fault.message):
                    return Completion("", "truncated", self._describe(fault), shortened=True)
                if (rejections := rejections + 1) == MOST_REJECTIONS:
                    raise self._give_up(fault) from None
            else:
                self._rejected = 0
                return completion

    def _give_way(self, call: Call, complaint: str) -> bool:
        """Change this call, or all later ones, as the complaint suggests. False if nothing is left."""
        if call.room and (adapting.too_long(complaint) or adapting.cap_too_high(complaint)):
            call.room = call.room // 4 if call.room == self._room else 0
        elif adapting.too_long(complaint):
            call.cuts += 1
        elif remedy := adapting.remedy(complaint, call.request, call.sent.body, call.sent.adaptations):
            self._adaptations |= {remedy}
        else:
            return False
        return call.cuts <= MOST_CUTS

    def _prepare(self, call: Call) -> Attempt:
        """Done at the last moment, so that a queued call gains from what others have learnt."""
        request = call.request
        if call.cuts:
            request = replace(request, messages=lengths.shortened(request.messages, KEPT_SHARE**call.cuts))
        if self._adaptations:
            request = adapting.adapted(request, self._adaptations)
        cap = self._fixed_cap or request.max_tokens + call.room
        body = self._provider.body(self._spec.partition(":")[2], request, cap, self._adaptations)
        notes = sorted(self._adaptations) + ([adapting.LESS_ROOM] if call.room < self._room else [])
        call.sent = Attempt(_overlaid(body, self._parameters), tuple(notes), call.cuts > 0)
        return call.sent

    async def _exchange(self, call: Call) -> Completion:
        async def attempt() -> Completion:
            sent = self._prepare(call)
            return self._read(await self._provider.post(sent.body), call.request, sent)

        pace = self._endpoint.tokens
        expected = lengths.likely_tokens(call.request) + call.request.max_tokens if pace else 0
        completion, retries = await self._endpoint.run(attempt, self._health, self._describe, expected)
        if pace:
            pace.correct(completion.input_tokens + completion.output_tokens - expected)
        return replace(completion, retries=retries) if retries else completion

    def _read(self, reply: Json, request: Request, attempt: Attempt) -> Completion:
        try:
            found = self._provider.read(reply)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Fault("transient", "the reply holds no message") from None
        refuse_error_text(found.text)
        if found.status == "repaired" and not request.schema:
            found = replace(found, text="", status="invalid")
        notes, shortened = attempt.adaptations, attempt.shortened
        if not found.input_tokens:
            written = len(found.text) // lengths.CHARACTERS_PER_TOKEN
            found = replace(found, input_tokens=lengths.likely_tokens(request), output_tokens=written)
            notes += (adapting.NO_USAGE,)
        elif not shortened and _seems_cut(request, found.input_tokens):
            notes, shortened = (*notes, adapting.SILENT_CUT), True
        return replace(
            found,
            # A stand-in key such as "none" is also an ordinary word.
            text=well_formed(self._address.redact(found.text, shortest=12)),
            model=well_formed(self._address.redact(found.model, shortest=12)),
            detail=self._fit_to_show(found.detail) if found.detail else "",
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


def _chosen(parameters: Json, provider: str) -> frozenset[str]:
    """The adaptations that a user's parameters call for from the start."""
    wanted = {
        adapting.TOKEN_FIELD: provider == "openai" and "max_tokens" in parameters,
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
