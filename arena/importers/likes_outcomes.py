"""The column that ``outcome=`` names in place of likes: any number, as people and tools write it."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from arena.core.errors import InputError
from arena.files.values import number_readings
from arena.importers.raw import BadValue

MARKS = {"point": ".", "comma": ","}
_DURATION = re.compile(r"(?:(\d{1,4}) days?,? )?(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:\.\d+)?)")


def _readings(cell: Any) -> dict[str, float]:
    """By decimal mark. A duration is in seconds."""
    text = str(cell).strip()
    if type(cell) is float:
        readings = dict.fromkeys(".,", cell)
    elif time := _DURATION.fullmatch(text):
        days, hours, minutes, seconds = (float(part or 0) for part in time.groups())
        readings = dict.fromkeys(".,", ((24 * days + hours) * 60 + minutes) * 60 + seconds)
    else:
        scale = 100 if text.endswith("%") else 1
        readings = {m: n / scale for m, n in number_readings(re.sub("[$€£]|%$", "", text)).items()}
    return {mark: number for mark, number in readings.items() if math.isfinite(number)}


def decimal_mark(cells: Sequence[tuple[str, Any]]) -> str:
    """Whether 1.287 is above a thousand is settled once, by the whole column. Each cell follows its place."""
    read = [(place, cell, readings) for place, cell in cells if (readings := _readings(cell))]
    if telling := [mark for _, _, readings in read if len(readings) == 1 for mark in readings]:
        return max(".,", key=telling.count)
    # Only the order of the numbers counts, and both marks may give the same.
    ordered = sorted((readings["."], readings[","]) for _, _, readings in read)
    if any((a == c) != (b == d) or b > d for (a, b), (c, d) in pairwise(ordered)):
        for place, cell, readings in read:
            if readings["."] != readings[","] and "." in str(cell):
                raise InputError(
                    f'{place}: numbers such as "{cell}" do not show whether the point marks decimals or '
                    "thousands. Add decimal_mark=point or decimal_mark=comma."
                )
    return "."


def outcome_of(cell: Any, mark: str, column: str) -> float:
    if (number := _readings(cell).get(mark)) is None:
        examples = f"1200, -3{mark}5, 12% or 2:05"
        raise BadValue(
            f'{column} is "{str(cell)[:40]}". Write a number as the other rows do, such as {examples}.'
        )
    return number
