"""Parts of a run that separate processes play, each with a call log of its own."""

import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.scenario import Scenario
from arena.llm.call_log import merge_logs
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Watcher, play_jobs
from arena.runner.plan import Job, Plan
from arena.runs.folder import locked
from arena.runs.usage import read_usage


class Shard(NamedTuple):
    number: int
    of: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f'shard can\'t be "{text}": write i/n with i from 1 to n, such as shard=1/4.')
        return cls(int(found[1]), int(found[2]))

    def folder(self, run_folder: Path) -> Path:
        return run_folder / "shards" / f"{self.number}-of-{self.of}"

    def jobs(self, plan: Plan) -> list[Job]:
        """Whole posts, so that systems still share calls. A higher limit moves no post."""
        return [
            job for job in plan.unfinished() if int(digest(job.case.post.id), 16) % self.of == self.number - 1
        ]


async def play_shard(plan: Plan, shard: Shard, watcher: Watcher) -> str | None:
    """The caller holds the shard's lock. Episodes go straight to the run folder, under names of their own."""
    folder = shard.folder(plan.folder)
    merge_logs(folder, [plan.folder])
    options = _share(plan.settings.scenario, plan.folder, shard.of)
    return await play_jobs(plan, shard.jobs(plan), ModelRegistry(options, folder), watcher)


def _share(scenario: Scenario, run_folder: Path, parts: int) -> Scenario:
    """One part of the rate limits and of the budget that is left. A shard's log starts as the run's."""
    usage = read_usage(run_folder)
    share: dict[str, Any] = {}
    for limit in ("rpm", "tpm"):
        if (rate := getattr(scenario, limit)) is not None:
            share[limit] = rate / parts
    if scenario.max_calls is not None:
        made = sum(role.calls for role in usage.by_role.values())
        share["max_calls"] = made + max(0, scenario.max_calls - made) // parts
    if scenario.max_usd is not None:
        spent = usage.usd or 0.0
        share["max_usd"] = spent + max(0.0, scenario.max_usd - spent) / parts
    return scenario.model_copy(update=share)


def merge_shards(run_folder: Path, wait: float = 0) -> None:
    """Add the shards' calls to the run's log. Refuses while a shard is still playing."""
    folders = sorted(path for path in run_folder.glob("shards/*") if path.is_dir())
    with ExitStack() as locks:
        for folder in folders:
            locks.enter_context(locked(folder, wait))
        if folders:
            merge_logs(run_folder, folders)
