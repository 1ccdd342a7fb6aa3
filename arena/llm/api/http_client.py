"""The HTTP client that the SDKs are given. It hands a run's calls straight to aiohttp."""

from http import HTTPStatus
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
from multidict import CIMultiDict
from yarl import URL

KEEP_ALIVE_SECONDS = 4


class RepeatedRequest(httpx2.Request):
    """A request that the SDK has built, with another body."""

    def __init__(self, like: httpx2.Request, body: bytes) -> None:
        super().__init__(like.method, like.url, stream=httpx2.ByteStream(body), extensions=like.extensions)
        self.headers, self.like, self.body = like.headers, like, body

    def whole(self, cookies: httpx2.Cookies) -> httpx2.Request:
        parts: dict[str, Any] = {"content": self.body, "cookies": cookies, "extensions": self.extensions}
        return httpx2.Request(self.method, self.url, headers=self.headers_but("content-length"), **parts)

    def headers_but(self, *names: str) -> list[tuple[str, str]]:
        return [(name, value) for name, value in self.headers.multi_items() if name not in names]


class _ReadResponse(httpx2.Response):
    """One that aiohttp has already read and decompressed. Only an error's headers are ever looked at."""

    def __init__(self, reply: aiohttp.ClientResponse, body: bytes, request: httpx2.Request) -> None:
        headers = None if reply.status == HTTPStatus.OK else reply.raw_headers
        super().__init__(reply.status, headers=headers, stream=httpx2.ByteStream(body), request=request)
        self._content, self.is_closed, self.is_stream_consumed = body, True, True


class _Connections:
    """A pool that converts a request's URL and headers for aiohttp once, and not at every call."""

    def __init__(self, size: int, connect_seconds: float) -> None:
        connector = aiohttp.TCPConnector(
            limit=size, keepalive_timeout=KEEP_ALIVE_SECONDS, ssl=httpx2.create_ssl_context()
        )
        timeout = aiohttp.ClientTimeout(sock_connect=connect_seconds)
        cookies = aiohttp.CookieJar(unsafe=True, quote_cookie=False)  # unsafe: those of a bare IP address too
        self.session = aiohttp.ClientSession(connector=connector, timeout=timeout, cookie_jar=cookies)
        self._like: httpx2.Request | None = None

    async def send(self, request: RepeatedRequest) -> httpx2.Response:
        if request.like is not self._like:
            self._like, self._url = request.like, URL(str(request.url))
            self._headers = CIMultiDict(request.headers_but("content-length", "accept-encoding"))
        post = self.session.post(self._url, data=request.body, headers=self._headers, allow_redirects=False)
        async with post as reply:
            return _ReadResponse(reply, await reply.read(), request)


def _is_proxied(url: httpx2.URL) -> bool:
    return bool({url.scheme, "all"} & getproxies().keys()) and not proxy_bypass(url.netloc.decode())


def http_client(sdk: Any, url: str, pool: int, connect_seconds: float) -> Any:
    """Batches, and calls through a proxy, go the SDK's usual way."""
    direct = None if _is_proxied(httpx2.URL(url)) else _Connections(pool, connect_seconds)

    class Client(sdk.DefaultAioHttpClient):  # type: ignore[misc]
        async def send(self, request: httpx2.Request, **how: Any) -> Any:
            if not isinstance(request, RepeatedRequest):
                return await super().send(request, **how)
            return await (
                direct.send(request) if direct else super().send(request.whole(self.cookies), **how)
            )

        async def aclose(self) -> None:
            if direct:
                await direct.session.close()
            await super().aclose()

    limits = httpx2.Limits(
        max_connections=pool, max_keepalive_connections=pool, keepalive_expiry=KEEP_ALIVE_SECONDS
    )
    return Client(limits=limits, follow_redirects=False)
