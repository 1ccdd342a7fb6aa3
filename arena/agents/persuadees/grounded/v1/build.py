"""Version 1, with code or a model in each of its two roles. Stored runs resume on it, so it never changes."""

from arena.agents.persuadees.grounded.v1.model_roles import ModelAppraiser, ModelVoice
from arena.agents.persuadees.grounded.v1.persuadee import GroundedPersuadee
from arena.agents.persuadees.grounded.v1.plain_voice import PlainVoice
from arena.agents.persuadees.grounded.v1.small_appraiser import SmallAppraiser
from arena.agents.persuadees.grounded.v1.small_voice import SmallVoice
from arena.agents.persuadees.grounded.v1.strength import shipped_coefficients
from arena.agents.resources import Resources
from arena.core.call_path import digest
from arena.core.calls import Model


def build(resources: Resources, model: Model | None) -> GroundedPersuadee:
    resources.hashes["grounded coefficients"] = digest(1, shipped_coefficients().model_dump())
    if model is None:
        return GroundedPersuadee(PlainVoice())
    if model.reads_tokens:
        return GroundedPersuadee(SmallVoice(resources, model), SmallAppraiser(resources, model))
    return GroundedPersuadee(ModelVoice(resources, model), ModelAppraiser(resources, model))
