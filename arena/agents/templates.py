"""Prompt templates: the built-in files, and a user's replacements for them."""

import json
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from arena.core.call_path import digest
from arena.core.errors import InputError, suggest
from arena.files.text import read_text

if TYPE_CHECKING:
    from jinja2 import Environment

_GUARDS = ("defined", "undefined", "default", "d")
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
        if not source.strip():
            raise InputError(f"{path}: the prompt is empty.")
        try:
            self._template = _environment(trusted).from_string(source)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.message}") from None
        self._source, self._checked = source, trusted
        # Jinja copies these at every render, and a ChainMap is slow to copy.
        self._template.globals = dict(self._template.globals)

    @cached_property
    def variables(self) -> set[str]:
        """Those that it needs, on any branch. One that it tests for, or has a default for, is not needed."""
        from jinja2 import meta, nodes

        tree = self._template.environment.parse(self._source)
        guards = (each for each in tree.find_all((nodes.Test, nodes.Filter)) if each.name in _GUARDS)
        guarded = {each.node.name for each in guards if isinstance(each.node, nodes.Name)}
        return meta.find_undeclared_variables(tree) - guarded

    def __call__(self, **variables: object) -> str:
        try:
            if not self._checked and (unknown := sorted(self.variables - variables.keys())):
                raise NameError(f"'{unknown[0]}' is undefined")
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


def override_notes(overrides: Mapping[str, Path], used: Collection[str]) -> Iterator[str]:
    """What a reader must know of replaced prompts that do less than they seem to."""
    for name, path in overrides.items():
        given = f"prompts.{name}={path.name}"
        if name not in used:
            others = f"It uses: {', '.join(sorted(used))}." if used else "It uses no prompt at all."
            yield f'{given} has no effect: this run never uses the prompt "{name}". {others}'
        elif left_out := sorted(_built_in(name).variables - load_prompt(name, path).variables):
            yield f"{given} leaves out what the built-in prompt shows: {', '.join(left_out)}."
