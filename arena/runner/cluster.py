"""Playing a run's shards on Dask. Workers need arena installed, their API keys, and the run folder."""

import asyncio
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena.core.errors import InputError
from arena.llm.identity import Earlier
from arena.runner.batch import Unwatched, Watcher
from arena.runner.event_loop import run_to_end
from arena.runner.plan import Plan
from arena.runner.shards import Shard, play_shard
from arena.runs.folder import locked

CONNECT_SECONDS = 15
LOCK_SECONDS = 30
"""A shard that is sent again may have to wait for the death of its last worker to be noticed."""


def check_cluster(address: str) -> None:
    if not re.fullmatch(r"local:[1-9]\d{0,2}|(\w+://)?(?!local:)\S+:\d+", address):
        raise InputError(
            f'cluster can\'t be "{address}": write local:N, or an address such as tcp://HOST:8786.'
        )
    if find_spec("distributed") is None:
        raise InputError('cluster= needs Dask. Install the extra, from a clone: pip install ".[cluster]"')


def _play_on_worker(plan: Plan, shard: Shard, earlier: Earlier) -> str | None:
    with locked(shard.folder(plan.folder), LOCK_SECONDS):
        return run_to_end(play_shard(plan, shard, earlier, Unwatched()))


async def play_on_cluster(plan: Plan, address: str, earlier: Earlier, watcher: Watcher) -> str | None:
    from distributed import Client, KilledWorker, LocalCluster

    target: Any = address
    if address.startswith("local:"):
        target = await LocalCluster(
            n_workers=int(address.removeprefix("local:")),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=50,
            asynchronous=True,
        )
    try:
        async with Client(target, timeout=CONNECT_SECONDS, asynchronous=True, set_as_default=False) as client:
            return await _play_shards(
                client, replace(plan, folder=Path.cwd() / plan.folder), earlier, watcher
            )
    except (OSError, KilledWorker) as error:
        return f"the cluster at {address} failed: {error}"
    finally:
        if target is not address:
            await target.close()


async def _play_shards(client: Any, plan: Plan, earlier: Earlier, watcher: Watcher) -> str | None:
    """One shard for each worker. Dask sends a dead worker's shard to another, which replays its log."""
    workers = len(await client.nthreads())
    if not workers:
        return "the cluster has no worker"
    shards = [Shard(number + 1, workers) for number in range(workers)]
    futures = [client.submit(_play_on_worker, plan, shard, earlier, pure=False) for shard in shards]
    stops = asyncio.ensure_future(client.gather(futures))
    left = len(plan.unfinished())
    while not stops.done():
        await asyncio.wait([stops], timeout=2)
        before, left = left, len(plan.unfinished())
        watcher.advance(before - left)
    return next(filter(None, stops.result()), None)
