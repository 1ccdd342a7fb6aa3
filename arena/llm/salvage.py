"""Recovers the calls that a damaged log still holds."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

from arena.llm.call_log import FILE_NAME, TABLE_NAMES, CallLog

LONGEST_GAP = 2000
"""This many unreadable rows in a row are taken for the end of a table."""


def mend_log(folder: Path) -> Path | None:
    """Replace a damaged log by what can be read of it. Returns where the damaged one is kept."""
    file = folder / FILE_NAME
    if not file.exists() or not _is_damaged(file):
        return None
    kept = next(path for n in count(1) if not (path := folder / f"calls-damaged-{n}.sqlite").exists())
    shutil.copyfile(file, kept)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        with closing(sqlite3.connect(file)) as source, closing(CallLog(Path(scratch))) as log:
            # With this, SQLite opens a file that is shorter than its header says.
            with suppress(sqlite3.DatabaseError):
                source.execute("PRAGMA writable_schema = ON")
            for table in TABLE_NAMES:
                log.write(*(_insertion(table, row) for row in _readable_rows(source, table)))
        for leftover in folder.glob(f"{FILE_NAME}-*"):
            leftover.unlink()
        Path(scratch, FILE_NAME).replace(file)
    return kept


def _is_damaged(file: Path) -> bool:
    try:
        with closing(sqlite3.connect(file, timeout=30)) as log:
            return bool(log.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def _readable_rows(source: sqlite3.Connection, table: str) -> Iterator[sqlite3.Row]:
    """One at a time, since a scan ends at the first lost page."""
    source.row_factory = sqlite3.Row
    query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    last = gap = 0
    while gap < LONGEST_GAP:
        try:
            if (row := source.execute(query, (last,)).fetchone()) is None:
                return
        except sqlite3.DatabaseError:
            last, gap = last + 1, gap + 1
            continue
        last, gap = max(row[0], last + 1), 0
        # A page that was cut in the middle reads as rows of nulls, or of zeros from some point on.
        if row[1] is not None and (table != "calls" or str(row["adaptations"]).endswith("]")):
            yield row


def _insertion(table: str, row: sqlite3.Row) -> tuple[str, list[tuple[Any, ...]]]:
    columns = row.keys()[1:]
    marks = ", ".join("?" * len(columns))
    return f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({marks})", [tuple(row)[1:]]
