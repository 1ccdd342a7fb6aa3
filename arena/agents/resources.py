"""What an agent is built from: the run's models and prompts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from arena.agents.templates import Prompt, check_overrides, load_prompt, prompt_names
from arena.core.call_options import CallOptions
from arena.core.calls import Model
from arena.core.episode import Node
from arena.core.errors import InputError
from arena.core.spec import Kind
from arena.core.systems import System


class Resources:
    """Agents take their models and prompts when they are built, so a mistake shows before the first call."""

    def __init__(
        self,
        connect: Callable[[System, str], Model],
        overrides: Mapping[str, Path],
        announce: Callable[[Node], None] = lambda node: None,
        options: CallOptions | None = None,
    ) -> None:
        self._connect = connect
        self._overrides = overrides
        self.announce = announce
        """Shows a node to whoever is watching the run."""
        self.options = options or CallOptions()
        self.hashes: dict[str, str] = {}
        """Of all that shapes results and is no setting. A run refuses to resume when one has changed."""
        self.forecasters: list[str] = []
        """The SPECs of the trained forecasters that were built, also inside a user's class."""

    def model(self, system: System, role: str) -> Model:
        """The model behind a SPEC. The role, such as persuader or judge, is what its cost is booked under."""
        model = self._connect(system, role)
        if system.kind is Kind.HF:
            from arena.llm.hf.folders import weights_hash

            if weights := weights_hash(system.parsed.name):
                self.hashes[f"model in {system.spec}"] = weights
        return model

    def prompt(self, name: str) -> Prompt:
        prompt = load_prompt(name, self._overrides.get(name))
        self.hashes[_prompt_key(name)] = prompt.hash
        return prompt

    def asks_as_first_released(self, prompt: str) -> bool:
        """A user's replacement for one of the first prompts describes the first form of the answer."""
        return self.options.request_version == 1 or prompt in self._overrides

    @property
    def prompts_used(self) -> list[str]:
        return [name for name in prompt_names() if _prompt_key(name) in self.hashes]

    def booked_as(self, role: str) -> "Resources":
        """The same, hashes included, but every model's cost goes under one role."""
        booked = copy(self)
        booked._connect = lambda system, _: self._connect(system, role)
        return booked

    @contextmanager
    def of(self, system: System) -> Iterator["Resources"]:
        """With the system's own prompts. Their hashes go under its name, so others' stand beside them."""
        check_overrides(system.prompts)
        own = Resources(self._connect, {**self._overrides, **system.prompts}, self.announce, self.options)
        own.forecasters = self.forecasters
        yield own
        for name in system.prompts:
            if _prompt_key(name) not in own.hashes:
                used = ", ".join(own.prompts_used) or "none"
                raise InputError(f'"{system.name}" never uses the prompt "{name}". Its prompts are: {used}.')
            own.hashes[own_prompt_key(system, name)] = own.hashes.pop(_prompt_key(name))
        self.hashes |= own.hashes

    def apart(self) -> "Resources":
        """The same models and prompts with hashes of its own, to learn what one agent depends on."""
        apart = copy(self)
        apart.hashes = {}
        return apart


def _prompt_key(name: str) -> str:
    return f"prompt {name}"


def own_prompt_key(system: System, name: str) -> str:
    return f"prompt {name} of {system.name}"
