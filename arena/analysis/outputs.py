"""A run's scores and tables: written into its folder, or handed to Python."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arena.analysis.path_tables import ABOUT, Row, episode_row, turn_rows
from arena.analysis.samples import sample_columns, sample_rows
from arena.analysis.scoreboard import measured
from arena.analysis.summarize import summarize
from arena.core.cells import spreadsheet_safe
from arena.core.episode import Episode
from arena.core.probes import Probe
from arena.core.summary import Cell, Summary
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run, load_run


class _Table:
    """Rows that wait on disk, since the columns are known only once all have come."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = dict.fromkeys(columns)
        self._rows = tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._columns |= dict.fromkeys(row)
            self._rows.write(json.dumps(row) + "\n")

    def rows(self) -> Iterator[Row]:
        with self._rows:
            self._rows.seek(0)
            yield from (self._columns | json.loads(line) for line in self._rows)

    def columns(self) -> dict[str, list[Cell]]:
        """polars wants one type in a column, so a fact that is a number for some only is text for all."""
        rows = list(self.rows())
        found = {name: [row[name] for row in rows] for name in self._columns}
        for name, cells in found.items():
            kinds = {type(cell) for cell in cells} - {type(None)}
            if len(kinds) > 1:
                found[name] = [
                    cell if cell is None else (str if str in kinds else float)(cell) for cell in cells
                ]
        return found

    def csv(self) -> bytes:
        csv.writer(text := _text()).writerow(map(spreadsheet_safe, self._columns))
        csv.writer(text).writerows(map(_safe, row.values()) for row in self.rows())
        return text.buffer.getvalue()


def _text() -> "io.TextIOWrapper[io.BytesIO]":
    return io.TextIOWrapper(io.BytesIO(), encoding="utf-8", errors="replace", newline="", write_through=True)


def _safe(cell: Cell) -> Cell:
    return spreadsheet_safe(cell.replace("\0", "")) if isinstance(cell, str) else cell


class _PathTables:
    def __init__(self, by: Sequence[str]) -> None:
        self._by = by
        self.tables = {"turns": _Table((*ABOUT, "turn")), "episodes": _Table(ABOUT)}

    def add(self, episode: Episode, probes: Sequence[Probe]) -> None:
        self.tables["turns"].add(turn_rows(episode, self._by))
        self.tables["episodes"].add([episode_row(episode, self._by, probes)])


def write_outputs(run: Run) -> Summary:
    """Write the tables, the task's own files and, last, summary.json. Each appears whole or not at all."""
    writer, paths = csv.writer(samples := _text()), _PathTables(run.manifest.by)
    writer.writerow(sample_columns(run.manifest.label_set))

    def visit(episode: Episode, probes: Sequence[Probe]) -> None:
        writer.writerows(sample_rows(episode))
        paths.add(episode, probes)

    results = summarize(run, visit)
    write_atomically(run.folder / "samples.csv", samples.buffer.getvalue())
    for name, table in paths.tables.items():
        write_atomically(run.folder / f"{name}.csv", table.csv())
    for name, content in results.files.items():
        write_atomically(run.folder / name, content)
    write_atomically(run.folder / "summary.json", results.summary.model_dump_json(indent=2) + "\n")
    return results.summary


def tables(run: Run | str | Path) -> dict[str, dict[str, list[Cell]]]:
    """A run's "turns" and "episodes", each as columns by name, which a pandas or polars DataFrame takes."""
    stored = run if isinstance(run, Run) else load_run(run)
    paths = _PathTables(stored.manifest.by)
    for episode, probes in measured(stored):
        paths.add(episode, probes)
    return {name: table.columns() for name, table in paths.tables.items()}
