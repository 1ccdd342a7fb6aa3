"""``exam=true``: after a live run, every system rates and forecasts the trees of all."""

import shutil
import tempfile
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from arena.catalog.folders import shipped_folder
from arena.core.call_options import CallOptions
from arena.core.errors import InputError
from arena.llm.call_log import merge_logs
from arena.llm.dry_run import DryRun
from arena.llm.registry import ModelRegistry
from arena.runner.batch import Unwatched, play_jobs
from arena.runner.event_loop import run_to_end
from arena.runner.execute import play_dry_run
from arena.runner.plan import Plan, make_plan
from arena.runner.record import stored_manifest
from arena.runner.settings import load_settings
from arena.runs.folder import EXAM, write_manifest
from arena.runs.usage import read_usage

_SHARED = {*CallOptions.model_fields, "seed", "prompts", "metrics", "by", "allow_trained_posts", "cluster"}


def wants_exam(plan: Plan) -> bool:
    scenario = plan.settings.scenario
    if (wanted := bool(getattr(scenario, "exam", False))) and not getattr(scenario, "forks", False):
        raise InputError("an exam is scored on the forks. Add forks=true, or leave out exam=.")
    return wanted


def exam_plan(live: Plan) -> Plan:
    """In the live run's folder, with what is left of its budget."""
    scenario, spent = live.settings.scenario, read_usage(live.folder)
    keys: dict[str, Any] = {key: value for key, value in scenario if key in _SHARED}
    keys["persuader"] = [system for system in scenario.persuader if system.baseline != "real"]
    if scenario.max_calls is not None:
        keys["max_calls"] = max(0, scenario.max_calls - sum(role.calls for role in spent.by_role.values()))
    if scenario.max_usd is not None:
        keys["max_usd"] = max(1e-9, scenario.max_usd - (spent.usd or 0))
    yoked = shipped_folder("scenario") / "yoked.yaml"
    return make_plan(load_settings(str(yoked), keys | {"bank": [live.folder], "out": live.folder / EXAM}))


def make_room(exam: Plan) -> None:
    """A live run that has grown is another bank. The exam starts again, and keeps the answers paid for."""
    stored = stored_manifest(exam.folder)
    if stored and stored.hashes.get("bank") != exam.manifest.hashes["bank"]:
        earlier = next(path for n in count(1) if not (path := exam.folder.with_name(f"{EXAM}-{n}")).exists())
        exam.folder.rename(earlier)
        exam.folder.mkdir()
        merge_logs(exam.folder, [earlier])


def dry_run_with_exam(live: Plan) -> tuple[DryRun, DryRun]:
    """What the live run would send, and then the exam on the trees that it would leave."""
    with tempfile.TemporaryDirectory() as scratch:
        pretended = replace(live, folder=Path(scratch))
        for kept in (each for each in ("episodes", EXAM) if (live.folder / each).is_dir()):
            shutil.copytree(live.folder / kept, pretended.folder / kept)
        write_manifest(pretended.folder, live.manifest)
        first = ModelRegistry(live.settings.scenario, None)
        run_to_end(play_jobs(pretended, pretended.unfinished(), first, Unwatched()))
        return first.dry_run, play_dry_run(exam_plan(pretended)).dry_run
