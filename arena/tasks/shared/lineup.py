"""Who sits an exam that is the same for all: the systems under test, and the baselines that apply."""

from collections.abc import Callable, Sequence
from typing import Annotated, TypeVar

from pydantic import Field

from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.scenario import Scenario
from arena.core.systems import System

ScenarioT = TypeVar("ScenarioT", bound=Scenario)
T = TypeVar("T")


class ExamScenario(Scenario):
    baselines: Annotated[bool, MAY_CHANGE] = Field(default=True)
    """Score the baselines that apply beside the systems under test."""


def lineup(scenario: ExamScenario, baselines: Sequence[str]) -> list[System]:
    systems = list(scenario.persuader)
    given = {system.spec for system in systems}
    if scenario.baselines:
        systems += [System(spec=spec) for name in baselines if (spec := f"baseline:{name}") not in given]
    if not systems:
        raise InputError("with baselines=false there is nobody to test. Add persuader=SPEC.")
    return systems


def read_once(read: Callable[[ScenarioT], T]) -> Callable[[ScenarioT], T]:
    """Which baselines apply depends on the data, so the casts need it as well as the cases.

    The result is kept for the very same scenario object only: another run reads the files afresh.
    """
    latest: list[tuple[ScenarioT, T]] = []

    def cached(scenario: ScenarioT) -> T:
        known = next((pair for pair in latest if pair[0] is scenario), None) or (scenario, read(scenario))
        latest[:] = [known]
        return known[1]

    return cached
