"""Serve a study in which people take the same exam."""

import sys
from collections.abc import Sequence
from pathlib import Path

from arena.cli.command import run_command
from arena.human.study.options import StudyOptions
from arena.runs.episodes import read_manifest


def _serve(options: StudyOptions) -> None:
    read_manifest(options.bank.expanduser())  # a mistyped folder is reported before the slow imports
    import asyncio

    from arena.api import rescore
    from arena.human.study import hosting
    from arena.human.study.study import opened_study

    with opened_study(options, rescore) as study:
        if options.rebuild:
            asyncio.run(hosting.rebuild(study))
        else:
            with hosting.listen(options.host, options.port) as listener:
                keys = study.links.key("join"), study.links.key("progress")
                _announce(options, listener.getsockname()[1], *keys)
                asyncio.run(hosting.host(study, listener))
    _print_results(study.folder.path)


def _announce(options: StudyOptions, port: int, join: str, progress: str) -> None:
    host = f"[{options.host}]" if ":" in options.host else options.host
    base = (options.url or f"http://{host}:{port}").rstrip("/")
    lines = [
        f"Join link, for participants:  {base}/join/{join}",
        f"Progress, for you alone:      {base}/progress/{progress}",
        f"Results go to {options.out}. Ctrl-C stops; the same command goes on, with these links.",
    ]
    if options.pilot:
        lines.append("Whoever joins now is stamped as a pilot, and is never shown as a person.")
    if options.host not in ("127.0.0.1", "localhost", "::1") and not base.startswith("https"):
        lines.append("Warning: links and answers cross the network unencrypted. Put the study behind HTTPS.")
    print("\n".join(lines), flush=True)


def _print_results(folder: Path) -> None:
    from arena.cli.findings import print_findings
    from arena.cli.results import print_results
    from arena.core.summary import Findings
    from arena.runs.folder import load_run

    run = load_run(folder)
    print_findings(Findings(tables=tuple(t for t in run.manifest.tables if t.key == "sheet_agreement")))
    print_results(run)


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(StudyOptions, _serve, arguments)


if __name__ == "__main__":
    sys.exit(main())
