"""Carrying out a plan in its folder: in this process, as one shard, or on a cluster."""

from contextlib import suppress
from pathlib import Path

from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Unwatched, Watcher, play_jobs, store_episode
from arena.runner.cluster import LOCK_SECONDS, check_cluster, play_on_cluster
from arena.runner.event_loop import run_to_end
from arena.runner.plan import Job, Plan
from arena.runner.record import Record, logged_spending
from arena.runner.resume import begin_sitting, keep
from arena.runner.shards import Shard, mend, merge_shards, other_divisions, play_shard, resting, shard_folders
from arena.runs.folder import locked
from arena.runs.sampling import sampling_table
from arena.runs.usage import read_usage

SHARD_START_SECONDS = 120
"""The shards of a job array start together, and take turns at the manifest."""
OWN_LOCK_SECONDS = 5
"""A shard that is starting may be looking at this one's log."""


def play_dry_run(plan: Plan, episodes: int | None = None) -> ModelRegistry:
    """Play the unfinished episodes with no call and no file. The registry holds what would be sent."""
    registry = ModelRegistry(plan.settings.scenario.model_copy(update={"dry_run": True}), None)
    run_to_end(play_jobs(plan, plan.unfinished()[:episodes], registry, Unwatched(), lambda *_: None))
    return registry


def _check(plan: Plan) -> None:
    scenario = plan.settings.scenario
    if scenario.shard and scenario.cluster:
        raise InputError("shard= and cluster= are two ways to divide a run. Give one.")
    if scenario.cluster:
        check_cluster(scenario.cluster)
    # A slip in a template shows only when it is filled in, and a class's other labels when it answers.
    if scenario.prompts or any(each.prompts for each in scenario.systems()) or plan.manifest.label_set.own:
        play_dry_run(plan, len(plan.manifest.entrants))


def execute_shard(plan: Plan, shard: Shard, watcher: Watcher) -> str | None:
    """Returns why some of the shard's episodes are pending, if any are."""
    _check(plan)
    with locked(plan.folder, SHARD_START_SECONDS), resting(other_divisions(plan.folder, shard)):
        mend(plan.folder)
        for folder in shard_folders(plan.folder):
            with suppress(InputError), resting([folder]):  # one that is playing has mended its own
                pass
        record = begin_sitting(plan)
    with locked(shard.folder(plan.folder), OWN_LOCK_SECONDS):
        watcher.begin(plan, len(shard.jobs(plan)))
        try:
            return run_to_end(play_shard(plan, shard, record.earlier, watcher))
        except KeyboardInterrupt:
            return "interrupted"


class Results:
    """Whoever turns a run's episodes into its results, under the folder's lock. This one makes none."""

    def add(self, episode: Path) -> None:
        """One that this process has just played and stored."""

    def write(self) -> None:
        return


def execute(plan: Plan, watcher: Watcher, results: Results) -> str | None:
    """Play what is unfinished, then write the results. Returns why any episode is pending."""

    def keep_episode(job: Job, episode: Episode) -> None:
        store_episode(job, episode)
        results.add(job.path)

    scenario = plan.settings.scenario
    _check(plan)
    with locked(plan.folder):
        merge_shards(plan.folder)
        record = begin_sitting(plan)
        jobs = plan.unfinished()
        watcher.begin(plan, len(jobs))
        try:
            if scenario.cluster and jobs:
                stop = run_to_end(play_on_cluster(plan, scenario.cluster, record.earlier, watcher))
            else:
                registry = ModelRegistry(scenario, plan.folder, record.earlier)
                stop = run_to_end(play_jobs(plan, jobs, registry, watcher, keep_episode))
        except KeyboardInterrupt:
            stop = "interrupted"
        merge_shards(plan.folder, LOCK_SECONDS)
        _end_sitting(plan, record)
        results.write()
    return stop


def _end_sitting(plan: Plan, record: Record) -> None:
    tables = (*record.manifest.tables, *filter(None, [sampling_table(plan.folder)]))
    manifest = record.manifest.model_copy(update={"models": read_usage(plan.folder).models, "tables": tables})
    spent = logged_spending([plan.folder]) + record.lost
    keep(plan.folder, record.model_copy(update={"manifest": manifest, "spent": spent}))
