"""Keys that came with a later release. A stored run goes on with the values that it began with."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import JsonValue

from arena.core.errors import InputError
from arena.core.frozen import Added
from arena.core.scenario import Scenario
from arena.llm.call_log import is_of_first_release
from arena.runner.record import stored_manifest
from arena.runner.settings import Settings


def values_before(options: type[Scenario]) -> dict[str, JsonValue]:
    """What each added key stood for in the releases that lacked it."""
    fields = options.model_fields.items()
    return {key: mark.before for key, field in fields for mark in field.metadata if isinstance(mark, Added)}


def as_begun(settings: Settings, folders: list[Path]) -> Iterator[Settings]:
    """The settings with a stored run's values in place of newer defaults, for each run that has others."""
    scenario, options = settings.scenario, type(settings.scenario)
    current = scenario.model_dump(mode="json")
    # A key whose default is still the old behaviour was a choice, and leaving it out is a change.
    renewed = {
        key: before
        for key, before in values_before(options).items()
        if key not in scenario.model_fields_set and current[key] != before
    }
    seen = [{key: current[key] for key in renewed}]
    for folder in folders if renewed else ():
        with suppress(InputError):
            if (manifest := stored_manifest(folder)) is None and not is_of_first_release(folder):
                continue
            stored = manifest.settings if manifest else {}
            if (values := {key: stored.get(key, before) for key, before in renewed.items()}) not in seen:
                seen.append(values)
                yield replace(settings, scenario=options.model_validate({**dict(scenario), **values}))
