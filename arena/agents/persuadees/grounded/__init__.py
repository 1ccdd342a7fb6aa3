"""The persuadee whose belief lives in code."""

from typing import Any

from arena.agents.persuadees.grounded.calibration import StrengthScale
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.conversation import Persuadee
from arena.core.errors import InputError
from arena.core.manifest import calibration_key
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.systems import System

__all__ = ["build_grounded"]


def build_grounded(
    resources: Resources, system: System, options: PersuadeeOptions, scale: StrengthScale | None = None
) -> Persuadee[Any]:
    """The persuadee behind ``grounded`` or ``grounded:SPEC``."""
    model = None
    if system.spec != "grounded":
        if not (spec := system.spec.removeprefix("grounded:").strip()):
            raise InputError('"grounded:" names no model. Write grounded, or such as grounded:openai:NAME.')
        model = resources.model(System.model_validate(dict(system) | {"spec": spec, "name": ""}), "persuadee")
    if options.grounded_version == 1:
        from arena.agents.persuadees.grounded.v1.build import build as build_first

        return build_first(resources, model)
    from arena.agents.persuadees.grounded.v2.build import build

    if scale and model:
        resources.hashes[calibration_key(system.parsed.public)] = digest(scale.model_dump())
    return build(resources, model, options.word_forks, scale)
