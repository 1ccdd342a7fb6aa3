"""Playing a list of episodes: the one function that a whole run, a shard and a dry run all use."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.calls import Model
from arena.core.episode import Episode, Node
from arena.core.errors import Pending, RunStopped
from arena.core.labels import using
from arena.core.systems import System, without_secrets
from arena.llm.registry import ModelRegistry
from arena.runner.event_loop import terminated
from arena.runner.plan import Job, Plan
from arena.runs.atomic import write_atomically

PASSES = 2
"""An episode whose call never got through has one more try, after the others."""
CTRL_C_SECONDS = 15
"""How long a person waits for the answers in flight. A scheduler waits as long as it sees fit."""
MOST_POSTS_NAMED = 5
MAX_EPISODES_IN_A_BATCH = 20_000


class Watcher(Protocol):
    """Whoever shows a run's progress."""

    def begin(self, plan: Plan, unfinished: int) -> None:
        return

    def connect(self, registry: ModelRegistry) -> None:
        return

    def hear(self, node: Node) -> None:
        return

    def advance(self, episodes: int = 1) -> None:
        return


class Unwatched(Watcher):
    """Shows nothing."""


def store_episode(job: Job, episode: Episode) -> None:
    try:
        write_atomically(job.path, episode.model_dump_json(exclude_defaults=True))
    except OSError as error:
        raise RunStopped(f"can't write {job.path}: {error.strerror}") from None


async def play_jobs(
    plan: Plan,
    jobs: Sequence[Job],
    registry: ModelRegistry,
    watcher: Watcher,
    keep: Callable[[Job, Episode], None] = store_episode,
) -> str | None:
    """Play the jobs and close the registry. Returns why some are still pending, if any are."""
    scenario, task = plan.settings.scenario, plan.settings.task
    models: list[Model] = []

    def connect(system: System, role: str) -> Model:
        models.append(registry.model(system, role))
        return models[-1]

    with using(plan.manifest.label_set):
        built = task.casts(scenario, Resources(connect, scenario.prompts, watcher.hear, scenario))
    by_name = {without_secrets(cast.entrant.name): cast for cast in built}
    casts = [by_name[entrant.name] for entrant in plan.manifest.entrants]
    waiting = deque((job, 1) for job in jobs)
    stops: list[Exception] = []
    pending: list[tuple[Job, Pending]] = []

    async def work() -> None:
        while waiting and not stops:
            job, tries = waiting.popleft()
            if len(waiting) <= spare:
                last_round.set()
            try:
                with step(scenario.seed, job.case.id), using(plan.manifest.label_set):
                    episode = await task.play(job.case.unpacked(), casts[job.entrant])
                keep(job, episode)
                watcher.advance()
            except Pending as failure:
                if tries < PASSES:
                    waiting.append((job, tries + 1))
                else:
                    pending.append((job, failure))
            except Exception as error:  # the other workers still finish, and log, what is being paid for
                stops.append(error)
            await asyncio.sleep(0)  # agents that never wait would otherwise hold off Ctrl-C
        last_round.set()

    async def join_late() -> None:
        await last_round.wait()
        await work()

    at_once = min(len(jobs), _episodes_at_once(plan, models, registry.endpoints))
    # The last episodes start together. One that began late would end alone, with most slots idle.
    budgeted = scenario.max_usd or scenario.max_calls
    spare, last_round = (
        at_once if registry.endpoints and at_once > 1 and not budgeted else 0,
        asyncio.Event(),
    )
    watcher.connect(registry)
    try:
        await asyncio.gather(*(work() for _ in range(at_once)), *(join_late() for _ in range(spare)))
    finally:
        await registry.aclose(scenario.timeout if terminated.is_set() else CTRL_C_SECONDS)
    if faults := [error for error in stops if not isinstance(error, RunStopped)]:
        raise faults[0]
    if stops or not pending:
        return str(stops[0]) if stops else None
    posts = sorted({job.case.post for job, _ in pending})
    few = len(posts) <= MOST_POSTS_NAMED and len(posts) < len({case.post for case in plan.cases.packed})
    wanted = ",".join((*scenario.leave_out, *posts))
    advice = f"\nIf it always ends so, go on without these posts, counted: leave_out={wanted}"
    return str(pending[0][1]) + (advice if few else "")


def _episodes_at_once(plan: Plan, models: Sequence[Model], endpoints: int) -> int:
    scenario = plan.settings.scenario
    if scenario.batch:
        return MAX_EPISODES_IN_A_BATCH
    # A model in this process answers one call at a time, and fastest while its prompts share a prefix.
    if getattr(scenario, "transcript", False) or (models and all(model.reads_tokens for model in models)):
        return 1
    # An episode always waits on a call, so this many fill every slot, and more would only hold memory.
    return scenario.concurrency * max(endpoints, 1)
