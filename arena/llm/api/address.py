"""Where a served model is, and the credentials for it. Nothing here imports an SDK."""

import base64
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from arena.core.errors import InputError
from arena.core.secrets import HIDDEN, has_clear_login, names_a_variable, secrets_in
from arena.core.systems import System
from arena.llm.api.hosts import is_azure

PROVIDER_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}

# Each SDK appends these itself.
_ENDINGS = {"openai": r"(/chat/completions)?/*$", "anthropic": r"(/v1(/messages)?)?/*$"}
_BARE_HOST = re.compile(r"@(.*:.*@|localhost\b|[\w.-]+:\d+(/|$)|[\w-]+(\.[\w-]+)+/|\d+(\.\d+){3}|https?\b|$)")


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
    own_headers: tuple[tuple[str, str], ...] = field(repr=False)
    other_secrets: tuple[str, ...] = field(repr=False)

    @property
    def key_is_the_makers(self) -> bool:
        return self.key_env == f"{self.provider.upper()}_API_KEY"

    @property
    def headers(self) -> dict[str, str]:
        login = {"Authorization": f"Basic {self._basic}"} if self.login else {}
        azure = {"api-key": self.key} if self.key and is_azure(self.url) else {}
        return login | azure | dict(self.own_headers)

    @property
    def _basic(self) -> str:
        return base64.b64encode(self.login.encode()).decode()

    @cached_property
    def _secrets(self) -> list[str]:
        user, _, password = self.login.partition(":")
        values = [value.removeprefix("Bearer ") for _, value in (*self.query, *self.own_headers)]
        secrets = [self.key, self._basic, password or user, *values, *self.other_secrets]
        return sorted(
            {*filter(None, secrets), *(quote(s, safe="") for s in secrets if s)}, key=len, reverse=True
        )

    def redact(self, text: str, shortest: int = 4) -> str:
        """The text without this address's credentials, which servers like to quote."""
        for secret in self._secrets:
            if len(secret) >= shortest:
                text = text.replace(secret, HIDDEN)
        return text


def base_url(provider: str, url: str) -> str:
    """Without credentials, query, or the ending that the SDK adds."""
    parts = urlsplit(url)
    path = re.sub(_ENDINGS[provider], "", parts.path.rstrip("/"), count=1)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"


def address_of(system: System, needs_key: bool = True) -> Address:
    """The address in an openai: or anthropic: SPEC, or InputError."""
    name, stated, provider = system.parsed.public, system.parsed.url, system.parsed.prefix
    if _BARE_HOST.search(name):
        model = name.partition("@")[0]
        raise InputError(
            f'"{model}@...": a URL starts with its scheme, as in {model}@http://localhost:8000/v1.'
        )
    url = stated or os.environ.get(f"{provider.upper()}_BASE_URL") or PROVIDER_URLS[provider]
    parts = urlsplit(url) if has_clear_login(url) and not re.search(r"\s", url) else None
    if not (parts and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
        # Not quoted, since there is no telling which part of it is a password.
        source = "what follows the @" if stated else f"{provider.upper()}_BASE_URL"
        raise InputError(
            f'"{name}": {source} is not a usable URL. '
            "Write it like http://localhost:8000/v1. In a password, write / as %2F, ? as %3F and # as %23."
        )
    base = base_url(provider, url)
    key_env = f"{provider.upper()}_API_KEY" if system.key_env is None else system.key_env
    key = _variable(name, "key_env", key_env)
    if needs_key and not key and (system.key_env or base == PROVIDER_URLS[provider]):
        raise InputError(
            f'"{name}" needs an API key. Set {key_env or "key_env"}, or name a server that needs none, '
            f"as in {name}@http://localhost:8000/v1."
        )
    if " " in key:
        raise InputError(f"{key_env} holds a space, which no API key has. Copy the key again.")
    headers = {header: _variable(name, "headers_env", each) for header, each in system.headers_env.items()}
    for header, value in headers.items():
        if not re.fullmatch(r"[\w-]+", header, re.ASCII):
            raise InputError(
                f'"{name}": write headers_env as {{HEADER: VARIABLE}}, such as {{api-key: MY_KEY}}.'
            )
        if needs_key and not value:
            raise InputError(f'"{name}" needs the header {header}. Set {system.headers_env[header]}.')
    login, query = unquote(parts.netloc.rpartition("@")[0]), tuple(parse_qsl(parts.query))
    others = tuple(secrets_in(system.parameters))
    return Address(provider, base, key_env, key, login, query, tuple(headers.items()), others)


def _variable(name: str, setting: str, variable: str) -> str:
    if not names_a_variable(variable):
        raise InputError(
            f'"{name}": {setting} takes the name of an environment variable that is set, not the key itself.'
        )
    value = os.environ.get(variable, "").strip() if variable else ""
    if not re.fullmatch(r"[ -~]*", value):
        raise InputError(f"{variable} holds a character that no API key has. Copy the key again.")
    return value
