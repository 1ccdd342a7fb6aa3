"""What differs between the providers' APIs, and the SDK client that both are reached through."""

import asyncio
import gc
import json
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any, ClassVar

from pydantic_core import to_json

from arena.core.call_options import CallOptions
from arena.core.calls import Completion, Request
from arena.llm.api.address import Address
from arena.llm.api.faults import Fault, checked_body, classify, parsed
from arena.llm.api.hosts import host_of, is_loopback, is_makers

Json = dict[str, Any]
Result = tuple[int, Any]
"""The HTTP status and the body of one call in a batch."""

CONNECT_SECONDS = 10
MOST_TOKENS = 10**9
_ACCOUNT_HEADERS = ("openai-organization", "openai-project")


class Provider(ABC):
    """One server. Its SDK is imported at the first call, and never retries by itself."""

    path: ClassVar[str]
    client_class: ClassVar[str]
    charges_the_cap: ClassVar[bool]
    """Whether the whole token cap counts against the limit for the minute, used or not."""

    def __init__(self, address: Address, options: CallOptions) -> None:
        self._address, self._concurrency, self._timeout = address, options.concurrency, options.timeout
        self._as_first_released = options.request_version == 1
        self._client: Any = None

    @abstractmethod
    def body(self, model: str, request: Request, cap: int, adaptations: frozenset[str]) -> Json: ...

    @property
    def cap_field(self) -> str:
        return "max_tokens"

    @abstractmethod
    def marks_prefixes(self, model: str) -> bool:
        """Whether the model's prompt cache is written where a request says so, and at a price."""

    @abstractmethod
    def read(self, reply: Json) -> Completion:
        """May raise Fault, or whatever a reply of the wrong shape brings about."""

    @abstractmethod
    async def submit(self, bodies: Mapping[str, Json], tag: str) -> str:
        """Start a batch, and return its id."""

    @abstractmethod
    async def find(self, tag: str, size: int, since: float) -> list[str]:
        """The ids of the batches that could be the one submitted with this tag."""

    @abstractmethod
    async def results(self, batch: str) -> dict[str, Result] | None:
        """By key, or None while the batch runs."""

    async def post(self, body: Json) -> Json:
        content = to_json(body)
        # The SDK's own timeout starts again with every byte, and some servers send spaces while they work.
        with self._sdk() as client:
            async with asyncio.timeout(self._timeout):
                raw = await client.post_bytes(self._address.url + self.path, content)
        return checked_body(200, parsed(raw))

    async def aclose(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    @contextmanager
    def _sdk(self) -> Iterator[Any]:
        """The client, with its errors turned into faults."""
        sdk = _imported(self._address.provider)
        self._client = self._client or self._connect(sdk)
        try:
            yield self._client
        except sdk.APIStatusError as error:
            response = error.response
            raise classify(response.status_code, parsed(response.content), response.headers) from None
        except Fault:
            raise
        except Exception as error:
            # Besides their own errors, the SDKs let through those of aiohttp, httpx2 and json.
            cause = error.__cause__ or error
            raise Fault("unreachable", str(cause) or f"no answer ({type(cause).__name__})") from None

    def _connect(self, sdk: Any) -> Any:
        import httpx2

        from arena.llm.api.http_client import http_client
        from arena.llm.api.sdk_client import client_class

        address, pool = self._address, self._concurrency + 4
        at_the_maker = is_makers(address.provider, address.url)
        if address.key and address.key_is_the_makers and not (at_the_maker or is_loopback(address.url)):
            logging.getLogger("arena").warning(
                f"warning: the key in {address.key_env} goes to {host_of(address.url)}. If it is not meant "
                'for that server, stop now and set key_env, or key_env: "" to send none.'
            )
        connect = min(self._timeout, CONNECT_SECONDS)
        return client_class(getattr(sdk, self.client_class), () if at_the_maker else _ACCOUNT_HEADERS)(
            # Given no key at all, an SDK would look for credentials of its own.
            api_key=self._address.key or "none",
            base_url=self._address.url,
            default_headers=self._address.headers,
            default_query=dict(self._address.query),
            max_retries=0,
            timeout=httpx2.Timeout(self._timeout, connect=connect),
            http_client=http_client(sdk, address.url, pool, connect),
        )


@cache
def _imported(name: str) -> Any:
    """An SDK makes a great many objects and no garbage, so the collector would only slow its import."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return import_module(name)
    finally:
        if collecting:
            gc.enable()


def count(usage: Any, *path: str) -> int:
    """A token count from a reply's usage, where any part may be null, absent or absurd. Then it is 0."""
    for name in path:
        usage = usage.get(name) if isinstance(usage, dict) else None
    return int(usage) if isinstance(usage, int | float) and 0 < usage < MOST_TOKENS else 0


def shared_ends(messages: list[Json]) -> list[Json]:
    """Where to mark the cache. Forks differ in the last message alone, and a write costs extra."""
    return [messages[index] for index in {0, len(messages) - 2}] if len(messages) > 1 else []


def json_lines(raw: bytes) -> list[Json]:
    return [json.loads(line) for line in raw.splitlines() if line.strip()]
