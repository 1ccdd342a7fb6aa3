"""An SDK's client, spared the work that is the same for every call: calls differ in their bodies alone."""

from functools import cached_property
from typing import Any

import httpx2

from arena.llm.api.http_client import RepeatedRequest


def client_class(sdk_class: Any, withheld: tuple[str, ...]) -> Any:
    """It sends neither the withheld headers nor those that report on this machine."""

    class Client(sdk_class):  # type: ignore[misc]
        options_seen: Any = None
        request_seen: tuple[object, Any] = (None, None)

        @cached_property
        def default_headers(self) -> dict[str, str]:
            headers, unsent = super().default_headers.items(), ("x-stainless", *withheld)
            return {k: v for k, v in headers if isinstance(v, str) and not k.lower().startswith(unsent)}

        async def post_bytes(self, url: str, content: bytes) -> bytes:
            """The SDKs' typed methods spend more CPU on checking a body than on all the rest."""
            if (seen := self.options_seen) and seen.url == url:
                response = await super().request(
                    httpx2.Response, seen.model_copy(update={"content": content})
                )
            else:
                response = await self.post(url, cast_to=httpx2.Response, content=content)
            return bytes(response.content)

        async def request(self, cast_to: Any, options: Any, **how: Any) -> Any:
            if isinstance(getattr(options, "content", None), bytes):
                self.options_seen = options.model_copy(update={"content": None})
            return await super().request(cast_to, options, **how)

        def _build_request(self, options: Any, **how: Any) -> Any:
            if not isinstance(content := getattr(options, "content", None), bytes):
                return super()._build_request(options, **how)
            if self.request_seen[0] != (about := (options.url, options.headers, how)):
                self.request_seen = about, super()._build_request(options, **how)
            return RepeatedRequest(self.request_seen[1], content)

    Client.__name__ = sdk_class.__name__  # the User-Agent header names the class
    return Client
