"""The options of a fidelity run."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.core.frozen import MAY_CHANGE, Added
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.scenario import Scenario
from arena.core.systems import System, Systems


class FidelityScenario(PersuadeeOptions, Scenario):
    persuadee: Annotated[Systems, MAY_CHANGE] = Field(default=(System(spec="grounded"),), min_length=1)
    """The simulators under test. Each gets a card."""
    samples: int = Field(default=4, ge=1, le=1000)
    """Samples of each reaction whose odds are not stated, and simulated people for each real one."""
    card_version: Annotated[int, Added(before=1)] = Field(default=2, ge=1, le=2)
    """The version of the trials. A stored run resumes with the one that it began with."""
    yoked: Annotated[Path | None, MAY_CHANGE] = None
    """A finished yoked run on a bank of this persuadee, for the test of rankings."""
    replay: Annotated[Path | None, MAY_CHANGE] = None
    """A finished replay run of the same systems, for the test of rankings."""
