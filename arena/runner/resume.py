"""Whether a plan may go on in a folder that already holds a run."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import JsonValue

from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.core.manifest import Manifest
from arena.core.scenario import Scenario
from arena.runner.added_keys import values_before
from arena.runs.episodes import MANIFEST, read_manifest
from arena.runs.usage import read_usage

OUTPUTS = ("summary.json", "samples.csv", "report.html")


def fixed_settings(options: type[Scenario], manifest: Manifest) -> dict[str, JsonValue]:
    """The settings that shape results. The data counts by its hash, so the file is free to move."""
    free = {name for name, field in options.model_fields.items() if MAY_CHANGE in field.metadata} | {"data"}
    return {
        key: value for key, value in (values_before(options) | manifest.settings).items() if key not in free
    }


def resumed_manifest(folder: Path, options: type[Scenario], planned: Manifest) -> Manifest:
    """The manifest to go on under. Refuses when something that shapes results has changed, and names it."""
    if not (folder / MANIFEST).exists():
        if not (folder / "episodes").is_dir() and (taken := [n for n in OUTPUTS if (folder / n).exists()]):
            raise InputError(
                f"{folder} is no run folder, and its {taken[0]} would be lost. Give another out=."
            )
        return planned
    stored = read_manifest(folder)
    if not _holds_work(folder):
        return planned
    if change := next(_changes(options, stored, planned), None):
        raise InputError(f"{folder} can't be resumed: {change}. Put it back, or give another out=.")
    # It goes on lacking the keys that it was begun without, so that the same command finds it again.
    lacked = values_before(options).keys() - stored.settings.keys()
    settings = {key: value for key, value in planned.settings.items() if key not in lacked}
    kept = {
        "settings": settings,
        "started": stored.started,
        "models": stored.models,
        "hashes": stored.hashes | planned.hashes,
    }
    return planned.model_copy(update=kept)


def _holds_work(folder: Path) -> bool:
    paid = bool(read_usage(folder).by_role)
    return paid or any(folder.glob("episodes/*/*.json")) or (folder / "shards").is_dir()


def _shown(value: JsonValue) -> str:
    if isinstance(value, list):
        return ",".join(map(_shown, value)) or "nothing"
    if isinstance(value, dict) and "spec" in value:
        return f"{value['spec']} {json.dumps(value['parameters']) if value.get('parameters') else ''}".strip()
    return value if isinstance(value, str) else json.dumps(value)


def _changes(options: type[Scenario], stored: Manifest, planned: Manifest) -> Iterator[str]:
    if stored.task != planned.task:
        yield f"scenario was {stored.scenario} and is now {planned.scenario}"
    for key, value in fixed_settings(options, planned).items():
        # A key that the stored run lacks came with a later release.
        default = options.model_fields[key].get_default(call_default_factory=True)
        before = (values_before(options) | stored.settings).get(
            key, json.loads(json.dumps(default, default=str))
        )
        if before != value:
            yield f"{key} was {_shown(before)} and is now {_shown(value)}"
    for name, value in planned.hashes.items():
        if stored.hashes.get(name, value) != value:
            yield f"the {name} has changed"
    earlier = {entrant.name: entrant for entrant in stored.entrants}
    for entrant in planned.entrants:
        if (before_entrant := earlier.get(entrant.name, entrant)).identity != entrant.identity:
            was, now = (_shown(each.system.model_dump(mode="json")) for each in (before_entrant, entrant))
            yield f"persuader {entrant.name} was {was} and is now {now}"
    for case, value in planned.cases.items():
        if stored.cases.get(case, value) != value:
            yield f'the data of case "{case}" has changed'
