"""Cards as the table that the terminal and the report show. Nothing reads that table back."""

from collections.abc import Sequence

from arena.core.card import NOT_MEASURED, Card, CardRow
from arena.core.summary import Cell, Table

CARD = "fidelity"


def card_table(cards: Sequence[Card], with_origin: bool = False) -> Table:
    columns = ("persuadee", "test", "result", "value", "95% interval", "n", "passes when", "measured")
    width = len(columns) - (not with_origin)
    calibrated = (f"{c.persuadee} is calibrated with {c.calibration}." for c in cards if c.calibration)
    return Table(
        key=CARD,
        title="Fidelity card",
        columns=columns[:width],
        rows=tuple((card.persuadee, *_cells(row))[:width] for card in cards for row in card.rows),
        note=" ".join((*calibrated, max((card.note for card in cards), key=len, default=""))),
        headline=True,
    )


def _cells(row: CardRow) -> tuple[Cell, ...]:
    interval = "" if row.low is None or row.high is None else f"{row.low:z.3f} to {row.high:z.3f}"
    where = ", ".join(filter(None, ("shipped" if row.shipped else "by the user", row.data)))
    return row.test, row.result, row.value, interval, row.n, row.rule, "" if row.value is None else where


def blank_table(name: str) -> Table:
    return Table(
        key=CARD,
        title=f"Fidelity of {name}",
        columns=("persuadee", "test", "result"),
        rows=((name, "all", NOT_MEASURED),),
        note=f"Measure it with: python -m arena.run scenario=fidelity persuadee={name}",
        headline=True,
    )
