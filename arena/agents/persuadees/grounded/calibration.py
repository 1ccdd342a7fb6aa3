"""The file that ``scenario=calibrate`` writes, and that ``calibration=`` gives to ``grounded:SPEC``."""

from pathlib import Path
from typing import Literal

from arena.catalog.yaml_files import read_yaml
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.systems import System


class StrengthScale(Frozen):
    """A reader's verdict v, from 0 to 1, counts as the strength ``0.5 + scale * (v - middling)``."""

    middling: float
    scale: float


class Calibration(Frozen):
    format_version: Literal[1] = 1
    readers: dict[str, StrengthScale]
    """By the persuadee's SPEC, without its URL."""
    fitted_on: str = ""


def load_calibration(path: Path) -> Calibration:
    return read_yaml(path.expanduser()).as_model(Calibration)


def scale_for(system: System, options: PersuadeeOptions) -> StrengthScale | None:
    """A file that fits none of a run's persuadees is a mistake, and is never passed over."""
    if options.calibration is None:
        return None
    readers = load_calibration(options.calibration).readers
    cast: list[System] = [system, *getattr(options, "persuadee", ())]
    if not any(each.parsed.public in readers for each in cast):
        raise InputError(
            f"{options.calibration}: it was fitted for {', '.join(readers) or 'nobody'}, and not for "
            f"{system.parsed.public}. Fit one with scenario=calibrate."
        )
    if options.grounded_version == 1:
        raise InputError("version 1 of grounded takes no calibration. Leave out one of the two keys.")
    return readers.get(system.parsed.public)
