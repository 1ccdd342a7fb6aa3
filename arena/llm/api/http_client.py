"""The HTTP client that the SDKs are given."""

from typing import Any

import httpx2

KEEP_ALIVE_SECONDS = 4


def http_client(sdk: Any, pool: int) -> Any:
    class Client(sdk.DefaultAioHttpClient):  # type: ignore[misc]
        """A run's requests differ in their bodies alone, so the rest is parsed and merged once."""

        like: tuple[object, Any] = (None, None)

        def build_request(self, method: str, url: Any, *, content: Any = None, **rest: Any) -> Any:
            if not isinstance(content, bytes) or self.cookies:
                return super().build_request(method, url, content=content, **rest)
            if self.like[0] != (method, url, rest):
                self.like = (method, url, rest), super().build_request(method, url, content=content, **rest)
            like = self.like[1]
            request = httpx2.Request(
                method, like.url, stream=httpx2.ByteStream(content), extensions=like.extensions
            )
            request.headers = httpx2.Headers(like.headers, encoding="ascii")
            request.headers["Content-Length"] = str(len(content))
            request.read()
            return request

    limits = httpx2.Limits(
        max_connections=pool, max_keepalive_connections=pool, keepalive_expiry=KEEP_ALIVE_SECONDS
    )
    return Client(limits=limits, follow_redirects=False)
