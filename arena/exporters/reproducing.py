"""The scenario file and the command that run a released experiment again."""

import io
import shlex
from typing import Any

from ruamel.yaml import YAML

from arena.core.call_options import CallOptions
from arena.core.frozen import MAY_CHANGE
from arena.core.manifest import Manifest
from arena.core.scenario import Scenario
from arena.runner.added_keys import values_before
from arena.runner.settings import is_input_path

SCENARIO = "scenario.yaml"


def settings_of(manifest: Manifest, options: type[Scenario]) -> dict[str, Any]:
    """Every key that shapes results, defaults included, since a later release may have others."""
    limits = {key for key, field in CallOptions.model_fields.items() if MAY_CHANGE in field.metadata}
    stored = values_before(options) | manifest.settings | {"task": manifest.task}
    wanted = options.model_fields.keys() - limits
    return {
        key: _without_blanks(value) for key, value in stored.items() if key in wanted and not _blank(value)
    }


def _blank(value: Any) -> bool:
    return value is None or value in ("", [], {})


def _without_blanks(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_blanks(each) for each in value]
    is_system = isinstance(value, dict) and "spec" in value
    return {key: each for key, each in value.items() if not _blank(each)} if is_system else value


def scenario_text(manifest: Manifest, options: type[Scenario]) -> str:
    text = io.StringIO()
    YAML().dump(settings_of(manifest, options), text)
    return text.getvalue()


def how_to_reproduce(manifest: Manifest, options: type[Scenario], folder: str) -> str:
    settings = settings_of(manifest, options)
    named = {key: value for key, value in settings.items() if is_input_path(options.model_fields[key])}
    inputs = "; ".join(f"`{key}`: {_listed(value)}" for key, value in named.items())
    version = manifest.versions.get("persuasion-arena", "")
    return (
        f"It was made with persuasion-arena {version}. To run it again, from the folder above this one:\n\n"
        f"    python -m arena.run {shlex.quote(f'scenario={folder}/{SCENARIO}')}\n\n"
        + (f"It needs these there too, unless they ship with arena: {inputs}. " if inputs else "")
        + "Add the address of any server of your own to its SPEC."
    )


def _listed(value: Any) -> str:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return ", ".join(map(str, parts))
