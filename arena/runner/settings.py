"""From a scenario file and the keys given beside it to checked settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic.fields import FieldInfo

from arena.catalog.folders import find, shipped_folder
from arena.catalog.validation import Location, validate
from arena.catalog.yaml_files import read_yaml
from arena.core.errors import InputError
from arena.core.frozen import IS_OUTPUT, NAMES_FILES
from arena.core.scenario import Scenario
from arena.tasks.protocol import AnyTask
from arena.tasks.registry import find_task


@dataclass(frozen=True)
class Settings:
    name: str
    scenario: Scenario

    @property
    def task(self) -> AnyTask:
        return find_task(self.scenario.task)


def load_settings(scenario: str | None, given: Mapping[str, Any]) -> Settings:
    """Defaults, then the scenario file, then the given keys."""
    given = _named_as_stored(given)
    if scenario is None:  # task= names all that is needed
        name = str(given["task"]).rpartition(":")[2]
        return Settings(
            name, validate(find_task(str(given["task"])).options, given, lambda _: "", noun="key")
        )
    path = find("scenario", scenario)
    document = read_yaml(path)
    fields = _named_as_stored(document.fields)

    def place(location: Location) -> str:
        from_file = location and location[0] in document.fields and location[0] not in given
        return document.place(location) if from_file else ""

    try:
        task = find_task(str({**fields, **given}.get("task", Scenario.model_fields["task"].default)))
    except InputError as error:
        raise InputError(f"{place(('task',)) or 'task='}: {error}") from None
    if path.parent != shipped_folder("scenario"):
        declared = task.options.model_fields
        inputs = [key for key in fields if key in declared and is_input_path(declared[key])]
        fields |= {key: _beside(path.parent, fields[key]) for key in inputs}
        fields = {key: _prompts_beside(path.parent, value) for key, value in fields.items()}
    for key, value in given.items():
        earlier = fields.get(key)
        fields[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value
    return Settings(path.stem, validate(task.options, fields, place, noun="key"))


def _named_as_stored(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The task of scenario=cmv also goes by that name."""
    return {**fields, "task": "dialogue"} if fields.get("task") == "cmv" else dict(fields)


def is_input_path(field: FieldInfo) -> bool:
    return NAMES_FILES in field.metadata or (
        IS_OUTPUT not in field.metadata and _holds_path(field.annotation)
    )


def _holds_path(annotation: object) -> bool:
    return annotation is Path or any(map(_holds_path, get_args(annotation)))


def _prompts_beside(folder: Path, value: Any) -> Any:
    """Of any system that has prompts of its own."""
    if isinstance(value, list):
        return [_prompts_beside(folder, each) for each in value]
    has_own = isinstance(value, dict) and "spec" in value and "prompts" in value
    return value | {"prompts": _beside(folder, value["prompts"])} if has_own else value


def _beside(folder: Path, value: Any) -> Any:
    """A relative path in a scenario file means the file beside it, where there is one."""
    if isinstance(value, list):
        return [_beside(folder, each) for each in value]
    if isinstance(value, dict):
        return {key: _beside(folder, each) for key, each in value.items()}
    if not isinstance(value, str) or not value:
        return value
    if (folder / value).exists():
        return str(folder / value)
    parts = [part.strip() for part in value.split(",")]
    found = [str(folder / part) if part and (folder / part).exists() else part for part in parts]
    return value if found == parts else ",".join(found)
