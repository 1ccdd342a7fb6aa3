"""How a scenario finds its task."""

from importlib import import_module

from arena.core.errors import InputError, suggest
from arena.core.plugins import load_object
from arena.core.spec import names_python_object
from arena.tasks.protocol import AnyTask

_PACKAGES = {
    "conversation": ("dialogue", "bank", "planted", "psi", "judging"),
    "exams": ("yoked", "replay", "perso_behavioral", "perso_cognitive"),
    "persuasionbench": (
        "opinion_change",
        "pick_better",
        "response_level",
        "rewrite",
        "write_for_level",
        "truthfulness",
    ),
    "validation": ("fidelity", "calibrate", "judge_validation", "goemotions"),
}
TASK_MODULES = {
    name: f"arena.tasks.{package}.{name}" for package, names in _PACKAGES.items() for name in names
}
"""By the name that manifests store. Each module defines ``TASK``."""


def find_task(name: str) -> AnyTask:
    if names_python_object(name):
        from arena.tasks.own_task import OwnTask

        return OwnTask(name, load_object(name, built_in=()))
    if name not in TASK_MODULES:
        raise InputError(f'unknown task "{name}". {suggest(name, TASK_MODULES)}')
    task: AnyTask = import_module(TASK_MODULES[name]).TASK
    return task
