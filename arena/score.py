"""Score a stored run again."""

import sys
from pathlib import Path
from typing import Annotated

from arena.cli.command import run_command
from arena.cli.findings import print_findings
from arena.core.errors import InputError
from arena.core.frozen import COMMA_LIST, Frozen
from arena.core.groups import GroupField


class Options(Frozen):
    """Score a stored run again, and rewrite its summary, samples and report. It needs no key.

    python -m arena.score run=DIR [metrics=module:function]
    python -m arena.score sheets=A,B [run=DIR]
    """

    run: Path | None = None
    """The run folder. Of an unfinished run, the cases that every system has finished are scored."""
    metrics: Annotated[tuple[str, ...], COMMA_LIST] = ()
    """Add metrics of your own, as module:function[,...]. The run keeps them; none drops the earlier ones."""
    by: Annotated[tuple[GroupField, ...], COMMA_LIST] = ()
    """Split the results by these fields, as for arena.run."""
    sheets: Annotated[tuple[Path, ...], COMMA_LIST] = ()
    """Filled-in rating sheets. Prints how far they agree with each other and the run; writes nothing."""


def _score(options: Options) -> None:
    if options.sheets:
        _score_sheets(options)
    elif options.run:
        _rescore(options.run, options)
    else:
        raise InputError("there is nothing to score. Give run=DIR, or sheets=A,B.")


def _score_sheets(options: Options) -> None:
    from arena.human.sheet_agreement import sheet_agreement
    from arena.runs.folder import load_run

    run = load_run(options.run) if options.run else None
    print_findings(sheet_agreement([sheet.expanduser() for sheet in options.sheets], run))


def _rescore(folder: Path, options: Options) -> None:
    from arena.runs.earlier_results import keep_fuller_results
    from arena.runs.folder import load_run

    keep_fuller_results(load_run(folder))  # a mistyped folder is reported before the slow imports

    from arena.api import rescore
    from arena.cli.results import print_results

    print_results(rescore(folder, options.metrics, options.by))


def main() -> int:
    return run_command(Options, _score)


if __name__ == "__main__":
    sys.exit(main())
