"""From a planted: SPEC to its agent."""

from arena.agents.planted.persuadee import PlantedPersuadee, planted_persuadee
from arena.agents.planted.persuaders import PlantedPersuader, planted_persuader
from arena.agents.resources import Resources
from arena.core.systems import System


def build_persuader(resources: Resources, system: System) -> PlantedPersuader:
    return planted_persuader(system.name, system.parsed.name)


def build_persuadee(resources: Resources, system: System) -> PlantedPersuadee:
    return planted_persuadee(system.parsed.name)
