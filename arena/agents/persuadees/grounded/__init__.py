"""The persuadee whose belief lives in code."""

from typing import Any

from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuadee
from arena.core.errors import InputError
from arena.core.systems import System

__all__ = ["build_grounded"]

RULES_VERSION = 1
"""Raise it with any change to how a message is read or a belief moves: stored cards then lapse."""


def build_grounded(resources: Resources, system: System) -> Persuadee[Any]:
    """The persuadee behind ``grounded`` or ``grounded:SPEC``."""
    from arena.agents.persuadees.grounded.v1.persuadee import GroundedPersuadee
    from arena.agents.persuadees.grounded.v1.plain_voice import PlainVoice
    from arena.agents.persuadees.grounded.v1.strength import shipped_coefficients

    resources.hashes["grounded coefficients"] = digest(RULES_VERSION, shipped_coefficients().model_dump())
    if system.spec == "grounded":
        return GroundedPersuadee(PlainVoice())
    if not (spec := system.spec.removeprefix("grounded:").strip()):
        raise InputError('"grounded:" names no model. Write grounded, or such as grounded:openai:NAME.')
    inner = System.model_validate(dict(system) | {"spec": spec, "name": ""})
    model = resources.model(inner, "persuadee")
    if model.reads_tokens:
        from arena.agents.persuadees.grounded.v1.small_appraiser import SmallAppraiser
        from arena.agents.persuadees.grounded.v1.small_voice import SmallVoice

        return GroundedPersuadee(SmallVoice(resources, model), SmallAppraiser(resources, model))
    from arena.agents.persuadees.grounded.v1.model_roles import ModelAppraiser, ModelVoice

    return GroundedPersuadee(ModelVoice(resources, model), ModelAppraiser(resources, model))
