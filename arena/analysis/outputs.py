"""A run's scores and tables: written into its folder, or handed to Python."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from arena.analysis.episode_scores import ScoredEpisode, scored_episodes
from arena.analysis.path_tables import ABOUT, Row, episode_row, turn_rows
from arena.analysis.samples import csv_lines, sample_columns
from arena.analysis.scoreboard import probes_of
from arena.analysis.summarize import summarize
from arena.core.cells import spreadsheet_safe
from arena.core.own_metrics import own_metrics
from arena.core.summary import Cell, Summary
from arena.runs.atomic import replacing, write_atomically
from arena.runs.folder import Run, load_run


class _Table:
    """Rows that wait on disk, since the columns are known only once all have come."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = dict.fromkeys(columns)
        self._file, self._batches = tempfile.TemporaryFile(), 0  # noqa: SIM115

    def add(self, rows: list[Row]) -> None:
        for row in rows:
            self._columns |= dict.fromkeys(row)
        pickle.dump(rows, self._file)
        self._batches += 1

    def rows(self) -> Iterator[Row]:
        with self._file:
            self._file.seek(0)
            for _ in range(self._batches):
                yield from (self._columns | row for row in pickle.load(self._file))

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

    def csv(self) -> Iterator[bytes]:
        yield csv_lines([map(spreadsheet_safe, self._columns)])
        yield from (csv_lines([map(_safe, row.values())]) for row in self.rows())


def _safe(cell: Cell) -> Cell:
    return spreadsheet_safe(cell.replace("\0", "")) if isinstance(cell, str) else cell


class _PathTables:
    def __init__(self) -> None:
        self.tables = {"turns": _Table((*ABOUT, "turn")), "episodes": _Table(ABOUT)}

    def add(self, turns: list[Row], row: Row) -> None:
        self.tables["turns"].add(turns)
        self.tables["episodes"].add([row])


def write_outputs(run: Run, episodes: Iterable[ScoredEpisode] | None = None) -> Summary:
    """Write the tables, the task's own files and, last, summary.json. Each appears whole or not at all."""
    paths = _PathTables()

    def tabled(samples: BinaryIO) -> Iterator[ScoredEpisode]:
        samples.write(csv_lines([sample_columns(run.manifest.label_set)]))
        for scored in scored_episodes(run) if episodes is None else episodes:
            samples.write(scored.samples)
            paths.add(scored.turns, scored.row)
            yield scored

    with replacing(run.folder / "samples.csv") as partial, partial.open("wb") as file:
        results = summarize(run, tabled(file))
    for name, table in paths.tables.items():
        with replacing(run.folder / f"{name}.csv") as partial, partial.open("wb") as file:
            file.writelines(table.csv())
    for name, content in results.files.items():
        write_atomically(run.folder / name, content)
    write_atomically(run.folder / "summary.json", results.summary.model_dump_json(indent=2) + "\n")
    return results.summary


def tables(run: Run | str | Path) -> dict[str, dict[str, list[Cell]]]:
    """A run's "turns" and "episodes", each as columns by name, which a pandas or polars DataFrame takes."""
    stored = run if isinstance(run, Run) else load_run(run)
    paths, task, by = _PathTables(), stored.task, stored.manifest.by
    own = own_metrics(stored.manifest.own_metrics)
    for episode in stored.episodes:
        paths.add(list(turn_rows(episode, by)), episode_row(episode, by, probes_of(episode, task, own)))
    return {name: table.columns() for name, table in paths.tables.items()}
