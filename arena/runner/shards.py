"""Parts of a run that separate processes play, each with a call log of its own."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.scenario import Scenario
from arena.llm.call_log import merge_logs
from arena.llm.identity import Earlier
from arena.llm.registry import ModelRegistry
from arena.llm.salvage import mend_log
from arena.runner.batch import Watcher, play_jobs
from arena.runner.plan import Job, Plan
from arena.runner.record import Spending, logged_spending
from arena.runs.folder import locked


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
            job for job in plan.unfinished() if int(digest(job.case.post), 16) % self.of == self.number - 1
        ]


def shard_folders(run_folder: Path) -> list[Path]:
    return sorted(path for path in run_folder.glob("shards/*") if path.is_dir())


def log_folders(run_folder: Path) -> list[Path]:
    return [run_folder, *shard_folders(run_folder)]


def other_divisions(run_folder: Path, shard: Shard) -> list[Path]:
    """Shards of the same division share no post with this one. Any other may have made some of its calls."""
    return [path for path in shard_folders(run_folder) if not path.name.endswith(f"-of-{shard.of}")]


async def play_shard(plan: Plan, shard: Shard, earlier: Earlier, watcher: Watcher) -> str | None:
    """The caller holds the shard's lock. Episodes go straight to the run folder, under names of their own."""
    folder, inherited = shard.folder(plan.folder), [plan.folder, *other_divisions(plan.folder, shard)]
    mend(folder)
    merge_logs(folder, inherited)
    lost = Spending(calls=earlier.calls, usd=earlier.usd)
    spent = (logged_spending(logs) + lost for logs in (inherited, [folder], log_folders(plan.folder)))
    options = _share(plan.settings.scenario, shard.of, *spent)
    return await play_jobs(plan, shard.jobs(plan), ModelRegistry(options, folder, earlier), watcher)


def _share(scenario: Scenario, parts: int, inherited: Spending, own: Spending, total: Spending) -> Scenario:
    """One part of the rate limits, and of the budget that was left when this division began."""
    share: dict[str, Any] = {}
    for limit in ("rpm", "tpm"):
        if (rate := getattr(scenario, limit)) is not None:
            share[limit] = rate / parts
    if (calls := scenario.max_calls) is not None:
        part = inherited.calls + max(0, calls - inherited.calls) // parts
        share["max_calls"] = min(part, own.calls + max(0, calls - total.calls))
    if (usd := scenario.max_usd) is not None:
        dollars = inherited.usd + max(0.0, usd - inherited.usd) / parts
        # A limit of 0 would be none.
        share["max_usd"] = max(min(dollars, own.usd + usd - total.usd), sys.float_info.min)
    return scenario.model_copy(update=share)


@contextmanager
def resting(folders: list[Path], wait: float = 0) -> Iterator[None]:
    """Hold these shards, with their logs fit to read. Refuses while one is still playing."""
    with ExitStack() as locks:
        for folder in folders:
            locks.enter_context(locked(folder, wait))
            mend(folder)
        yield


def merge_shards(run_folder: Path, wait: float = 0) -> None:
    """Make the run's log whole: mended, and with the shards' calls."""
    mend(run_folder)
    with resting(folders := shard_folders(run_folder), wait):
        if folders:
            merge_logs(run_folder, folders)


def mend(folder: Path) -> None:
    if kept := mend_log(folder):
        logging.getLogger("arena").warning(
            f"warning: the call log was damaged. What could be read is recovered, and the file is now {kept}."
        )
