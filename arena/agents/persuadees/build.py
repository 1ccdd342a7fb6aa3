"""From a SPEC to a persuadee."""

from typing import Any

from arena.agents.own_classes import build_own, is_own
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuadee
from arena.core.errors import InputError
from arena.core.manifest import persuadee_key
from arena.core.systems import System, split_url


def build_persuadee(resources: Resources, system: System) -> Persuadee[Any]:
    own_resources = resources.apart()
    persuadee = _build(own_resources, system)
    resources.hashes |= own_resources.hashes
    identity = digest(split_url(system.spec)[0], system.parameters, own_resources.hashes)
    resources.hashes[persuadee_key(system.name)] = identity
    return persuadee


def _build(resources: Resources, system: System) -> Persuadee[Any]:
    kind, _, detail = system.spec.partition(":")
    if kind == "grounded":
        from arena.agents.persuadees.grounded import build_grounded

        return build_grounded(resources, system)
    if kind == "planted":
        from arena.agents.planted.persuadee import planted_persuadee

        return planted_persuadee(detail)
    if kind in ("baseline", "placebo"):
        raise InputError(f'"{system.name}" can\'t be the persuadee. Use a model, or persuadee=grounded.')
    if is_own(system):
        own: Persuadee[Any] = build_own(system, "persuadee", ("start", "react"))
        return own
    from arena.agents.persuadees.role_player import RolePlayer

    return RolePlayer(resources, system)
