"""A fidelity card as data: what one persuadee was tested on, and how each test came out."""

from collections.abc import Sequence
from typing import Literal

from arena.core.frozen import Frozen

Outcome = Literal["passed", "failed", "too wide to decide", "not measured"]
PASSED: Outcome = "passed"
FAILED: Outcome = "failed"
TOO_WIDE: Outcome = "too wide to decide"
NOT_MEASURED: Outcome = "not measured"
_ROUNDING = 1e-9


def above(low: float, high: float, bar: float, margin: float) -> Outcome:
    """It fails once the interval rules out a lead of ``margin``, which is the least that would matter."""
    return PASSED if low > bar + _ROUNDING else FAILED if high < bar + margin else TOO_WIDE


def at_most(low: float, high: float, bar: float) -> Outcome:
    return PASSED if high <= bar + _ROUNDING else FAILED if low > bar else TOO_WIDE


class CardRow(Frozen):
    test: str
    result: Outcome
    rule: str
    """When it passes, with the figures to read it against; or what it needs to be measured."""
    metric: str = ""
    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    size: int = 0
    """The posts, people or messages behind it. A row never replaces one of greater size."""
    data: str = ""
    shipped: bool = False
    """Whether it came with the package."""


class Card(Frozen):
    format_version: Literal[2] = 2
    persuadee: str
    identity: str
    """The hash of the persuadee's model, prompts and constants. The card holds for no other."""
    calibration: str = ""
    """The name and the hash of the file that its reader was calibrated with."""
    rows: tuple[CardRow, ...] = ()
    note: str = ""


def merged(cards: Sequence[Card]) -> Card:
    """Of each test the largest measurement, and of equally large ones the last."""
    rows: dict[str, CardRow] = {}
    for row in (row for card in cards for row in card.rows):
        if row.size >= rows.setdefault(row.test, row).size:
            rows[row.test] = row
    return cards[-1].model_copy(update={"rows": tuple(rows.values())})
