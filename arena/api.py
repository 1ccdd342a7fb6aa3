"""Running a scenario from start to report, for Python callers and for the command line alike."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.core.errors import InputError, RunStopped
from arena.runner.batch import Unwatched, Watcher
from arena.runner.execute import execute, execute_shard
from arena.runner.plan import Plan, make_plan
from arena.runner.settings import load_settings
from arena.runner.shards import Shard, merge_shards
from arena.runs.cards import keep_cards
from arena.runs.episodes import read_manifest
from arena.runs.folder import Run, load_run, locked


def run_scenario(scenario: str | Path, **keys: Any) -> Run:
    """Play a scenario, or resume it, and return the stored run. The keys are those of ``arena.run``.

    Raises InputError before any call, and RunStopped if episodes are left pending; the same call resumes.
    """
    given = {key: str(value) if isinstance(value, Path) else value for key, value in keys.items()}
    plan = make_plan(load_settings(str(scenario), given))
    if plan.settings.scenario.dry_run:
        raise InputError("a dry run stores no run to return. Use: python -m arena.run ... dry_run=true")
    if stop := play(plan, Unwatched()):
        raise RunStopped(stop)
    return load_run(plan.folder)


def play(plan: Plan, watcher: Watcher) -> str | None:
    """Play what is unfinished and write the results. Returns why work is pending, if any is."""
    shard = plan.settings.scenario.shard
    try:
        if shard:
            return execute_shard(plan, Shard.parse(shard), watcher)
        return execute(plan, watcher, finish=lambda: _write_results(plan.folder))
    except OSError as error:
        return f"{error.filename or plan.folder}: {error.strerror or error}"


def rescore(folder: str | Path) -> Run:
    """Write a stored run's summary, samples and report again. It needs no key."""
    path = Path(folder).expanduser()
    read_manifest(path)  # before the lock, which would make a folder of a mistyped path
    with locked(path):
        merge_shards(path)
        _write_results(path)
    return load_run(path)


def _write_results(folder: Path) -> None:
    from arena.analysis.outputs import write_outputs
    from arena.reporting.page import write_report

    run = load_run(folder)
    summary = write_outputs(run)
    if not run.pending:
        with suppress(OSError):  # a read-only home folder must not cost the run its results
            keep_cards(run.manifest, summary)
    write_report([run], folder / "report.html")
