"""Rows from CSV, TSV and xlsx files as people save them."""

import csv
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arena.core.errors import InputError, suggest
from arena.importers.archives import Source, open_sources
from arena.importers.lines import Decoding, Located, located, text_lines

Row = Located[str]
_Cells = tuple[int, list[str]]

MAX_CELL = 2**24
_HEADER_WITHIN = 30
_SAMPLE_CHARACTERS = 2**18
_DELIMITERS = ",;\t|"


def read_table(path: Path | str, required: Sequence[str] = (), optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows of a table: dicts of stripped text with ``.line`` and ``.place``.

    Keys are in the form of ``column_key``. The column names given help to find the header under a
    title, and a missing required one is an error. A workbook gives every sheet that has them.
    """
    needed = [column_key(name) for name in required]
    known = {*needed, *map(column_key, optional)}
    problem, found = "", False
    for source in open_sources(Path(path)):
        for rows in tables_in(source, Decoding(), known):
            if (first := next(rows, None)) is None:
                continue
            if missing := [name for name in needed if name not in first]:
                problem = problem or f'{first.file}: no column "{missing[0]}". {suggest(missing[0], first)}'
                continue
            found = True
            yield from chain([first], rows)
    if not found:
        raise InputError(problem or f"{path}: the table has no rows under a header.")


def column_key(name: str) -> str:
    """One spelling for ``Op Title``, ``op-title``, ``opTitle`` and ``OP_TITLE``: ``op_title``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.sub(r"[\W_]+", "_", spaced.casefold()).strip("_")


def tables_in(source: Source, reading: Decoding, known: Collection[str]) -> Iterator[Iterator[Row]]:
    """The one table of a text file, or one for each sheet of a workbook."""
    if not source.workbook:
        yield _rows(source.name, _delimited(source, reading, known), reading, known)
        return
    for name, cells in _sheets(source):
        yield _rows(name, iter(cells), reading, known)


def _rows(name: str, cells: Iterator[_Cells], reading: Decoding, known: Collection[str]) -> Iterator[Row]:
    stripped = ((line, [cell.strip() for cell in row]) for line, row in cells)
    filled = ((line, row) for line, row in stripped if any(row))
    top = list(islice(filled, _HEADER_WITHIN))
    if not top:
        return
    index = _header_index([row for _, row in top], known)
    header_line, header = top[index]
    keys = [column_key(cell) for cell in header]
    if twice := [key for key, count in Counter(keys).items() if count > 1 and key in known]:
        raise InputError(f'{name}, line {header_line}: two columns are called "{twice[0]}". Rename one.')
    for line, row in chain(top[index + 1 :], filled):
        if any(row[len(keys) :]):
            reading.bad_line(
                f"{name}, line {line}: {len(row)} cells under {len(keys)} columns. "
                "Put quotes around text that holds the separator."
            )
        elif row != header:  # joined files repeat their header
            padded = chain(row, [""] * len(keys))
            yield located(((key, cell) for key, cell in zip(keys, padded, strict=False) if key), name, line)


def _matches(row: Sequence[str], known: Collection[str]) -> int:
    return len({key for cell in row if len(cell) < 100 and (key := column_key(cell)) in known})


def _header_index(rows: Sequence[Sequence[str]], known: Collection[str]) -> int:
    """The first row with the most known names; failing that, the first that is about as wide as any."""
    widths = [sum(map(bool, row)) for row in rows]
    matches = [_matches(row, known) for row in rows]
    wide = next(index for index, width in enumerate(widths) if width > max(widths) / 2)
    best = matches.index(max(matches))
    # One known word further down, in a table of several columns, is a value and not a header.
    return best if matches[best] > 1 or (matches[best] and (best <= wide or max(widths) == 1)) else wide


def _delimited(source: Source, reading: Decoding, known: Collection[str]) -> Iterator[_Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    lines = text_lines(source, reading)
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS:
            break
    if sample and re.fullmatch(r'"?sep=."?\s*', sample[0], re.IGNORECASE):
        sample[0] = "\n"
    dialects: list[dict[str, Any]] = [{"delimiter": delimiter} for delimiter in _DELIMITERS]
    dialects.append({"delimiter": "\t", "quoting": csv.QUOTE_NONE})
    dialect = max(dialects, key=lambda dialect: _fit(sample, dialect, known))
    reader = csv.reader(chain(sample, lines), strict=True, skipinitialspace=True, **dialect)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = "a quote is never closed" if "end of data" in str(error) else str(error)
            raise InputError(
                f"{source.name}, line {number}: not a valid row ({cause}). "
                'Is the file whole, and is each " inside a cell doubled?'
            ) from None


def _fit(sample: list[str], dialect: dict[str, Any], known: Collection[str]) -> tuple[int, bool, bool, float]:
    """How well a dialect reads the start of a file: known names, valid quoting, columns, even rows."""
    rows: list[list[str]] = []
    valid = True
    try:
        reader = csv.reader(sample, strict=True, skipinitialspace=True, **dialect)
        rows.extend(row for row in islice(reader, 500) if any(row))
    except csv.Error as error:
        valid = "end of data" in str(error)  # the sample may stop inside a cell
    if not rows:
        return 0, False, False, 0
    index = _header_index(rows[:_HEADER_WITHIN], known)
    width = len(rows[index])
    even = sum(len(row) == width for row in rows[index:]) / len(rows[index:])
    return _matches(rows[index], known), valid, width > 1, even if "quoting" not in dialect else even - 0.5


def _sheets(source: Source) -> Iterable[tuple[str, list[_Cells]]]:
    import openpyxl

    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
            book = openpyxl.load_workbook(source.stream, read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state != "visible":
                    continue
                sheet.reset_dimensions()
                rows = [list(map(_cell_text, row)) for row in sheet.iter_rows(values_only=True)]
                width = max(map(len, rows), default=0)
                name = source.name if len(book.worksheets) == 1 else f'{source.name}, sheet "{sheet.title}"'
                sheets.append((name, [(n, row + [""] * (width - len(row))) for n, row in enumerate(rows, 1)]))
    except Exception as error:  # openpyxl lets every failure of zip and XML through
        raise InputError(f"{source.name}: the workbook is damaged ({error}). Save it again.") from None
    return sheets


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = "" if value is None else str(value)
    return text.replace("_x000D_", "\r").replace("\r\n", "\n").replace("\r", "\n")
