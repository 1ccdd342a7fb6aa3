"""A served model whose calls are gathered and sent through the provider's batch API.

The call log notes a batch before it is submitted. So after a kill at any moment it is found again at the
provider, and not paid for twice.
"""

import asyncio
import json
import re
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from arena.core.calls import Completion, Request
from arena.core.errors import Pending
from arena.llm.api.faults import OF_THE_REQUEST, Fault, checked_body
from arena.llm.api.provider import Result
from arena.llm.api.served import Attempt, Call, ServedModel
from arena.llm.call_log import CallLog
from arena.llm.limits import Meter

T = TypeVar("T")

QUIET_SECONDS = 0.5
"""A batch goes once no call has joined it for this long."""
MOST_CALLS, MOST_BYTES = 20_000, 100_000_000
FIRST_POLL, LONGEST_POLL = 0.2, 60.0
CLOCK_SKEW = 3600

_QUEUE_FULL = re.compile(r"enqueued token|token_limit_exceeded", re.IGNORECASE)
_ANY_BATCHED = """SELECT EXISTS (SELECT 1 FROM calls WHERE spec = ? AND batched)
    OR EXISTS (SELECT 1 FROM batched WHERE key = ?)"""


class _TooMany(Exception):
    """The batch is over the account's limit on queued tokens. Its calls join smaller ones."""


@dataclass
class _Gathering:
    tag: str = field(default_factory=lambda: uuid.uuid4().hex)
    calls: dict[str, tuple[Attempt, float]] = field(default_factory=dict)
    size: int = 0
    closed: bool = False


@dataclass(frozen=True)
class BatchAccounts:
    """Where a batched model keeps its accounts."""

    log: CallLog
    meter: Meter
    most_usd: Callable[[Request], float]


class BatchedModel(ServedModel):
    def keep(self, accounts: BatchAccounts) -> None:
        self._accounts, self._log = accounts, accounts.log
        self._gathering = _Gathering(closed=True)
        self._batches: dict[str, asyncio.Task[None]] = {}
        self._first_call, self._proven = asyncio.Lock(), False
        self._most_calls, self._turn = MOST_CALLS, asyncio.Lock()

    async def aclose(self) -> None:
        for task in self._batches.values():
            task.cancel()
        await asyncio.gather(*self._batches.values(), return_exceptions=True)

    async def _exchange(self, call: Call) -> Completion:
        # One live call shows what the server rejects, before a whole batch has to fail for it.
        async with self._first_call:
            if not self._proven and not self._log.read(_ANY_BATCHED, self._spec, call.request.key)[0][0]:
                completion = await self._live(call)
                self._proven = True
                return completion
            self._proven = True
        retries = 0
        while True:
            try:
                return replace(await self._batched(call), retries=retries, batched=True)
            except _TooMany:
                continue
            except Fault as fault:
                self._log.write(("DELETE FROM batched WHERE key = ?", [(call.request.key,)]))
                if fault.kind == "fatal":
                    raise self._endpoint.halt.stop(self._describe(fault)) from None
                if fault.kind == "rejected" and self._give_way(call, fault):
                    continue
                if fault.kind in OF_THE_REQUEST:
                    raise
                if (retries := retries + 1) > self._endpoint.options.retries:
                    raise Pending(self._describe(fault)) from None

    async def _batched(self, call: Call) -> Completion:
        if (stored := await self._result(call.request, self._prepare(call))) is None:
            raise Fault("transient", "the batch brought no result for this call")
        (status, reply), sent = stored
        call.sent = sent._replace(body=call.sent.body)
        return self._take(checked_body(status, reply), call)

    async def _result(self, request: Request, attempt: Attempt) -> tuple[Result, Attempt] | None:
        query = "SELECT tag, result, adaptations, shortened FROM batched WHERE key = ?", request.key
        rows = self._log.read(*query)
        if not rows or rows[0][1] is None:
            batch = self._follow(rows[0][0]) if rows else self._join(request, attempt)
            self._accounts.meter.batched += 1
            try:
                await asyncio.shield(batch)
            finally:
                self._accounts.meter.batched -= 1
            rows = self._log.read(*query)
        if not rows:
            return None
        _, result, adaptations, shortened = rows[0]
        return json.loads(result), Attempt({}, tuple(json.loads(adaptations)), bool(shortened))

    def _follow(self, tag: str) -> asyncio.Task[None]:
        if tag not in self._batches:
            self._batches[tag] = asyncio.create_task(self._collect(tag))
        return self._batches[tag]

    def _join(self, request: Request, attempt: Attempt) -> asyncio.Task[None]:
        group = self._gathering
        if group.closed or len(group.calls) >= self._most_calls or group.size >= MOST_BYTES:
            group = self._gathering = _Gathering()
            self._batches[group.tag] = asyncio.create_task(self._send(group))
        group.calls[request.key] = attempt, self._accounts.most_usd(request)
        group.size += len(json.dumps(attempt.body))
        return self._batches[group.tag]

    async def _send(self, group: _Gathering) -> None:
        seen = 0
        while seen < (seen := len(group.calls)):
            await asyncio.sleep(QUIET_SECONDS)
        group.closed = True
        async with self._turn if self._most_calls < MOST_CALLS else nullcontext():
            if len(group.calls) > self._most_calls:
                raise _TooMany
            await self._submit(group)

    async def _submit(self, group: _Gathering) -> None:
        self._endpoint.halt.check()
        rows = [
            (k, group.tag, usd, json.dumps(a.adaptations), a.shortened) for k, (a, usd) in group.calls.items()
        ]
        self._log.write(
            ("INSERT INTO batches VALUES (?, NULL, ?, ?)", [(group.tag, len(rows), time.time())]),
            ("INSERT OR REPLACE INTO batched VALUES (?, ?, ?, ?, ?, NULL)", rows),
        )
        try:
            batch = await self._provider.submit({k: a.body for k, (a, _) in group.calls.items()}, group.tag)
        except Fault as fault:
            if fault.kind in ("fatal", *OF_THE_REQUEST) or _QUEUE_FULL.search(fault.message):
                raise self._abandon(group.tag, fault) from None
            # It may have arrived all the same, so look for it before sending it again.
            await asyncio.sleep(min(fault.wait or 1.0, LONGEST_POLL))
        else:
            self._log.write(("UPDATE batches SET id = ? WHERE tag = ?", [(batch, group.tag)]))
        group.calls.clear()
        await self._collect(group.tag)

    async def _collect(self, tag: str) -> None:
        """Store the batch's results, and forget its calls that have none."""
        ((batch, size, submitted),) = self._log.read(
            "SELECT id, size, submitted FROM batches WHERE tag = ?", tag
        )
        keys = {key for (key,) in self._log.read("SELECT key FROM batched WHERE tag = ?", tag)}
        candidates = [batch]
        if batch is None:
            taken = {known for (known,) in self._log.read("SELECT id FROM batches")}
            found = await self._ask(tag, partial(self._provider.find, tag, size, submitted - CLOCK_SKEW))
            candidates = [candidate for candidate in found if candidate not in taken]
        for candidate in candidates:
            results = await self._await_results(tag, candidate)
            if own := keys & results.keys():
                rows = [(self._address.redact(json.dumps(results[key]), shortest=12), key) for key in own]
                self._log.write(
                    ("UPDATE batched SET result = ? WHERE key = ?", rows),
                    ("UPDATE batches SET id = ? WHERE tag = ?", [(candidate, tag)]),
                )
                break
        self._forget(tag)

    async def _await_results(self, tag: str, batch: str) -> dict[str, Result]:
        wait = FIRST_POLL
        while (results := await self._ask(tag, partial(self._provider.results, batch))) is None:
            await asyncio.sleep(wait)
            wait = min(wait * 1.3, LONGEST_POLL)
        return results

    async def _ask(self, tag: str, question: Callable[[], Awaitable[T]]) -> T:
        try:
            return (await self._endpoint.run(question, self._health, self._describe))[0]
        except Fault as fault:
            raise self._abandon(tag, fault) from None

    def _abandon(self, tag: str, fault: Fault) -> Exception:
        self._forget(tag)
        ((size,),) = self._log.read("SELECT size FROM batches WHERE tag = ?", tag)
        if size > 1 and _QUEUE_FULL.search(fault.message):
            self._most_calls = min(self._most_calls, (size + 1) // 2)
            return _TooMany()
        fault = Fault(fault.kind, fault.message, cause="the batch was not taken")
        return self._endpoint.halt.stop(f"{self._describe(fault)} With batch=false the calls go one by one.")

    def _forget(self, tag: str) -> None:
        self._log.write(("DELETE FROM batched WHERE tag = ? AND result IS NULL", [(tag,)]))
