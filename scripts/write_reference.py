"""Write docs/reference.md from the option models and the public names: python scripts/write_reference.py"""

import inspect
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel

import arena
from arena.__main__ import COMMANDS
from arena.catalog.field_notes import field_notes
from arena.catalog.folders import shipped_folder, yaml_files
from arena.cli.options import Option, describe_options
from arena.core.episode import Episode, Node, Verdict
from arena.core.labels import Label, LabelSet
from arena.core.manifest import FORMAT_VERSION, Entrant, Manifest
from arena.core.metric_table import TABLE, built_in
from arena.core.metrics import Metric
from arena.core.persona import Persona
from arena.core.rubric import Rubric, Score
from arena.core.scenario import Scenario
from arena.core.summary import Measurement, SplitMeasurement, Summary, SystemVerdict, Table, TurnMeasurement
from arena.core.systems import System
from arena.human.study.options import StudyOptions
from arena.runner.settings import load_settings
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.training.options import TrainingOptions

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
PUBLIC_MODULES = ("arena", "arena.scoring", "arena.testing", "arena.testing.strategies")
WRITTEN_FILES: dict[str, type[BaseModel]] = {
    "persona": Persona,
    "judge": Rubric,
    "judge's score": Score,
    "system": System,
    "set of labels": LabelSet,
    "label": Label,
}
STORED_FILES: dict[str, tuple[type[BaseModel], ...]] = {
    "manifest.json": (Manifest, Entrant),
    "summary.json": (Summary, Measurement, TurnMeasurement, SplitMeasurement, Table, SystemVerdict, Metric),
    "episodes/*/*.json": (Episode, Node, Verdict),
}

INTRODUCTION = f"""\
# Reference

<!-- Written by scripts/write_reference.py. Change the option models, not this page. -->

This page is the whole public surface: what it lists keeps working in later releases, and what it stores keeps
opening. Any other module or name is internal. The run format is at version {FORMAT_VERSION}.

Commands take `key=value`; a list is `a,b`, and `prompts.NAME=PATH` sets one entry of a mapping. They exit
with 0 when finished, 2 on bad input and 3 when stopped with work pending. SPECs are listed in
[Models](models.md), [Persuadees](persuadees.md), [The same exam](same-exam.md) and [Method](method.md).
"""


def command_options() -> dict[str, type[BaseModel]]:
    apart: dict[str, type[BaseModel]] = {"serve": StudyOptions, "train": TrainingOptions}
    return {
        name: apart.get(name) or import_module(f"arena.{name}").Options for name in COMMANDS if name != "run"
    }


def scenarios() -> dict[str, Scenario]:
    return {
        path.stem: load_settings(str(path), {}).scenario for path in yaml_files(shipped_folder("scenario"))
    }


def public_names() -> dict[str, dict[str, object]]:
    modules = {name: import_module(name) for name in PUBLIC_MODULES}
    return {
        name: {each: getattr(module, each) for each in sorted(module.__all__)}
        for name, module in modules.items()
    }


def _table(options: Iterable[Option]) -> str:
    rows = [(f"`{key}`", f"`{default}`" if default else "", about) for key, default, about in options]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *lines]) if lines else ""


def _beyond(options: Iterable[Option], known: Iterable[Option]) -> list[Option]:
    listed = set(known)
    return [option for option in options if option not in listed]


def _run_sections() -> Iterator[str]:
    common = describe_options(Scenario)
    live = _beyond(describe_options(DialogueScenario), common)
    yield from ("## arena.run", "### Keys of every scenario", _table(common))
    yield from ("### Keys of a live conversation", _table(live))
    for name, scenario in scenarios().items():
        is_live = isinstance(scenario, DialogueScenario)
        own = _beyond(describe_options(type(scenario), scenario), common + live * is_live)
        takes = " It takes the keys of a live conversation." if is_live else ""
        yield from (f"### scenario={name}", f"{scenario.description}{takes}", _table(own))


def _command_sections() -> Iterator[str]:
    shared = describe_options(Scenario)
    for name, options in command_options().items():
        keys = describe_options(options)
        own = _beyond(keys, shared)
        also = ", ".join(f"`{option.key}`" for option in keys if option not in own)
        yield from (f"## arena.{name}", (inspect.getdoc(options) or "").split("\n\n")[0], _table(own))
        yield f"As in `arena.run`: {also}." if also else ""


def _file_sections() -> Iterator[str]:
    yield "## Files that you write"
    yield "A scenario file holds the keys of `arena.run`, and `task`, `description` and `notice`."
    for name, model in WRITTEN_FILES.items():
        yield from (f"### A {name}", _table(describe_options(model, hidden=())))
    yield "## Files that a run stores"
    yield "See [Runs](runs.md) for the folder and [Metrics](metrics.md) for the names of metrics."
    yield "Other formats are described where they are made: [Data](data.md), [Studies](studies.md) and so on."
    yield "\n".join(
        f"- `{file}`, {model.__name__}: {', '.join(f'`{field}`' for field in model.model_fields)}"
        for file, models in STORED_FILES.items()
        for model in models
    )


def _python_sections() -> Iterator[str]:
    yield "## Python"
    yield "What these return, such as `run.episodes`, `run.summary` and `episode.graph()`, is public too."
    for module, names in public_names().items():
        yield f"### {module}"
        if module in (arena.__name__, "arena.testing"):
            yield "\n".join(f"- `{name}`: {_first_line(value)}" for name, value in names.items())
        else:
            yield ", ".join(f"`{name}`" for name in names)
    for model in (arena.View, arena.State, arena.Reaction, arena.Labels, arena.Case):
        notes = field_notes(model)
        yield f"### Fields of {model.__name__}"
        yield "\n".join(
            f"- `{name}`: {notes.get(name, '').replace('``', '`')}".rstrip(": ")
            for name in model.model_fields
        )
    yield "`View`, `State`, `Labels` and `Episode` also have a `label_set`: see [Extending](extending.md)."


def _metric_sections() -> Iterator[str]:
    yield "## Metrics"
    yield "[Metrics](metrics.md) has the formulas. `*` stands for a dimension, a field or a judge's score."
    for title, group in TABLE.items():
        yield f"### {title}"
        yield "\n".join(
            ["| Metric | Meaning | Better | Bounds | Chance |", "|---|---|---|---|---|", *map(_row, group)]
        )


def _row(name: str) -> str:
    metric = built_in(name, *"*" * name.count("{}"))
    low, high = ("" if end is None else f"{end:g}" for end in metric.bounds)
    bounds = f"{low} to {high}" if low and high else f"from {low}" if low else f"up to {high}" if high else ""
    chance = "" if metric.chance is None else f"{metric.chance:g}"
    return f"| `{metric.name}` | {metric.meaning} | {metric.better or ''} | {bounds} | {chance} |"


def _first_line(value: object) -> str:
    return (value.__doc__ or "").strip().partition("\n")[0].replace("``", "`")


def reference() -> str:
    sections = (
        *_run_sections(),
        *_command_sections(),
        *_file_sections(),
        *_metric_sections(),
        *_python_sections(),
    )
    return "\n\n".join(filter(None, (INTRODUCTION.rstrip(), *sections))) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
