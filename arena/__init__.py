"""Measure whether a language model understands the person it is persuading.

These names, with ``arena.scoring`` and ``arena.testing``, are the public surface. They load on first use,
so that a command's help and its input errors come at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.agents.registry import Models as Models
    from arena.analysis.outputs import tables as tables
    from arena.api import run_scenario as run_scenario
    from arena.core.call_path import rng as rng
    from arena.core.call_path import step as step
    from arena.core.calls import Completion as Completion
    from arena.core.calls import Message as Message
    from arena.core.calls import Request as Request
    from arena.core.conversation import Candidate as Candidate
    from arena.core.conversation import Reaction as Reaction
    from arena.core.conversation import State as State
    from arena.core.conversation import View as View
    from arena.core.episode import Episode as Episode
    from arena.core.errors import InputError as InputError
    from arena.core.errors import Pending as Pending
    from arena.core.errors import RunStopped as RunStopped
    from arena.core.errors import Unanswered as Unanswered
    from arena.core.forecast import Assessment as Assessment
    from arena.core.forecast import Forecast as Forecast
    from arena.core.labels import Labels as Labels
    from arena.core.own_metrics import metric as metric
    from arena.core.persona import Persona as Persona
    from arena.core.threads import Post as Post
    from arena.llm.asking import say_text as say_text
    from arena.runs.folder import Run as Run
    from arena.runs.folder import load_run as load_run
    from arena.tasks.own_task import Case as Case
    from arena.tasks.own_task import Task as Task

_HOMES = {
    "run_scenario": "api",
    "tables": "analysis.outputs",
    "load_run": "runs.folder",
    "Run": "runs.folder",
    "Episode": "core.episode",
    "Persona": "core.persona",
    "View": "core.conversation",
    "Candidate": "core.conversation",
    "State": "core.conversation",
    "Reaction": "core.conversation",
    "Assessment": "core.forecast",
    "Forecast": "core.forecast",
    "Labels": "core.labels",
    "Request": "core.calls",
    "Completion": "core.calls",
    "rng": "core.call_path",
    "InputError": "core.errors",
    "Pending": "core.errors",
    "RunStopped": "core.errors",
    "Unanswered": "core.errors",
    "Case": "tasks.own_task",
    "Task": "tasks.own_task",
    "Post": "core.threads",
    "Models": "agents.registry",
    "metric": "core.own_metrics",
    "Message": "core.calls",
    "step": "core.call_path",
    "say_text": "llm.asking",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"arena.{_HOMES[name]}"), name)
    if name == "scoring":
        return import_module("arena.scoring")
    raise AttributeError(f"module 'arena' has no attribute {name!r}")
