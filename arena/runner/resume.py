"""Readying a folder for one more sitting: it recovers what it can, and never mixes two runs."""

import logging
from itertools import count
from pathlib import Path

from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.llm.asking import SECOND_ASK
from arena.llm.call_log import reading
from arena.runner import moves
from arena.runner.added_keys import values_before
from arena.runner.changes import changes
from arena.runner.changes import fixed_settings as fixed_settings
from arena.runner.plan import Plan
from arena.runner.record import (
    Record,
    logged_spending,
    read_record,
    stored_manifest,
    summarised_spending,
    write_record,
)
from arena.runner.shards import log_folders
from arena.runs.episodes import MANIFEST, episode_file
from arena.runs.folder import write_manifest

OUTPUTS = ("summary.json", "samples.csv", "report.html")


def begin_sitting(plan: Plan) -> Record:
    """Write the manifest to go on under. Refuses when something that shapes results has changed."""
    folder, scenario = plan.folder, plan.settings.scenario
    stored, before = stored_manifest(folder), read_record(folder)
    if stored is None:
        _start_without_a_manifest(folder)
    logged = logged_spending(log_folders(folder))
    lost = (before.spent if before else summarised_spending(folder)).beyond(logged)
    lost = before.lost if before and before.lost.calls >= lost.calls else lost
    manifest, known, room = plan.manifest, {}, scenario.reasoning_tokens
    rooms: tuple[int, ...] = ()
    has_episodes = any(folder.glob("episodes/*/*.json"))
    if stored and (logged.calls or has_episodes or (folder / "shards").is_dir()):
        # With the manifest and the episodes deleted, nothing is left that could be mixed.
        manifest = _resumed(plan, stored) if has_episodes or (folder / MANIFEST).exists() else manifest
        known = before.addresses if before else moves.unrecorded(folder, stored, plan.served, scenario.moved)
        room = int(str(stored.settings.get("reasoning_tokens", scenario.reasoning_tokens)))
        rooms = before.reasoning_tokens if before else ()
    addresses = moves.followed(folder, known, plan.served, scenario.moved)
    if stored and room < scenario.reasoning_tokens:
        _forget_truncated_episodes(plan, stored.cases | manifest.cases)
    if lost.calls:
        note = (
            f"{lost.calls:,} answered calls were lost from the call log. They count against max_calls and, "
            "as far as their cost is known, max_usd, but are missing from the counts of calls and tokens."
        )
        manifest = manifest.model_copy(update={"notes": (*manifest.notes, note)})
    record = Record(
        manifest=manifest,
        addresses=addresses,
        entrants=tuple(
            {e.name: e for e in (*(before.entrants if before else ()), *manifest.entrants)}.values()
        ),
        reasoning_tokens=tuple(dict.fromkeys((scenario.reasoning_tokens, room, *rooms))),
        spent=logged + lost,
        lost=lost,
    )
    keep(folder, record)
    return record


def keep(folder: Path, record: Record) -> None:
    write_record(folder, record)
    write_manifest(folder, record.manifest)


def _resumed(plan: Plan, stored: Manifest) -> Manifest:
    options, planned = type(plan.settings.scenario), plan.manifest
    if change := next(changes(options, stored, planned), None):
        raise InputError(f"{plan.folder} can't be resumed: {change}. Put it back, or give another out=.")
    # It goes on lacking the keys that it was begun without, so that the same command finds it again.
    lacked = values_before(options).keys() - stored.settings.keys()
    kept = {
        "settings": {key: value for key, value in planned.settings.items() if key not in lacked},
        "started": stored.started,
        "models": stored.models,
        "hashes": stored.hashes | planned.hashes,
    }
    return planned.model_copy(update=kept).with_metrics((*stored.own_metrics, *planned.own_metrics))


def _start_without_a_manifest(folder: Path) -> None:
    episodes = folder / "episodes"
    if not episodes.is_dir() and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
        raise InputError(f"{folder} is no run folder, and its {taken[0]} would be lost. Give another out=.")
    if any(episodes.glob("*/*.json")):
        aside = next(path for n in count(1) if not (path := folder / f"episodes-set-aside-{n}").exists())
        episodes.rename(aside)
        episodes.mkdir()
        logging.getLogger("arena").warning(
            f"warning: with no manifest, the settings of the stored episodes are unknown. They are now in "
            f"{aside}, and are played again from the call log."
        )


def _forget_truncated_episodes(plan: Plan, cases: dict[str, str]) -> None:
    """They are replayed from the log, up to the call that now has more room."""
    starts = set()
    for folder in log_folders(plan.folder):
        with reading(folder) as log:
            query = "SELECT path FROM calls WHERE status = 'truncated' AND path LIKE ?"
            for (path,) in log.execute(query, (f"%/{SECOND_ASK}",)):
                starts |= {path[:end] for end, character in enumerate(path) if character == "/"}
    for case, content in cases.items():
        if f"/{plan.settings.scenario.seed}/{case}" in starts:
            for file in plan.folder.glob(f"episodes/*/{episode_file(case, content)}"):
                file.unlink()
