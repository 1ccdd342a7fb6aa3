"""Carrying out a plan in its folder: in this process, as one shard, or on a cluster."""

from collections.abc import Callable

from arena.core.errors import InputError
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Unwatched, Watcher, play_jobs
from arena.runner.cluster import LOCK_SECONDS, check_cluster, play_on_cluster
from arena.runner.event_loop import run_to_end
from arena.runner.plan import Plan
from arena.runner.resume import resumed_manifest
from arena.runner.shards import Shard, merge_shards, play_shard
from arena.runs.folder import locked, write_manifest
from arena.runs.sampling import sampling_table
from arena.runs.usage import read_usage

SHARD_START_SECONDS = 20
"""The shards of a job array start together, and take turns at the manifest."""


def rehearse(plan: Plan, episodes: int | None = None) -> ModelRegistry:
    """Play the unfinished episodes with no call and no file. The switchboard holds what would be sent."""
    switchboard = ModelRegistry(plan.settings.scenario.model_copy(update={"dry_run": True}), None)
    run_to_end(play_jobs(plan, plan.unfinished()[:episodes], switchboard, Unwatched(), lambda *_: None))
    return switchboard


def _check(plan: Plan) -> None:
    scenario = plan.settings.scenario
    if scenario.shard and scenario.cluster:
        raise InputError("shard= and cluster= are two ways to divide a run. Give one.")
    if scenario.cluster:
        check_cluster(scenario.cluster)
    if scenario.prompts:
        rehearse(plan, len(plan.manifest.entrants))  # a slip in a template shows only when it is filled in


def execute_shard(plan: Plan, shard: Shard, watcher: Watcher) -> str | None:
    """Returns why some of the shard's episodes are pending, if any are."""
    _check(plan)
    with locked(plan.folder, SHARD_START_SECONDS):
        write_manifest(
            plan.folder, resumed_manifest(plan.folder, type(plan.settings.scenario), plan.manifest)
        )
    with locked(shard.folder(plan.folder)):
        watcher.begin(plan, len(shard.jobs(plan)))
        return run_to_end(play_shard(plan, shard, watcher))


def execute(plan: Plan, watcher: Watcher, finish: Callable[[], None]) -> str | None:
    """Play what is unfinished, then call ``finish`` under the lock. Returns why any episode is pending."""
    scenario = plan.settings.scenario
    _check(plan)
    with locked(plan.folder):
        manifest = resumed_manifest(plan.folder, type(scenario), plan.manifest)
        merge_shards(plan.folder)
        write_manifest(plan.folder, manifest)
        jobs = plan.unfinished()
        watcher.begin(plan, len(jobs))
        try:
            if scenario.cluster and jobs:
                stop = run_to_end(play_on_cluster(plan, scenario.cluster, watcher))
            else:
                stop = run_to_end(play_jobs(plan, jobs, ModelRegistry(scenario, plan.folder), watcher))
        except KeyboardInterrupt:
            stop = "interrupted"
        merge_shards(plan.folder, LOCK_SECONDS)
        tables = (*manifest.tables, *filter(None, [sampling_table(plan.folder)]))
        learnt = {"models": read_usage(plan.folder).models, "tables": tables}
        write_manifest(plan.folder, manifest.model_copy(update=learnt))
        finish()
    return stop
