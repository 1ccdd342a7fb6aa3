"""Keeps credentials out of whatever is shown or stored."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from arena.core.spec import split_specs

HIDDEN = "[hidden]"

_SECRET_NAME = re.compile(
    r"(api|access|private|subscription)[_-]?key|secret(key)?(?![a-z])|passw(or)?d|authorization|credential|cookie|headers$"
    r"|^(extra|default)_query$|^(auth|token)$|(access|auth|api|bearer|hf|refresh|session)[_-]?token$",
    re.IGNORECASE,
)
_WORD_WITH_URL = re.compile(r"\S*://\S*")
_LOGIN_WITHOUT_SCHEME = re.compile(r"@[^\s@/:]+:\S+@(?![a-z]+://)")


def has_clear_login(url: str) -> bool:
    """False if it can't be read, or if a / ? or # in a password may have ended the host too early."""
    try:
        parts = urlsplit(url)
        parts.port  # noqa: B018 - reading it is the check
    except ValueError:
        return False
    field, at, rest = parts.query.rpartition("@")
    in_query = at and ("=" not in field or "/" in rest or not parts.path)
    return not ({":", "@"} & set(parts.netloc) and (in_query or "@" in parts.path + parts.fragment))


def without_login(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if not has_clear_login(url):
        return f"{scheme}://{rest.rpartition('@')[2] if '@' in rest else HIDDEN}"
    netloc = urlsplit(url).netloc
    return f"{scheme}://{netloc.rpartition('@')[2]}{rest[len(netloc) :]}"


def without_secrets(text: str) -> str:
    """The text without the logins and queries of its URLs."""
    return _WORD_WITH_URL.sub(_public_word, text) if "://" in text else _LOGIN_WITHOUT_SCHEME.sub("@", text)


def _public_word(found: re.Match[str]) -> str:
    word = found[0].rstrip("\"'.,;:)")
    return ",".join(map(_public_spec, split_specs(word))) + found[0][len(word) :]


def _public_spec(spec: str) -> str:
    before, slashes, rest = spec.partition("://")
    if not slashes:
        return spec
    place, _, query = without_login(f"url://{rest}").removeprefix("url").partition("?")
    return before + place + (f"?{query}" if query and "=" not in query else "")


def names_a_variable(text: str) -> bool:
    """Whether it is the name of an environment variable, and not a key pasted in its place."""
    words = text.split("_")
    usual = text.isidentifier() and text.isupper() and all(len(w) <= 12 or w.isalpha() for w in words)
    return not text or usual or text in os.environ


def public(value: Any, name: str = "", in_parameters: bool = False) -> Any:
    """A setting, or any JSON, with its credentials hidden. ``name`` is the key that it stands under."""
    if name == "headers_env" and isinstance(value, dict):
        return {header: public(variable, "key_env") for header, variable in value.items()}
    if name in ("key_env", "headers_env"):
        return value if value is None or (isinstance(value, str) and names_a_variable(value)) else HIDDEN
    if in_parameters and value and not isinstance(value, bool) and _SECRET_NAME.search(name):
        return HIDDEN
    in_parameters = in_parameters or name == "parameters"
    if isinstance(value, dict):
        return {key: public(each, str(key), in_parameters) for key, each in value.items()}
    if isinstance(value, list):
        return [public(each, "", in_parameters) for each in value]
    return without_secrets(value) if isinstance(value, str) else value


def secrets_in(value: Any, secret: bool = False) -> Iterator[str]:
    """The values in a system's parameters that ``public`` hides by their names."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield from secrets_in(each, secret or bool(_SECRET_NAME.search(key)))
    elif isinstance(value, list):
        for each in value:
            yield from secrets_in(each, secret)
    elif secret and isinstance(value, str):
        yield from (value, value.removeprefix("Bearer "))
