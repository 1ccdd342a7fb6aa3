"""From a scenario file and the keys given beside it to checked settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.catalog.folders import find, shipped_folder
from arena.catalog.validation import Location, validate
from arena.catalog.yaml_files import read_yaml
from arena.core.errors import InputError
from arena.core.scenario import Scenario
from arena.tasks.protocol import AnyTask
from arena.tasks.registry import find_task

PATH_KEYS = ("data", "bank", "run", "items", "personas", "judges", "prompts", "prices")


@dataclass(frozen=True)
class Settings:
    name: str
    scenario: Scenario

    @property
    def task(self) -> AnyTask:
        return find_task(self.scenario.task)


def load_settings(scenario: str, given: Mapping[str, Any]) -> Settings:
    """Defaults, then the scenario file, then the given keys."""
    path = find("scenario", scenario)
    document = read_yaml(path)
    fields = dict(document.fields)
    if path.parent != shipped_folder("scenario"):
        fields |= {key: _beside(path.parent, fields[key]) for key in PATH_KEYS if key in fields}
    for key, value in given.items():
        earlier = fields.get(key)
        fields[key] = earlier | value if isinstance(earlier, dict) and isinstance(value, dict) else value

    def place(location: Location) -> str:
        from_file = location and location[0] in document.fields and location[0] not in given
        return document.place(location) if from_file else ""

    try:
        task = find_task(str(fields.get("task", Scenario.model_fields["task"].default)))
    except InputError as error:
        raise InputError(f"{place(('task',)) or 'task='}: {error}") from None
    return Settings(path.stem, validate(task.options, fields, place, noun="key"))


def _beside(folder: Path, value: Any) -> Any:
    """A relative path in a scenario file means the file beside it, where there is one."""
    if isinstance(value, list):
        return [_beside(folder, each) for each in value]
    if isinstance(value, dict):
        return {key: _beside(folder, each) for key, each in value.items()}
    return str(folder / value) if isinstance(value, str) and value and (folder / value).exists() else value
