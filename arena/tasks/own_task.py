"""A researcher's own task, named with task=module:NAME, and how the runner plays it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, JsonValue, ValidationError

from arena.agents.registry import Models
from arena.agents.resources import Resources
from arena.core.episode import Episode, opening_node
from arena.core.errors import InputError, Pending, RunStopped, Unanswered
from arena.core.own_metrics import Measure, as_metric
from arena.core.plugins import describe
from arena.core.probes import Probe, ValueProbe
from arena.core.scenario import Scenario
from arena.core.systems import System
from arena.core.threads import Post
from arena.core.traits import Traits
from arena.tasks import protocol
from arena.tasks.shared.entrants import entrant_of, required


class Case(protocol.Case):
    """One item of a task of your own: an id, the post that it belongs to, and whatever else it needs."""

    details: dict[str, JsonValue] = Field(default_factory=dict)
    """Such as the right answer. The episode's details start as a copy."""


@dataclass(frozen=True)
class Task:
    """A task of your own. The runner gives it resuming, budgets, intervals and a report."""

    play: Callable[[Case, Any], Awaitable[dict[str, JsonValue]]]
    """An async function from a case and a system's agent to what its episode's details should keep."""
    metrics: Sequence[Measure]
    """Functions of the episode, as for metrics=. They lead the results."""
    cases: Callable[[Sequence[Post]], Iterable[Case]] | None = None
    """From the posts of data=, or the sample posts, to the cases. Default: one for each post."""
    agent: Callable[[Models, System], Any] = field(default=Models.model)
    """Builds what ``play`` gets for each persuader=. Default: its language model."""


@dataclass(frozen=True)
class _Cast(protocol.Cast):
    agent: Any


class OwnTask(protocol.Task[Scenario, Case, _Cast]):
    options = Scenario
    traits = Traits(own_labels=True)
    single_step = True

    def __init__(self, path: str, task: object) -> None:
        if not isinstance(task, Task):
            raise InputError(f'"{path}" is no task. Make it one with arena.Task(play=..., metrics=[...]).')
        if not inspect.iscoroutinefunction(task.play) or not task.metrics:
            raise InputError(f'"{path}" needs an "async def" function as its play, and at least one metric.')
        self._path, self._task = path, task
        self._metrics = [as_metric(each, f"metric_{place}") for place, each in enumerate(task.metrics, 1)]
        self.headline = tuple(each.declared.name for each in self._metrics)

    def cases(self, scenario: Scenario) -> protocol.Cases[Case]:
        from arena.tasks.conversation.dialogue.cases import scenario_posts

        posts = scenario_posts(scenario)
        if self._task.cases is None:
            items = [Case(id=post.id, post=post) for post in posts.items]
        else:
            items = list(self._task.cases(posts.items))
        if not all(isinstance(each, Case) for each in items):
            raise InputError(f'"{self._path}": its cases must each be an arena.Case.')
        if {each.post for each in items}.isdisjoint(posts.items):  # it brought posts of its own
            kept = list(dict.fromkeys(each.post.id for each in items))[: scenario.limit]
            return protocol.Cases([each for each in items if each.post.id in kept])
        return protocol.Cases(items, posts.notes, posts.tables, hashes=posts.hashes)

    def casts(self, scenario: Scenario, resources: Resources) -> Sequence[_Cast]:
        models, systems = Models(resources, "persuader"), required(scenario.persuader, "persuader")
        return [_Cast(entrant_of(system), self._task.agent(models, system)) for system in systems]

    async def play(self, case: Case, cast: _Cast) -> Episode:
        place = f'"{self._path}", on case "{case.id}"'
        try:
            kept = await self._task.play(case, cast.agent)
        except Unanswered as failure:
            kept = {"failure": failure.status}
        except (InputError, Pending, RunStopped):
            raise
        except Exception as error:
            raise InputError(f"{place}, raised {describe(error)}") from None
        try:
            about = {"system": cast.entrant.name, "case": case.id, "post": case.post}
            return Episode(**about, nodes=(opening_node(case.post),), details=case.details | kept)
        except (TypeError, ValidationError):
            raise InputError(f"{place}: play must return a dict of values that JSON can hold.") from None

    def measure(self, episode: Episode) -> Iterator[Probe]:
        failed = "failure" in episode.details
        yield ValueProbe("failure_rate", float(failed))
        for metric in self._metrics:
            yield from [ValueProbe(metric.declared, None)] if failed else metric.probes(episode)
