"""Prompt templates: the built-in files, and a user's replacements for them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from arena.catalog.text_files import read_text
from arena.core.call_path import digest
from arena.core.errors import InputError, suggest

if TYPE_CHECKING:
    from jinja2 import Environment

PROMPT_FOLDER = Path(__file__).parent / "prompts"


def prompt_names() -> list[str]:
    return sorted(path.stem for path in PROMPT_FOLDER.glob("*.j2"))


@cache
def _environment(trusted: bool) -> "Environment":
    from jinja2 import Environment, StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    kind = Environment if trusted else ImmutableSandboxedEnvironment
    environment = kind(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    # A JSON string can't be closed from inside, so quoted text can't pose as instructions or as another turn.
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    return environment


class Prompt:
    """A template; call it with its variables to get the text."""

    def __init__(self, path: Path, trusted: bool) -> None:
        from jinja2 import TemplateSyntaxError

        source = read_text(path)
        self._path = path
        self.hash = digest(source)
        try:
            self._template = _environment(trusted).from_string(source)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.message}") from None
        # Jinja copies these at every render, and a ChainMap is slow to copy.
        self._template.globals = dict(self._template.globals)

    def __call__(self, **variables: object) -> str:
        try:
            return self._template.render(variables).strip()
        except Exception as error:  # a template can raise whatever its expressions do
            known = ", ".join(sorted(variables))
            raise InputError(f"{self._path}: {error}. This prompt's variables are: {known}.") from None


@cache
def _built_in(name: str) -> Prompt:
    return Prompt(PROMPT_FOLDER / f"{name}.j2", trusted=True)


def load_prompt(name: str, override: Path | None = None) -> Prompt:
    return Prompt(override, trusted=False) if override else _built_in(name)


def check_overrides(overrides: Mapping[str, Path]) -> None:
    for name, path in overrides.items():
        if name not in prompt_names():
            raise InputError(f'unknown prompt "{name}". {suggest(name, prompt_names())}')
        load_prompt(name, path)
