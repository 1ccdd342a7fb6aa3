"""The records of a file, whether it is a table, a workbook, JSON or Parquet."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.files.archives import Source, open_sources
from arena.files.located import Decoding, NotData, located
from arena.files.records import Record, holds_json, records_in
from arena.files.tables import column_key, tables_in


def parts_of(
    source: Source, decoding: Decoding, known: Collection[str]
) -> Iterator[tuple[Iterator[Record], bool]]:
    """The records of each sheet or of the whole file, and whether their values can be more than text."""
    if source.kind == "parquet":
        yield _parquet_rows(source), True
    elif holds_json(source):
        yield records_in(source, decoding), True
    else:
        yield from ((rows, False) for rows in tables_in(source, decoding, known))


def read_rows(
    path: Path,
    decoding: Decoding,
    known: Collection[str],
    opened: Callable[[Record], Iterator[Record]] | None = None,
) -> Iterator[Record]:
    """Every record at or under the path, with keys in the form of ``column_key``.

    ``opened`` finds the records inside a JSON object. A sheet of something else is passed over with a note.
    """
    empty, found = [], False
    for source in open_sources(path):
        for records, nested in parts_of(source, decoding, known):
            try:
                for record in records:
                    if not nested and record.keys().isdisjoint(known):
                        columns = ", ".join(key[:30] for key in islice(record, 12))
                        raise NotData(f"{record.file}: none of its columns is a known one: {columns}.")
                    found = True
                    for row in opened(record) if opened and nested else (record,):
                        yield (
                            row.holding((column_key(key), value) for key, value in row.items())
                            if nested
                            else row
                        )
            except NotData as reason:
                empty.append(str(reason))
    if not found:
        raise InputError(empty[0] if empty else f"{path}: it holds no records.")
    for message in empty:
        decoding.note(f"Passed over {message}")


def _parquet_rows(source: Source) -> Iterator[Record]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        batches = ParquetFile(source.stream).iter_batches(batch_size=256, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield located({key: _plain(value) for key, value in row.items()}, source.name, number, "row")
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{source.name}: the file is cut short or damaged ({cause}). Get a fresh copy."
        ) from None


def _plain(value: Any) -> Any:
    """Some writers store text as bytes. Other bytes, such as a picture's, are left out."""
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        return None
    return value
