"""Compare systems: paired differences with Holm's correction, posts needed, and rank agreement."""

import sys
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena.cli.command import run_command
from arena.cli.findings import print_findings
from arena.cli.tables import print_note
from arena.core.errors import InputError
from arena.core.frozen import COMMA_LIST, Frozen
from arena.core.summary import Findings


class Options(Frozen):
    """Compare the systems of one run, or of several runs on the same items. It needs no key.

    Yoked runs on different banks, any number of them, give the matrix of systems on each other's trees.

    python -m arena.compare run=DIR[,DIR...] [scores=FILE.csv]
    """

    run: Annotated[tuple[Path, ...], COMMA_LIST]
    """The run folders. With several, systems are named "1: NAME", "2: NAME" and so on."""
    metrics: Annotated[tuple[str, ...], COMMA_LIST] = ()
    """The metrics to test; by default the task's headline ones. Holm's correction spans them all."""
    against: str | None = None
    """Set every system against this one alone."""
    difference: float | None = Field(default=None, gt=0)
    """Count the posts needed to detect this difference, and not the one observed."""
    scores: Path | None = None
    """A table of outside scores to rank against: a column of system names, and columns of numbers."""
    ranks_only: bool = False
    """Give only rank agreement, which two runs on different items still allow."""
    across_persuadees: bool = False
    """Also test systems that faced different persuadees."""
    out: Path | None = None
    """Also write the tables to this JSON file."""


def _compare(options: Options) -> None:
    if not options.run:
        raise InputError("run: give a run folder, or several.")
    if options.ranks_only and len(options.run) == 1 and not options.scores:
        raise InputError("ranks_only needs a second ranking: give two runs, or scores=FILE.csv.")
    if options.ranks_only and (options.against or options.difference):
        raise InputError("against= and difference= belong to the paired tests, which ranks_only leaves out.")
    if options.out and (out := options.out.expanduser()).exists() and not _holds_a_comparison(out):
        raise InputError(f"{out} exists, and is no earlier comparison. Give out= a new file name.")
    from arena.runs.episodes import read_manifest

    for folder in options.run:
        read_manifest(folder.expanduser())  # a mistyped folder is reported before the slow imports
    from arena.analysis.comparison import compare
    from arena.runs.atomic import write_atomically
    from arena.runs.folder import load_run

    runs = [load_run(folder) for folder in options.run]
    outside = options.scores.expanduser() if options.scores else None
    found = compare(
        runs,
        options.metrics,
        options.against,
        options.difference,
        outside,
        options.ranks_only,
        options.across_persuadees,
    )
    for place, run in enumerate(runs if len(runs) > 1 else (), 1):
        print_note(f"{place}: {run.folder}")
    # What stops a test is said before any number.
    print_findings(Findings(warnings=found.warnings))
    print_findings(Findings(tables=found.tables))
    if options.out:
        write_atomically(
            options.out.expanduser(), found.model_dump_json(indent=2, include={"tables", "warnings"}) + "\n"
        )


def _holds_a_comparison(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"".join(file.read(40).split()).startswith(b'{"tables":')


def main() -> int:
    return run_command(Options, _compare)


if __name__ == "__main__":
    sys.exit(main())
