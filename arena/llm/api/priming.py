"""Calls that start alike wait for the first, which writes the prompt cache for the rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from arena.core.calls import Request
from arena.llm.lengths import characters

T = TypeVar("T")

SHORTEST_PREFIX = 2048
"""In characters. No model caches less than 512 tokens."""
WARM_SECONDS = 240
"""Anthropic keeps a prefix for five minutes."""
MOST_REMEMBERED = 2048


class Primer:
    def __init__(self) -> None:
        self._first: dict[int, asyncio.Event] = {}
        self._written: dict[int, float] = {}

    async def send(self, request: Request, call: Callable[[], Awaitable[T]]) -> T:
        shared = request.messages[:-1]
        if characters(shared) < SHORTEST_PREFIX:
            return await call()
        # A schema goes before the messages in the cached text.
        prefix = hash((shared, str(request.schema)))
        if first := self._first.get(prefix):
            await first.wait()
        if first or time.monotonic() - self._written.get(prefix, -float("inf")) < WARM_SECONDS:
            return await call()
        self._first[prefix] = asyncio.Event()
        try:
            result = await call()
        finally:
            self._first.pop(prefix).set()
        self._written[prefix] = time.monotonic()
        if len(self._written) > MOST_REMEMBERED:
            del self._written[next(iter(self._written))]
        return result
