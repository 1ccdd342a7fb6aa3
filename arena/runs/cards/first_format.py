"""Cards of format 1, which were stored as the table that showed them."""

from arena.core.card import NOT_MEASURED, TOO_WIDE, Card, CardRow, above, at_most
from arena.core.summary import Cell, Table

_FEWEST_POSTS = 5


def from_first_format(table: Table, identity: str) -> Card:
    """Raises ValueError or LookupError for a table that is no card."""
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    name = str(rows[0]["persuadee"])
    return Card(persuadee=name, identity=identity, rows=tuple(map(_row, rows)), note=table.note)


def _row(cells: dict[str, Cell]) -> CardRow:
    """That release passed or failed some tests on an interval that could not decide them."""
    ends = [float(end) for end in str(cells["95% interval"]).split(" to ") if end]
    fields = {"test": cells["test"], "rule": cells["passes when"], "n": cells["n"], "size": cells["n"]}
    fields |= {"value": cells["value"], **dict(zip(("low", "high"), ends, strict=False))}
    row = CardRow.model_validate(fields | {"result": cells["result"]})
    if not ends or row.n < _FEWEST_POSTS:
        return row
    low, high = ends
    again = {
        "at most 5% deltas": at_most(low, high, 0.05),
        "interval above 0.5": above(low, high, 0.5, 0.05),
        "interval above 0": above(low, high, 0, 0.01),
    }
    otherwise = TOO_WIDE if row.result == NOT_MEASURED else row.result
    return row.model_copy(update={"result": again.get(row.rule.partition(";")[0], otherwise)})
