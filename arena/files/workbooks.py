"""The filled cells of an xlsx workbook, a row at a time. An empty cell is never kept."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from arena.core.errors import InputError
from arena.files.archives import Source
from arena.files.located import Decoding

MAX_CELLS = 50_000_000
"""Of a sheet, with the empty ones to the left of a cell that is filled or formatted."""
MAX_ROWS = 2**20

Cells = tuple[int, dict[int, str]]
"""A row's number, and its filled cells by column."""


def sheets_in(source: Source, decoding: Decoding) -> Iterator[tuple[str, Iterator[Cells]]]:
    import openpyxl

    with _reporting_damage(source.name), warnings.catch_warnings(action="ignore"):  # about styles
        book = openpyxl.load_workbook(source.stream, read_only=True, data_only=True)
    for sheet in book.worksheets:
        name = source.name if len(book.worksheets) == 1 else f'{source.name}, sheet "{sheet.title}"'
        if sheet.sheet_state == "visible":
            yield name, _cells(name, sheet)
        else:
            decoding.note(f"{name} is hidden, and was not read.")


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets every failure of zip and XML through
        raise InputError(f"{name}: the workbook is damaged ({error!r:.200}). Save it again.") from None


def _cells(name: str, sheet: Any) -> Iterator[Cells]:
    seen = 0
    sheet.reset_dimensions()
    with _reporting_damage(name):
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if (seen := seen + len(row)) > MAX_CELLS or number > MAX_ROWS:
                raise InputError(
                    f"{name}, line {number}: over the limit of {MAX_CELLS:,} cells or {MAX_ROWS:,} rows, "
                    "empty ones included. Delete the columns and rows beyond the table, or save it as CSV."
                )
            yield (
                number,
                {i: text for i, cell in enumerate(row) if cell is not None and (text := _text(cell))},
            )


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n").strip()
