"""A command to print for the user to run, in their own shell and without their credentials."""

import os
import re
import shlex
from collections.abc import Sequence
from urllib.parse import parse_qsl, urlencode, urlsplit

from arena.core.secrets import has_clear_login, public, without_login
from arena.core.spec import split_specs

MASK = "HIDDEN"
_HARMLESS_FIELDS = re.compile(r"([a-z]+[_-])?(version|region|deployment|tenant|project)", re.IGNORECASE)


def command_line(module: str, arguments: Sequence[str], windows: bool = os.name == "nt") -> str:
    shown = [_masked(argument) for argument in arguments]
    line = f"  python -m {module} {' '.join(map(_quoted_for_windows if windows else shlex.quote, shown))}"
    return line if shown == list(arguments) else f"{line}\nIn place of {MASK}, put what you gave before."


def _masked(argument: str) -> str:
    key, _, value = argument.partition("=")
    if "://" in value:
        return f"{key}={','.join(map(_masked_url, split_specs(value)))}"
    return argument if public(value, key.rpartition(".")[2], True) == value else f"{key}={MASK}"


def _masked_url(spec: str) -> str:
    before, slashes, rest = spec.partition("://")
    if not slashes:
        return spec
    url = f"url://{rest}"
    login = f"{MASK}@" if not has_clear_login(url) or "@" in urlsplit(url).netloc else ""
    place, mark, query = without_login(url).removeprefix("url://").partition("?")
    fields = parse_qsl(query)
    shown = [(name, value if _HARMLESS_FIELDS.fullmatch(name) else MASK) for name, value in fields]
    return f"{before}://{login}{place}{mark}{query if shown == fields else urlencode(shown)}"


def _quoted_for_windows(argument: str) -> str:
    """cmd.exe knows no single quotes, and PowerShell reads a bare comma as a list."""
    if re.fullmatch(r"[\w=:./\\-]+", argument):
        return argument
    return '"' + re.sub(r'(\\*)("|$)', lambda end: 2 * end[1] + 2 * end[2], argument) + '"'
