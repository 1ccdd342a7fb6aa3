"""Where a served model is, and the credentials for it. Nothing here imports an SDK."""

import base64
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from arena.core.errors import InputError
from arena.core.systems import System, without_secrets

PROVIDER_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}

# Each SDK appends these itself.
_ENDINGS = {"openai": r"(/chat/completions)?/*$", "anthropic": r"(/v1(/messages)?)?/*$"}
_BARE_HOST = re.compile(r"@(localhost\b|[\w.-]+:\d+(/|$)|[\w-]+(\.[\w-]+)+/|\d+(\.\d+){3}|https?\b|$)")


@dataclass(frozen=True)
class Address:
    provider: str
    url: str
    """Without credentials or query, so fit to show and to store."""
    key_env: str
    key: str = field(repr=False)
    login: str = field(repr=False)
    """The URL's user:password."""
    query: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def key_is_the_makers(self) -> bool:
        return self.key_env == f"{self.provider.upper()}_API_KEY"

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Basic {self._basic}"} if self.login else {}

    @property
    def _basic(self) -> str:
        return base64.b64encode(self.login.encode()).decode()

    def redact(self, text: str, shortest: int = 4) -> str:
        """The text without this address's credentials, which servers like to quote."""
        user, _, password = self.login.partition(":")
        secrets = [self.key, self._basic, password or user, *(value for _, value in self.query)]
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= shortest:
                text = text.replace(secret, "[hidden]").replace(quote(secret, safe=""), "[hidden]")
        return text


def address_of(system: System, needs_key: bool = True) -> Address:
    """The address in an openai: or anthropic: SPEC, or InputError."""
    name, stated, provider = system.parsed.public, system.parsed.url, system.parsed.prefix
    if _BARE_HOST.search(name):
        model = name.partition("@")[0]
        raise InputError(
            f'"{model}@...": a URL starts with its scheme, as in {model}@http://localhost:8000/v1.'
        )
    url = stated or os.environ.get(f"{provider.upper()}_BASE_URL") or PROVIDER_URLS[provider]
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", url):
        shown = without_secrets(url)
        raise InputError(f'"{name}": "{shown}" is not a usable URL. Write it like http://localhost:8000/v1.')
    login, _, host = parts.netloc.rpartition("@")
    base = f"{parts.scheme}://{host}{re.sub(_ENDINGS[provider], '', parts.path.rstrip('/'), count=1)}"
    key_env = f"{provider.upper()}_API_KEY" if system.key_env is None else system.key_env
    required = needs_key and (bool(system.key_env) or base == PROVIDER_URLS[provider])
    key = _key(name, key_env, required)
    return Address(provider, base, key_env, key, unquote(login), tuple(parse_qsl(parts.query)))


def _key(name: str, variable: str, required: bool) -> str:
    if not re.fullmatch(r"\w*", variable):
        raise InputError(f'"{name}": key_env takes the name of an environment variable, not the key itself.')
    key = os.environ.get(variable, "").strip() if variable else ""
    if required and not key:
        raise InputError(
            f'"{name}" needs an API key. Set {variable or "key_env"}, or name a server that needs none, '
            f"as in {name}@http://localhost:8000/v1."
        )
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{variable} holds a space or a character that no API key has. Copy the key again.")
    return key
