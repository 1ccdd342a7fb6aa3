"""One server, shared by all its models: how many calls it gets, how fast, and when to give up on it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from arena.core.call_options import CallOptions
from arena.core.call_path import rng
from arena.core.errors import Pending, RunStopped
from arena.llm.api.faults import OF_THE_REQUEST, Fault
from arena.llm.limits import Pace

T = TypeVar("T")

FIRST_WAIT = 0.25
LONGEST_BACK_OFF = 6.0
"""For all but rate limits, which may take a minute to lift."""
SHORTEST_STREAK = 8
"""Fewer failures in a row could be chance, however long they took."""


class Halt:
    """Set once no further call can succeed. Calls that are still queued then stop too."""

    def __init__(self) -> None:
        self._reason = ""
        self.on_the_wire = 0
        """Calls that are being paid for, and whose answers are worth waiting for."""

    def stop(self, reason: str) -> RunStopped:
        self._reason = self._reason or reason
        return RunStopped(self._reason)

    def check(self) -> None:
        if self._reason:
            raise RunStopped(self._reason)


@dataclass
class _Streak:
    since: float
    failures: int = 0
    calls: set[object] = field(default_factory=set)


class Health:
    """Whether one model still answers. A server may lose one model and keep the rest."""

    def __init__(self, options: CallOptions) -> None:
        self._options = options
        self._on_the_wire = self.answers = 0
        self._streaks: dict[bool, _Streak] = {}
        """The failures since the last success: those that said to wait, and the others."""

    async def watch(self, attempt: Callable[[], Awaitable[T]]) -> T:
        self._on_the_wire += 1
        try:
            result = await attempt()
        finally:
            self._on_the_wire -= 1
        self._streaks.clear()
        self.answers += 1
        return result

    def outage(self, fault: Fault, call: object, started: float) -> float | None:
        """Note a failure. The seconds without an answer, if it is time to give up."""
        streak = self._streaks.setdefault(fault.asks_to_wait, _Streak(started))
        streak.failures += 1
        streak.calls.add(call)
        patience = self._options.patience + (3 * self._options.max_wait if fault.asks_to_wait else 0)
        lasted = time.monotonic() - streak.since
        # One call that always fails, or a few beside many slow ones, says nothing about the server.
        widespread = streak.failures >= SHORTEST_STREAK and len(streak.calls) > max(self._on_the_wire, 1)
        return lasted if widespread and lasted > patience else None


class _Tries:
    """When one call gives up. Failures during an outage that the user chose to sit out are not its own."""

    def __init__(self, options: CallOptions, health: Health) -> None:
        self._retries, self._health = options.retries, health
        self._patience = options.patience if "patience" in options.model_fields_set else 0.0
        self._answers, self._quiet_since, self._own = health.answers, time.monotonic(), 0

    def used_up(self, retries: int) -> bool:
        if self._health.answers > self._answers:
            self._answers, self._quiet_since = self._health.answers, time.monotonic()
            self._own += 1
        waited = time.monotonic() - self._quiet_since
        return self._own > self._retries or (retries >= self._retries and waited >= self._patience)


class Endpoint:
    def __init__(self, options: CallOptions, halt: Halt) -> None:
        self.options, self.halt = options, halt
        self._slots = asyncio.Semaphore(options.concurrency)
        self._requests = Pace(options.rpm) if options.rpm else None
        self.tokens = Pace(options.tpm) if options.tpm else None
        self._paused_until = 0.0

    async def run(
        self,
        attempt: Callable[[], Awaitable[T]],
        health: Health,
        describe: Callable[[Fault], str],
        tokens: Callable[[], int] = lambda: 0,
        give_way: Callable[[Fault], bool] = lambda fault: False,
    ) -> tuple[T, int]:
        """The attempt's result and the retries it took. A request that can't give way raises its fault."""
        # A call keeps its slot while it waits, so a struggling server gets less work and not more.
        async with self._slots:
            retries, tries = 0, _Tries(self.options, health)
            while True:
                await self._take_turn(booked := tokens() if self.tokens else 0)
                started = time.monotonic()
                self.halt.on_the_wire += 1
                try:
                    return await health.watch(attempt), retries
                except Fault as fault:
                    if self.tokens:
                        self.tokens.correct(-booked)
                    if fault.kind == "rejected" and give_way(fault):
                        continue
                    if fault.kind in OF_THE_REQUEST:
                        raise
                    if fault.kind == "fatal":
                        raise self.halt.stop(describe(fault)) from None
                    if lasted := health.outage(fault, attempt, started):
                        reason = f"{describe(fault)} Nothing has got through for {lasted:.0f} s."
                        raise self.halt.stop(reason) from None
                    if tries.used_up(retries):
                        raise Pending(describe(fault)) from None
                    wait = self._back_off(fault, retries)
                finally:
                    self.halt.on_the_wire -= 1
                await asyncio.sleep(wait)
                retries += 1

    async def _take_turn(self, tokens: int) -> None:
        self.halt.check()
        await self._sit_out_pause()
        if self.tokens:
            await self.tokens.take(tokens)
        if self._requests:
            await self._requests.take(1)
        self.halt.check()

    async def _sit_out_pause(self) -> None:
        while (wait := self._paused_until - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    def _back_off(self, fault: Fault, retries: int) -> float:
        wait = FIRST_WAIT * 2.0 ** min(retries, 10) * rng("back off", retries).uniform(0.75, 1.25)
        if fault.kind != "busy":
            wait = min(wait, LONGEST_BACK_OFF)
        if fault.asks_to_wait:
            pause = min(wait if fault.wait is None else fault.wait, self.options.max_wait)
            self._paused_until = max(self._paused_until, time.monotonic() + pause)
        return min(wait, self.options.max_wait)
