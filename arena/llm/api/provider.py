"""What differs between the providers' APIs, and the SDK client that both are reached through."""

import asyncio
import gc
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache, cached_property
from importlib import import_module
from typing import Any, ClassVar

from pydantic_core import to_json

from arena.core.calls import Completion, Request
from arena.llm.api.address import Address
from arena.llm.api.faults import Fault, checked_body, classify, parsed

Json = dict[str, Any]
Result = tuple[int, Any]
"""The HTTP status and the body of one call in a batch."""

CONNECT_SECONDS = 10


class Provider(ABC):
    """One server. Its SDK is imported at the first call, and never retries by itself."""

    path: ClassVar[str]
    client_class: ClassVar[str]

    def __init__(self, address: Address, concurrency: int, timeout: float) -> None:
        self._address, self._concurrency, self._timeout = address, concurrency, timeout
        self._client: Any = None

    @abstractmethod
    def body(self, model: str, request: Request, cap: int, adaptations: frozenset[str]) -> Json: ...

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
        # The typed methods of the SDKs spend more CPU on checking the body than on all the rest.
        content = to_json(body)
        # The SDK's own timeout starts again with every byte, and some servers send spaces while they work.
        async with self._sdk() as client, asyncio.timeout(self._timeout):
            raw = await client.post(self._address.url + self.path, cast_to=bytes, content=content)
        return checked_body(200, parsed(raw))

    async def aclose(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    @asynccontextmanager
    async def _sdk(self) -> AsyncIterator[Any]:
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

        pool = self._concurrency + 4
        limits = httpx2.Limits(max_connections=pool, max_keepalive_connections=pool, keepalive_expiry=4)
        return _with_fixed_headers(getattr(sdk, self.client_class))(
            # Given no key at all, an SDK would look for credentials of its own.
            api_key=self._address.key or "none",
            base_url=self._address.url,
            default_headers=self._address.headers,
            default_query=dict(self._address.query),
            max_retries=0,
            timeout=httpx2.Timeout(self._timeout, connect=min(self._timeout, CONNECT_SECONDS)),
            http_client=sdk.DefaultAioHttpClient(limits=limits, follow_redirects=False),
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


def _with_fixed_headers(client_class: Any) -> Any:
    """The class with its headers worked out once, less those that report on this machine. Each costs CPU."""

    def default_headers(client: Any) -> dict[str, str]:
        headers = client_class.default_headers.fget(client).items()
        return {k: v for k, v in headers if isinstance(v, str) and not k.lower().startswith("x-stainless")}

    return type(client_class.__name__, (client_class,), {"default_headers": cached_property(default_headers)})


def count(usage: Any, *path: str) -> int:
    """A token count from a reply's usage, where any part may be null or absent."""
    for name in path:
        usage = usage.get(name) if isinstance(usage, dict) else None
    return max(int(usage), 0) if isinstance(usage, int | float) else 0


def json_lines(raw: bytes) -> list[Json]:
    return [json.loads(line) for line in raw.splitlines() if line.strip()]
