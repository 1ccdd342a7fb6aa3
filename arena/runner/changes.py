"""What differs between a stored run and a planned one, of all that shapes results."""

import json
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from pydantic import JsonValue

from arena.core.frozen import MAY_CHANGE
from arena.core.manifest import Entrant, Manifest
from arena.core.scenario import Scenario
from arena.core.secrets import public
from arena.core.spec import Kind, parse_spec
from arena.runner.added_keys import values_before
from arena.runner.settings import is_input_path

_HOW_TO_CONNECT = ("key_env", "headers_env", "prompts")
"""Prompts count by their hashes."""


def fixed_settings(options: type[Scenario], manifest: Manifest) -> dict[str, JsonValue]:
    """The settings that shape results. The data counts by its hash, so the file is free to move."""
    free = {name for name, field in options.model_fields.items() if MAY_CHANGE in field.metadata} | {"data"}
    return {
        key: value for key, value in (values_before(options) | manifest.settings).items() if key not in free
    }


def changes(options: type[Scenario], stored: Manifest, planned: Manifest) -> Iterator[str]:
    """Addresses are not compared here, since a model may have moved."""
    if stored.task != planned.task:
        yield f"scenario was {stored.scenario} and is now {planned.scenario}"
    for key, value in fixed_settings(options, planned).items():
        # A key that the stored run lacks came with a later release.
        field = options.model_fields[key]
        default = json.loads(json.dumps(field.get_default(call_default_factory=True), default=str))
        before = (values_before(options) | stored.settings).get(key, default)
        raised = key == "reasoning_tokens" and int(str(value)) > int(str(before))
        # What a file holds is in the hashes, wherever it lies.
        same_files = is_input_path(field) and before and value
        same_files = same_files and (_names(before) == _names(value) or stored.hashes == planned.hashes)
        if _anywhere(before) != _anywhere(value) and not raised and not same_files:
            yield f"{key} was {_shown(before)} and is now {_shown(value)}"
    for name, value in planned.hashes.items():
        if stored.hashes.get(name, value) != value:
            yield f"the {name} has changed"
    earlier = {entrant.name: entrant for entrant in stored.entrants}
    for entrant in planned.entrants:
        if earlier.get(entrant.name, entrant).system.prompts.keys() != entrant.system.prompts.keys():
            yield f"persuader {entrant.name} had other prompts of its own"
        if entrant.name in earlier and not _is_the_same(earlier[entrant.name], stored, entrant, planned):
            was, now = (_shown(e.system.model_dump(mode="json")) for e in (earlier[entrant.name], entrant))
            yield f"persuader {entrant.name} was {was} and is now {now}"
    for case, value in planned.cases.items():
        if stored.cases.get(case, value) != value:
            yield f'the data of case "{case}" has changed'


def with_stored_entrants(stored: Manifest, planned: Manifest, others: tuple[Entrant, ...] = ()) -> Manifest:
    """Episodes are filed under an entrant's first address, so an entrant that moved keeps that one."""
    earlier = {entrant.name: entrant for entrant in (*others, *stored.entrants)}

    def as_stored(entrant: Entrant) -> Entrant:
        before = earlier.get(entrant.name, entrant)
        moved = before.identity != entrant.identity and _is_the_same(before, stored, entrant, planned)
        return before if moved else entrant

    return planned.model_copy(update={"entrants": tuple(map(as_stored, planned.entrants))})


def _is_the_same(before: Entrant, stored: Manifest, now: Entrant, planned: Manifest) -> bool:
    def recipe(entrant: Entrant, manifest: Manifest) -> Any:
        agents = (entrant.system, entrant.persuadee)
        parts: list[Any] = [a and a.model_dump(include={"spec", "parameters"}) for a in agents]
        if entrant.system.kind is Kind.MIX:  # its parameters are a hash, with the addresses in it
            parts[0] = manifest.settings.get("persuader")
        return _anywhere(parts), entrant.arm

    return before.identity == now.identity or recipe(before, stored) == recipe(now, planned)


def _anywhere(value: Any) -> Any:
    """The value, with each system apart from how it is reached."""
    if isinstance(value, dict) and "spec" in value:
        own = {key: each for key, each in value.items() if key not in _HOW_TO_CONNECT}
        return public(own | {"spec": parse_spec(value["spec"]).public})
    return [_anywhere(each) for each in value] if isinstance(value, list) else value


def _names(value: JsonValue) -> Any:
    # This kind of path takes either slash.
    return [_names(each) for each in value] if isinstance(value, list) else PureWindowsPath(str(value)).name


def _shown(value: JsonValue) -> str:
    if isinstance(value, list):
        return ",".join(map(_shown, value)) or "nothing"
    if isinstance(value, dict) and "spec" in value:
        parameters = public(value.get("parameters"), "parameters")
        return f"{value['spec']} {json.dumps(parameters) if parameters else ''}".strip()
    return value if isinstance(value, str) else json.dumps(value)
