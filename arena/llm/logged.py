"""The Model that agents hold: it replays a call from the log, or else pays for it once and logs it."""

import asyncio
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from pydantic_core import to_json

from arena.core.call_options import CallOptions
from arena.core.call_path import current_path
from arena.core.calls import Completion, Message, Model, Request
from arena.core.errors import ANSWERED, Pending, RunStopped
from arena.llm.api.endpoint import Halt
from arena.llm.asking import SECOND_ASK
from arena.llm.call_log import SETTLED, UNSETTLED, CallLog, EndedCall, PlannedCall
from arena.llm.identity import Earlier, Identity, key_of, luck_of, text_hash
from arena.llm.lengths import most_tokens
from arena.llm.limits import Budget, Meter
from arena.llm.parsing import well_formed
from arena.llm.pictures import picture_tokens
from arena.llm.prices import Price

GRACE_SECONDS = 2.0
"""How long a run that is ending waits for calls that cost nothing."""


@dataclass
class Backend:
    """A back end, with what the books need to know about it."""

    spec: str
    """Without URL."""
    identities: list[Identity]
    """Today's, and then those that its calls had in earlier sittings."""
    recipient: str
    model: Model
    price: Price | None
    cap: Callable[[Request], int]
    batched: bool = False
    is_users: bool = False
    """A class of the user's, which may be paying for any call that it holds."""
    dearest: float = 0.0
    reserved: bool = False

    def usd(self, c: Completion) -> float | None:
        if self.price is None:
            return None
        return self.price.usd(
            c.input_tokens, c.output_tokens, c.cached_tokens, c.cache_write_tokens, c.batched
        )

    def most_usd(self, request: Request) -> float:
        if self.price is None:
            return 0.0
        read, written = most_tokens(request), self.cap(request)
        if request.pictures:  # No rule holds for every server.
            read += 2 * picture_tokens(self.spec, request.pictures)
        # The first call of a batched model may go live, at the full price.
        batched, self.reserved = self.batched and self.reserved, True
        bound = max(self.price.usd(read, written, 0, stored, batched) for stored in (0, read))
        # A server may bill for text of its own, or overrun the cap.
        return max(bound, self.dearest)


def entry_for(line: Backend, role: str, request: Request) -> tuple[PlannedCall, int]:
    """The call's entry in the log, and its seed. Neither depends on how the call is adapted or shortened."""
    texts = {_text_id(content): content for _, content in request.messages}
    schema = request.schema and _schema_text(to_json(request.schema))
    if schema:
        texts[_text_id(schema)] = schema
    fields: dict[str, object] = {
        "messages": [(role, _text_id(content)) for role, content in request.messages],
        "schema": schema and _text_id(schema),
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "prefill": request.prefill,
        "choices": request.choices,
    }
    if request.pictures:
        fields["pictures"] = [(caption, p.hash, p.width, p.height) for caption, p in request.pictures]
    asked = json.dumps(fields)
    path = well_formed(current_path())
    # The seed leaves out the back end, so that a server gives the same answers at any address.
    luck = luck_of(path, asked)
    key = key_of(line.identities[0], luck)
    return PlannedCall(key, path, role, line.spec, asked, texts), int(luck[:8], 16) >> 1


@lru_cache(maxsize=128)
def _text_id(text: str) -> str:
    return text_hash(text)[:20]


@lru_cache(maxsize=64)
def _schema_text(quick_json: bytes) -> str:
    """In the standard library's spelling, which no upgrade will change under a run's keys."""
    return json.dumps(json.loads(quick_json))


class Ledger:
    """The log, the budget and the calls in flight, which all of a run's models share."""

    def __init__(
        self, options: CallOptions, log: CallLog, lines: Callable[[], list[Backend]], earlier: Earlier
    ) -> None:
        self.log, self.halt, self.meter = log, Halt(), Meter()
        self._options, self._lines, self._earlier = options, lines, earlier
        self._budget = Budget(self.meter, options.max_usd, options.max_calls)
        self._in_flight: dict[str, asyncio.Task[Completion]] = {}
        self._refused: dict[tuple[str, str, str], list[str]] = {}
        self._unlogged: list[EndedCall] = []
        self._log_failure = ""
        self._opened = False

    async def complete(self, line: Backend, role: str, request: Request) -> Completion:
        self._open()
        request = _sendable(request)
        entry, seed = entry_for(line, role, request)
        call = self._in_flight.get(entry.key)
        if call is None:
            if logged := self._find(line, entry):
                return logged
            self.halt.check()
            call = asyncio.create_task(self._call(line, entry, replace(request, key=entry.key, seed=seed)))
            self._in_flight[entry.key] = call
            call.add_done_callback(lambda done: self._landed(entry.key, done))
        # A caller may be cancelled; the answer is paid for, and another caller may be waiting for it.
        completion = await asyncio.shield(call)
        self._commit()
        if self._log_failure:  # nothing may rest on an answer that the log lacks
            raise RunStopped(self._log_failure)
        return completion

    def _find(self, line: Backend, entry: PlannedCall) -> Completion | None:
        if (logged := self.log.find(entry.key)) or len(line.identities) == 1:
            return logged
        luck, was_last_ask = luck_of(entry.path, entry.request), entry.path.endswith(f"/{SECOND_ASK}")
        for identity in line.identities[1:]:
            logged = self.log.find(key_of(identity, luck))
            if logged and not (identity.had_less_room and was_last_ask and logged.status == "truncated"):
                return logged
        failed = [(key_of(identity, luck),) for identity in line.identities[1:]]
        self.log.write((f"DELETE FROM calls WHERE key = ? AND NOT {SETTLED}", failed))
        return None

    async def aclose(self, seconds: float) -> None:
        """Waits up to this long for the answers that are being paid for."""
        self.halt.stop("The run has ended.")
        if calls := list(self._in_flight.values()):
            try:
                deadline = time.monotonic() + seconds
                await asyncio.wait(calls, timeout=GRACE_SECONDS)
                if paid := self.halt.on_the_wire:
                    waiting = f"Waiting up to {seconds:g} s for {paid} paid answers. Ctrl-C gives them up."
                    logging.getLogger("arena").warning(waiting)
                while self.halt.on_the_wire and time.monotonic() < deadline:
                    await asyncio.wait(calls, timeout=0.05)
                await asyncio.sleep(0)
            finally:
                self._commit()
                for call in calls:
                    call.cancel()
            await asyncio.gather(*calls, return_exceptions=True)
        if self.log.exists:
            with suppress(RunStopped):
                self._open()

    def _open(self) -> None:
        if self._opened:
            return
        for line in self._lines():
            if line.price:
                self.log.reprice(line.spec, line.price)
        self.log.add_spending_to(self.meter)
        self.meter.calls += self._earlier.calls
        self.meter.known_usd += self._earlier.usd
        for key, usd in self.log.read("SELECT key, usd FROM batched"):
            self._budget.owe(key, usd)
        self._opened = True

    def _landed(self, key: str, call: asyncio.Task[Completion]) -> None:
        """Calls that ended in one round of the event loop are committed together."""
        self._commit()
        del self._in_flight[key]
        if not call.cancelled():
            call.exception()  # Marks it as seen, in case every caller has gone.

    async def _call(self, line: Backend, entry: PlannedCall, request: Request) -> Completion:
        try:
            await self._budget.reserve(entry.key, line.most_usd(request) if self._options.max_usd else 0.0)
        except RunStopped as stop:
            self._unlogged.append(EndedCall(entry, Completion("", "budget", str(stop)), 0.0))
            raise
        try:
            self.halt.check()
            self.halt.on_the_wire += line.is_users
            try:
                completion = _graded(await line.model.complete(request), request)
            finally:
                self.halt.on_the_wire -= line.is_users
            if completion.status in UNSETTLED:
                raise Pending(completion.detail)
            usd = line.usd(completion)
            self._unlogged.append(EndedCall(entry, completion, usd, request.step))
            self.meter.add(completion.input_tokens + completion.output_tokens, usd)
            line.dearest = max(line.dearest, usd or 0.0)
            self._watch_refusals(entry, request.step, completion)
            return completion
        except Pending as pending:
            self._unlogged.append(EndedCall(entry, Completion("", "transport_error", str(pending)), 0.0))
            raise
        finally:
            self._budget.release(entry.key)

    def _watch_refusals(self, entry: PlannedCall, step: str, completion: Completion) -> None:
        """All forks of one filtered post may be refused. A streak across posts is about the request."""
        kind = entry.spec, entry.role, step
        if completion.status != "refused":
            self._refused.pop(kind, None)
            return
        cases = self._refused.setdefault(kind, [])
        cases.append("/".join(entry.path.split("/")[:3]))
        if len(cases) >= self._options.max_refusals and len(set(cases)) > 1:
            self.halt.stop(
                f"{entry.spec} refused {len(cases)} calls in a row as {entry.role} "
                f"({completion.detail.rstrip('.') or 'it declined'}). Raise max_refusals to go on."
            )

    def _commit(self) -> None:
        if calls := self._unlogged:
            self._unlogged = []
            try:
                self.log.add(calls)
            except RunStopped as stop:
                self._log_failure = str(self.halt.stop(str(stop)))


def _sendable(request: Request) -> Request:
    if all(content.isascii() for _, content in request.messages):
        return request
    return replace(request, messages=tuple(Message(r, well_formed(c)) for r, c in request.messages))


def _graded(completion: Completion, request: Request) -> Completion:
    if (text := well_formed(completion.text)) != completion.text:
        completion = replace(completion, text=text)
    if request.check and completion.status in ANSWERED and (status := request.check(text)) != "ok":
        return replace(completion, status=status)
    return completion


@dataclass(frozen=True)
class BookedModel:
    """A back end in one role, whose calls go through the ledger or through a dry run."""

    book: Callable[[Backend, str, Request], Awaitable[Completion]]
    line: Backend
    role: str

    @property
    def reads_tokens(self) -> bool:
        return self.line.model.reads_tokens

    async def complete(self, request: Request) -> Completion:
        return await self.book(self.line, self.role, request)
