"""From a SPEC to a persuader or a persuadee. An agent's module is imported when it is asked for."""

import inspect
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuadee, Persuader
from arena.core.errors import InputError
from arena.core.manifest import persuadee_key
from arena.core.plugins import load_object
from arena.core.spec import Kind
from arena.core.systems import System

# Each is called with the resources and the system. A model of any other kind gets the last.
_PERSUADERS = {
    Kind.PLACEBO: "persuaders.placebo:build_placebo",
    Kind.PLANTED: "planted.build:build_persuader",
    Kind.BASELINE: "baselines:build_baseline",
    Kind.HF: "persuaders.compact:CompactPersuader",
    Kind.LOCAL: "persuaders.small:SmallPersuader",
    None: "persuaders.model:ModelPersuader",
}
_PERSUADEES = {
    Kind.GROUNDED: "persuadees.grounded:build_grounded",
    Kind.PLANTED: "planted.build:build_persuadee",
    None: "persuadees.role_player:RolePlayer",
}


def build_persuader(resources: Resources, system: System) -> Persuader:
    if system.kind is Kind.GROUNDED:
        raise InputError(f'"{system.name}" can only be the persuadee. Write persuadee={system.name}.')
    persuader: Persuader = _build(_PERSUADERS, resources, system, "persuader", ("propose", "assess"))
    return persuader


def build_persuadee(resources: Resources, system: System) -> Persuadee[Any]:
    """It also records the hash that identifies this persuadee, and so its fidelity card."""
    if system.kind.value.entrant != "tested":
        raise InputError(f'"{system.name}" can\'t be the persuadee. Use a model, or persuadee=grounded.')
    own = resources.apart()
    persuadee: Persuadee[Any] = _build(_PERSUADEES, own, system, "persuadee", ("start", "react"))
    identity = digest(system.parsed.public, system.parameters, own.hashes)
    resources.hashes |= own.hashes | {persuadee_key(system.name): identity}
    return persuadee


def _build(
    builders: dict[Kind | None, str], resources: Resources, system: System, role: str, methods: Sequence[str]
) -> Any:
    if system.kind is Kind.OWN and system.parsed.is_agent:
        return _build_own(system, role, methods)
    module, name = builders.get(system.kind, builders[None]).split(":")
    return getattr(import_module(f"arena.agents.{module}"), name)(resources, system)


def _build_own(system: System, role: str, methods: Sequence[str]) -> Any:
    """An instance of a user's class, given the system's ``parameters`` as keyword arguments."""
    own = load_object(system.spec)
    for method in methods:
        if not inspect.iscoroutinefunction(getattr(own, method, None)):
            raise InputError(f'"{system.spec}" is no {role}: it needs a method "async def {method}".')
    try:
        inspect.signature(own).bind(**system.parameters)
    except TypeError as error:
        raise InputError(
            f'"{system.spec}": {error}. Its arguments come from the system\'s parameters.'
        ) from None
    return own(**system.parameters)
