"""Write the report of one or more stored runs, and the files for a paper."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from arena.cli.command import run_command
from arena.cli.tables import print_note
from arena.core.errors import InputError
from arena.core.frozen import COMMA_LIST, Frozen
from arena.runs.release import is_release

if TYPE_CHECKING:
    from arena.runs.folder import Run

PAGE = "report.html"


class Options(Frozen):
    """Write one offline page for stored runs, and the figures and tables for a paper. It needs no key.

    python -m arena.report run=DIR[,DIR...] [out=FILE.html] [paper=DIR]
    """

    run: Annotated[tuple[Path, ...], COMMA_LIST, Field(min_length=1)]
    """The run folders. With several, systems are named "1: NAME", "2: NAME" and so on."""
    out: Path | None = None
    """An .html file, or a folder for report.html. Default: in the run's folder, or beside a release."""
    paper: Path | None = None
    """A folder for each figure as SVG, PDF and CSV, each table as LaTeX and Markdown, and the methods."""
    episodes: int = Field(default=1000, ge=0)
    """The most episodes that the explorer holds. With 0 the page holds no post or reply."""


def _page_path(options: Options, folders: Sequence[Path]) -> Path:
    if options.out is None and len(folders) == 1:
        release = folders[0].resolve()  # which is never written to
        return release.with_name(f"{release.name}-{PAGE}") if is_release(release) else folders[0] / PAGE
    if options.out is None:
        # A joined page must not replace the page of a run in whose folder the user stands.
        return Path("joined-report.html" if Path("manifest.json").exists() else PAGE)
    out = options.out.expanduser()
    if out.suffix.lower() in (".html", ".htm"):
        return out
    if out.is_file():
        raise InputError(f"out: {out} is a file but no page. Give a name that ends in .html, or a folder.")
    return out / PAGE


def _scored(folder: Path) -> "Run":
    """The run, scored first if it was stopped before its summary caught up with its episodes."""
    from arena.api import rescore
    from arena.runs.earlier_results import keep_fuller_results
    from arena.runs.folder import load_run

    run = load_run(folder)
    stored = {"finished": len(run.episodes), "pending": run.pending}
    if (folder / "summary.json").exists() and run.summary.episodes == stored:
        # One from before the verdicts is scored again, to have them.
        return run if run.summary.declarations else rescore(folder)
    print_note(f"Scoring {folder}, since its summary does not cover the episodes that it holds.")
    keep_fuller_results(run)
    return rescore(folder)


def _report(options: Options) -> None:
    paper = options.paper.expanduser() if options.paper else None
    if paper and paper.is_file():
        raise InputError(f"paper: {paper} is a file. Give a folder.")
    folders = [folder.expanduser() for folder in options.run]
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise InputError("run: one folder is given twice. Give each once.")
    page = _page_path(options, folders)
    from arena.runs.episodes import read_manifest

    for folder in folders:
        read_manifest(folder)  # before the slow imports, so that a mistyped path is told at once
    from arena.reporting.page import write_report
    from arena.runs.folder import with_exam

    runs = [_scored(folder) for folder in folders]
    runs = with_exam(runs[0]) if len(runs) == 1 else runs
    write_report(runs, page, options.episodes)
    print_note(f"Wrote {page}")
    if paper:
        from arena.reporting.paper import write_paper

        print_note(f"Wrote {write_paper(runs, paper)} files to {paper}. Start with figure.pdf and table.tex.")


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(Options, _report, arguments)


if __name__ == "__main__":
    sys.exit(main())
