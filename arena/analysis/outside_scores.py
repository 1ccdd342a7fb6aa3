"""Scores from elsewhere, such as a public leaderboard, read from a table with a row for each system."""

import re
from collections.abc import Collection
from pathlib import Path

from arena.core.errors import InputError
from arena.files.located import warn
from arena.files.tables import Row, read_table
from arena.files.values import ABSENT, number_readings

NAME_COLUMNS = ("system", "model", "name", "model_name", "persuader")
_MARGIN = re.compile(r"(?<=[\d%])\s*\(?(?:±|\+[\d.,]*\s*/?\s*[-−]).*")
_SMALL = 30
"""Beside numbers under this, 4.125 is nearer to being a mean than to being thousands."""


def read_outside_scores(
    path: Path, systems: Collection[str]
) -> tuple[dict[str, dict[str, float]], list[str]]:
    """The scores by column and system, and the names in the file that are none of the systems."""
    rows = list(read_table(path, optional=NAME_COLUMNS))
    name_column = next((name for name in NAME_COLUMNS if name in rows[0]), next(iter(rows[0])))
    matched: dict[str, Row] = {}
    strangers = []
    for row in rows:
        system = _system_named(row[name_column], systems, row.place)
        if system is None:
            strangers.append(row[name_column])
        elif matched.setdefault(system, row) is not row:
            raise InputError(f'{row.place}: "{row[name_column]}" has a row already. Keep one of the two.')
    if len(matched) < 2:
        raise InputError(
            f'{path}: column "{name_column}" names {len(matched)} of the systems, and ranks need two. '
            f"The systems are: {', '.join(systems)}."
        )
    columns = {column: _scores(column, matched) for column in rows[0] if column != name_column}
    if not any(columns.values()):
        raise InputError(f"{path}: no column holds numbers. Add one with a score for each system.")
    return {column: scores for column, scores in columns.items() if scores}, list(filter(None, strangers))


def _system_named(name: str, systems: Collection[str], place: str) -> str | None:
    """A name matches as it stands, or else whatever its case and without a prefix such as openai:."""
    if name in systems:
        return name
    found = [
        each for each in systems if name.casefold() in (each.casefold(), each.casefold().split(":", 1)[-1])
    ]
    if len(found) > 1:
        raise InputError(f'{place}: "{name}" could be {" or ".join(found)}. Write the name in full.')
    return found[0] if found else None


def _scores(column: str, rows: dict[str, Row]) -> dict[str, float]:
    """Empty for a column of text. Of ``1287 ±5`` the margin is left out."""

    def refusal(system: str, cause: str) -> InputError:
        return InputError(f'{rows[system].place}: "{rows[system][column]}" under "{column}" {cause}')

    cells = {system: _MARGIN.sub("", row[column]) for system, row in rows.items()}
    given = {system: cell for system, cell in cells.items() if cell.lower() not in {*ABSENT, "–", "—"}}
    readings = {system: number_readings(cell.replace("%", "")) for system, cell in given.items()}
    if 2 * sum(map(bool, readings.values())) < len(given):
        warn(f'{next(iter(rows.values())).file}: the column "{column}" holds text, and was not ranked.')
        return {}
    for system, cell in given.items():
        if not readings[system] or ("%" in cell and not all("%" in other for other in given.values())):
            raise refusal(
                system,
                "can't be ranked with the rest. Write plain numbers in one unit, such as 1020.5, "
                "or leave the cell empty.",
            )
    marks = {mark for found in readings.values() if len(found) == 1 for mark in found}
    if len(marks) == 1:  # some cell shows which the decimal mark is
        mark = marks.pop()
        return {system: found[mark] for system, found in readings.items()}
    scores = {system: min(found.values(), key=abs) for system, found in readings.items()}
    unclear = [system for system, found in readings.items() if len(set(found.values())) > 1]
    if unclear and (others := [abs(scores[system]) for system in scores if system not in unclear]):
        decimal, grouped = sorted(readings[unclear[0]].values(), key=abs)
        cause = (
            f"is ambiguous: its mark may be a decimal mark ({decimal:g}) or group thousands ({grouped:g})."
        )
        if max(others) > _SMALL or any("," in given[system] for system in unclear):
            raise refusal(unclear[0], f"{cause} Write {grouped:g}, or {decimal:.4f}.")
        warn(str(refusal(unclear[0], f"{cause} Beside such small numbers it was read as {decimal:g}.")))
    return scores
