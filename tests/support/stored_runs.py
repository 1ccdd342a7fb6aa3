"""The archive of what the first release stored, and how to compare a folder with what it held."""

import csv
import json
import math
import tarfile
from functools import cache
from pathlib import Path

ARCHIVE = Path(__file__).parents[1] / "fixtures" / "format-1.tar.xz"
"""To look inside: tar -xf it. Its index.json has the command behind each folder."""


@cache
def stored_files():
    with tarfile.open(ARCHIVE) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}


def stored_json(name):
    return json.loads(stored_files()[name])


INDEX = stored_json("index.json")


def unpack(*folders):
    """Write these folders of the archive into the current one."""
    for name, content in stored_files().items():
        if name.startswith(tuple(f"{folder}/" for folder in folders)):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)


def stored_episodes(folder):
    return {
        name.removeprefix(f"{folder}/"): stored_json(name)
        for name in stored_files()
        if name.startswith(f"{folder}/episodes/")
    }


def differences(before, now, place=""):
    """Where ``now`` lacks or changes something of ``before``. It may have further keys."""
    if isinstance(before, dict) and isinstance(now, dict):
        for key, value in before.items():
            if key in now:
                yield from differences(value, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
    elif isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        for index, pair in enumerate(zip(before, now, strict=True)):
            yield from differences(*pair, f"{place}/{index}")
    elif before != now and not _close(before, now):
        yield f"{place} was {before!r:.200} and is {now!r:.200}"


def _close(before, now):
    """Sums and embeddings differ in their last digits between processors."""
    numbers = isinstance(before, int | float) and isinstance(now, int | float)
    return numbers and math.isclose(before, now, rel_tol=1e-5, abs_tol=1e-6)


def measurements(summary):
    """The numbers of a summary.json, by what they measure."""
    keys = {"metrics": (), "by_turn": ("turn",), "splits": ("by", "group")}
    return {
        " ".join(str(each[key]) for key in ("metric", "system", *more)): {
            key: each.get(key) for key in ("value", "low", "high", "n")
        }
        for part, more in keys.items()
        for each in summary[part]
    }


def lost_rows(before, now):
    """The stored rows that no table of the same key has any more. Rows and columns may be added."""
    for table in before["tables"]:
        rows = [row for each in now["tables"] if each["key"] == table["key"] for row in _rows(each)]
        for row in _rows(table):
            if all(any(differences(row, other)) for other in rows):
                yield f"table {table['key']} lost the row {row}"


def _rows(table):
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def csv_rows(content):
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines(keepends=True)))


def stored_names(files):
    """The metric names, table keys and CSV columns in these files of a run, as lines of the pinned list."""
    for name, content in files.items():
        path = Path(name)
        if path.name == "summary.json":
            summary = json.loads(content)
            yield from (f"metric {each['metric']}" for each in (*summary["metrics"], *summary["by_turn"]))
            yield from (f"table {table['key']}" for table in summary["tables"])
        elif path.suffix == ".csv" and path.parts[0] != "inputs":
            header = next(csv.reader(content.decode("utf-8-sig").splitlines()), ())
            yield from (f"column {path.name} {column}" for column in header)
