"""The options of every scenario that builds a persuadee."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.core.frozen import MAY_CHANGE, NAMES_FILES, Added, Frozen


class PersuadeeOptions(Frozen):
    grounded_version: Annotated[int, Added(before=1)] = Field(default=2, ge=1, le=2)
    """The version of the grounded persuadee. A stored run resumes with the one that it began with."""
    word_forks: Annotated[bool, Added(before=False)] = False
    """Have the model of grounded:SPEC word every fork's reply too, at a call each. No score needs them."""
    calibration: Annotated[Path | None, Added(before=None)] = None
    """The constants of the model in grounded:SPEC, as scenario=calibrate wrote them."""
    card: Annotated[str, MAY_CHANGE, NAMES_FILES] = "largest"
    """The fidelity card to show: largest (of your measurements and the shipped), shipped, none or a file."""
