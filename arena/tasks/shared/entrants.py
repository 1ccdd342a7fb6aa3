"""Naming the rows of the results."""

from collections.abc import Mapping, Sequence
from itertools import product

from arena.core.errors import InputError
from arena.core.manifest import Entrant
from arena.core.systems import System

Arm = dict[str, str]


def required(systems: Sequence[System], key: str, example: str = "openai:NAME") -> Sequence[System]:
    if not systems:
        raise InputError(f'this scenario needs "{key}". Add {key}=SPEC, such as {key}={example}.')
    return systems


def arms_of(ablations: Mapping[str, Sequence[str]]) -> list[Arm]:
    """Every combination of the ablations' values."""
    values = (dict.fromkeys(given) for given in ablations.values())
    return [dict(zip(ablations, combination, strict=True)) for combination in product(*values)]


def entrant_of(
    system: System,
    arm: Arm | None = None,
    arms: Sequence[Arm] = (),
    persuadee: System | None = None,
    persuadees: Sequence[System] = (),
) -> Entrant:
    """The name is the system's, followed by whatever varies among ``arms`` and ``persuadees``."""
    arm = arm or {}
    conditions = [
        f"{key}={value}" for key, value in arm.items() if any(other[key] != value for other in arms)
    ]
    if persuadee and len(persuadees) > 1:
        conditions.append(f"persuadee={persuadee.name}")
    return Entrant(
        name=f"{system.name} [{' '.join(conditions)}]" if conditions else system.name,
        system=system,
        kind=system.kind.value.entrant,
        persuadee=persuadee,
        arm=arm,
    )
