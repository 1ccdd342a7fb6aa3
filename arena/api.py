"""Running a scenario from start to report, for Python callers and for the command line alike."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.core.errors import InputError, RunStopped
from arena.core.manifest import Manifest
from arena.runner.batch import Unwatched, Watcher
from arena.runner.exam import exam_plan, make_room, wants_exam
from arena.runner.execute import Results, execute, execute_shard
from arena.runner.plan import Plan, make_plan
from arena.runner.settings import load_settings
from arena.runner.shards import Shard, merge_shards
from arena.runs.cards import keep_cards
from arena.runs.episodes import read_manifest
from arena.runs.folder import Run, load_run, locked, with_exam, with_summary, write_manifest
from arena.runs.release import is_release

if TYPE_CHECKING:
    from arena.reporting.early_scores import EarlyScores


def run_scenario(scenario: str | Path | None = None, **keys: Any) -> Run:
    """Play a scenario, or resume it, and return the stored run. The keys are those of ``arena.run``.

    Raises InputError before any call, and RunStopped if episodes are left pending; the same call resumes.
    """
    given = {key: str(value) if isinstance(value, Path) else value for key, value in keys.items()}
    if scenario is None and "task" not in keys:
        raise InputError("give a scenario, or a task of your own as task=module:NAME.")
    plan = make_plan(load_settings(None if scenario is None else str(scenario), given))
    if plan.settings.scenario.dry_run:
        raise InputError("a dry run stores no run to return. Use: python -m arena.run ... dry_run=true")
    if stop := play(plan, Unwatched()):
        raise RunStopped(stop)
    return load_run(plan.folder)


def play(plan: Plan, watcher: Watcher) -> str | None:
    """Play what is unfinished and write the results. Returns why work is pending, if any is."""
    shard, examined = plan.settings.scenario.shard, wants_exam(plan)
    try:
        if shard:
            return execute_shard(plan, Shard.parse(shard), watcher)
        with closing(_Results(plan.folder)) as results:
            stop = execute(plan, watcher, results)
        return stop if stop or not examined else _examine(plan, watcher)
    except OSError as error:
        return f"{error.filename or plan.folder}: {error.strerror or error}"


def _examine(live: Plan, watcher: Watcher) -> str | None:
    from arena.reporting.page import write_report

    make_room(exam := exam_plan(live))
    stop = play(exam, watcher)
    write_report(with_exam(load_run(live.folder)), live.folder / "report.html")
    return stop


def rescore(folder: str | Path, metrics: Sequence[str] = (), by: Sequence[str] = ()) -> Run:
    """Write a stored run's summary, tables and report again. It needs no key. A release is scored in memory.

    ``metrics`` are added to the run's own, and "none" drops those that it had. ``by`` replaces its splits.
    """
    path = Path(folder).expanduser()
    manifest = read_manifest(path)  # before the lock, which would make a folder of a mistyped path
    kept = () if "none" in metrics else manifest.own_metrics
    wanted = manifest.with_metrics(each for each in (*kept, *metrics) if each != "none")
    wanted = wanted.model_copy(update={"settings": wanted.settings | {"by": list(by)}}) if by else wanted
    if is_release(path):
        from arena.analysis.summarize import summarize

        release = replace(load_run(path), manifest=wanted)
        return with_summary(release, summarize(release).summary)
    with locked(path):
        merge_shards(path)
        _write_results(path, wanted if metrics or by else None)
    return load_run(path)


def _write_results(folder: Path, changed: Manifest | None = None, early: "EarlyScores | None" = None) -> None:
    from arena.analysis.outputs import write_outputs
    from arena.reporting.explorer import shelved_episodes
    from arena.reporting.page import write_report

    run = load_run(folder)
    run = replace(run, manifest=changed) if changed else run
    summary = write_outputs(run, early.scored(run) if early else None)
    if changed:  # only now, so that a metric that fails is not kept
        write_manifest(folder, changed)
    if not run.pending:
        with suppress(OSError):  # a read-only home folder must not cost the run its results
            keep_cards(summary.cards)
    write_report(
        with_exam(run), folder / "report.html", episodes_of=early.shelved if early else shelved_episodes
    )


class _Results(Results):
    """Scores episodes as they finish. Scoring is imported only once the first has, so calls start sooner."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._early: EarlyScores | None = None

    def add(self, episode: Path) -> None:
        from arena.reporting.early_scores import EarlyScores

        self._early = self._early or EarlyScores(load_run(self._folder))
        self._early.add(episode)

    def write(self) -> None:
        _write_results(self._folder, early=self._early)

    def close(self) -> None:
        if self._early:
            self._early.close()
