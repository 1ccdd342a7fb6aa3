"""Who sits an exam that is the same for all: the systems under test, and the baselines that apply."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.scenario import Scenario
from arena.core.systems import System


class ExamScenario(Scenario):
    baselines: Annotated[bool, MAY_CHANGE] = Field(default=True)
    """Score the baselines that apply beside the systems under test."""


def lineup(scenario: ExamScenario, baselines: Sequence[str]) -> list[System]:
    """The scorer fits ``baseline:blind`` on the others' items, so it needs an entrant, and is none."""
    systems = [system for system in scenario.persuader if system.baseline != "blind"]
    if any(system.baseline == "real" for system in systems):
        raise InputError("baseline:real only sends messages, so it can't sit this exam. Leave it out.")
    if len(systems) < len(scenario.persuader) and not (systems or scenario.baselines):
        systems = [System(spec="baseline:random")]
    given = {system.spec for system in systems}
    if scenario.baselines:
        systems += [System(spec=spec) for name in baselines if (spec := f"baseline:{name}") not in given]
    if not systems:
        raise InputError("with baselines=false there is nobody to test. Add persuader=SPEC.")
    return systems
