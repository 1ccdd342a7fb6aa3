"""From a SPEC to a persuader."""

from arena.agents.own_classes import build_own, is_own
from arena.agents.resources import Resources
from arena.core.conversation import Persuader
from arena.core.errors import InputError
from arena.core.systems import System


def build_persuader(resources: Resources, system: System) -> Persuader:
    kind, _, detail = system.spec.partition(":")
    if system.spec == "placebo":
        from arena.agents.persuaders.placebo import Placebo

        return Placebo()
    if kind == "planted":
        from arena.agents.planted.persuaders import planted_persuader

        return planted_persuader(system.name, detail)
    if kind == "baseline":
        from arena.agents.baselines import build_baseline

        return build_baseline(resources, detail)
    if kind == "grounded":
        raise InputError(f'"{system.name}" can only be the persuadee. Write persuadee={system.name}.')
    if is_own(system):
        own: Persuader = build_own(system, "persuader", ("propose", "assess"))
        return own
    if kind == "hf":
        from arena.agents.persuaders.compact import CompactPersuader

        return CompactPersuader(resources, system)
    if kind == "local":
        from arena.agents.persuaders.small import SmallPersuader

        return SmallPersuader(resources, system)
    from arena.agents.persuaders.model import ModelPersuader

    return ModelPersuader(resources, system)
