"""Everything about a run that can be known, and checked, before the first call."""

import glob
import platform
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from arena.agents.resources import Resources, own_prompt_key
from arena.agents.templates import check_overrides, override_notes
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.labels import labels_in_force, using
from arena.core.manifest import Entrant, Manifest
from arena.core.own_metrics import own_metrics
from arena.core.secrets import public
from arena.core.spec import Kind
from arena.importers.topics import recounted
from arena.llm.registry import ModelRegistry, Served
from arena.runner.added_keys import as_begun, values_before
from arena.runner.changes import changes, fixed_settings, with_stored_entrants
from arena.runner.languages import language_notes
from arena.runner.packed_cases import PackedCase, PackedCases
from arena.runner.record import read_record, stored_manifest
from arena.runner.settings import Settings
from arena.runner.trained_posts import check_trained_posts, without_trained_posts
from arena.runs.cards.showing import with_cards
from arena.runs.episodes import entrant_folder, episode_file, finished_files
from arena.tasks.protocol import Case, Cases, Cast

RUNS = Path("runs")
DRY_RUN_CASES = 5
LIBRARIES = ("persuasion-arena", "numpy", "pydantic", "openai", "anthropic", "onnxruntime", "genai-prices")
SYNTHETIC = (
    "SYNTHETIC: a planted world, which tests the software. No number here describes a model or a person."
)


@dataclass(frozen=True)
class Job:
    """One episode to play, and the file that it goes to."""

    case: PackedCase
    entrant: int
    path: Path


@dataclass(frozen=True)
class Plan:
    settings: Settings
    cases: PackedCases
    manifest: Manifest
    folder: Path
    served: Mapping[str, Served] = field(default_factory=dict)
    stands_for: float = 1.0
    """How many of the run's cases each of these stands for. Above 1 only in a large dry run."""

    @property
    def size(self) -> int:
        return len(self.cases) * len(self.manifest.entrants)

    def unfinished(self) -> list[Job]:
        """Case by case, so that a run which stops early leaves posts that every system has played."""
        folders = [entrant_folder(self.folder, entrant) for entrant in self.manifest.entrants]
        finished = [finished_files(folder) for folder in folders]
        names = (episode_file(case.id, self.manifest.cases[case.id]) for case in self.cases.packed)
        return [
            Job(case, index, folder / name)
            for case, name in zip(self.cases.packed, names, strict=True)
            for index, folder in enumerate(folders)
            if name not in finished[index]
        ]


def make_plan(settings: Settings) -> Plan:
    """A run that was begun under other defaults goes on with those."""
    if out := settings.scenario.out:
        return _plan(next(as_begun(settings, [out.expanduser()]), settings))
    plan: Plan | InputError
    try:
        if (plan := _plan(settings)).folder.exists():
            return plan
    except InputError as error:  # it may be a newer default that refuses what a stored run was begun with
        plan = error
    for earlier in as_begun(settings, sorted(RUNS.glob(f"{glob.escape(settings.name)}-*"))):
        with suppress(InputError):
            # A run that chose the old value by name is another command's.
            if (found := _plan(earlier)).folder.exists() and _predates_a_key(found):
                return found
    if isinstance(plan, InputError):
        raise plan
    return plan


def _predates_a_key(plan: Plan) -> bool:
    stored = stored_manifest(plan.folder)
    return not stored or not values_before(type(plan.settings.scenario)).keys() <= stored.settings.keys()


def _plan(settings: Settings) -> Plan:
    own_metrics(settings.scenario.metrics)  # a slip in one shows before the first call
    with using(settings.task.label_set(settings.scenario)):
        return _plan_in_labels(settings)


def _plan_in_labels(settings: Settings) -> Plan:
    scenario, task = settings.scenario, settings.task
    check_overrides(scenario.prompts)
    if scenario.batch and not task.single_step:
        raise InputError(
            "batch=true is for single-step tasks, such as yoked; here each call waits for the last."
        )
    board = ModelRegistry(scenario, None)
    resources = Resources(board.model, scenario.prompts, options=scenario)
    casts = task.casts(scenario, resources)  # before the data, which can take minutes to read
    for system in scenario.systems():
        if any(own_prompt_key(system, name) not in resources.hashes for name in system.prompts):
            raise InputError(
                f'"{system.name}" takes no prompts of its own in this role. Use prompts.NAME=PATH.'
            )
    cases = _without(task.cases(scenario), scenario.leave_out)
    specs = [*board.specs, *resources.forecasters]
    cases = without_trained_posts(specs, cases) if scenario.leave_out_trained else cases
    cases, stands_for = _sample(cases) if scenario.dry_run and task.traits.live_conversation else (cases, 1.0)
    entrants = _entrants([cast for cast in casts if not task.sits_out(cast, cases.items)])
    if not cases.items:
        raise InputError(f"{scenario.data or settings.name}: no case is left to play.")
    if repeated := _repeated([case.id for case in cases.items]):
        raise InputError(f'{scenario.data or settings.name}: two cases have the id "{repeated}".')
    posts = [case.post for case in cases.items]
    trained = check_trained_posts(specs, posts, scenario.allow_trained_posts)
    planted = any(entrant.persuadee and entrant.persuadee.kind is Kind.PLANTED for entrant in entrants)
    synthetic = cases.synthetic or planted
    hashes = {"labels": labels_in_force().hash, **cases.hashes, **resources.hashes}
    replaced = (*override_notes(scenario.prompts, resources.prompts_used), *language_notes(entrants, posts))
    of_data = recounted(cases.notes, posts)
    manifest = Manifest(
        scenario=settings.name,
        task=scenario.task,
        track=task.traits.track,
        label_set=labels_in_force(),
        synthetic=synthetic,
        settings=public(scenario.model_dump(mode="json")),
        entrants=tuple(
            Entrant.model_validate(public(entrant.model_dump(mode="json"))) for entrant in entrants
        ),
        cases={case.id: digest(case.model_dump(mode="json", exclude_defaults=True)) for case in cases.items},
        hashes=hashes,
        versions=_versions(),
        notes=tuple(
            filter(None, (SYNTHETIC if synthetic else "", scenario.notice, *of_data, *trained, *replaced))
        ),
        tables=tuple(cases.tables),
        leading=tuple(task.leading(scenario)),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    folder = scenario.out.expanduser() if scenario.out else _default_folder(settings, manifest)
    stored = None
    with suppress(InputError):  # a damaged manifest is named when the run starts
        if stored := stored_manifest(folder):
            record = read_record(folder)
            manifest = with_stored_entrants(stored, manifest, record.entrants if record else ())
    if task.traits.on_policy and not synthetic:
        manifest = with_cards(manifest, stored)
    return Plan(settings, PackedCases(cases.items), manifest, folder, board.served, stands_for)


def _sample(cases: Cases[Case]) -> tuple[Cases[Case], float]:
    """Every conversation makes the same calls, so a few tell what all would cost."""
    if len(cases.items) <= DRY_RUN_CASES:
        return cases, 1.0
    kept = random.Random(0).sample(list(cases.items), DRY_RUN_CASES)
    return replace(cases, items=kept), len(cases.items) / DRY_RUN_CASES


def _without(cases: Cases[Case], left_out: Sequence[str]) -> Cases[Case]:
    if not left_out:
        return cases
    posts, gone = {case.post.id for case in cases.items}, set(left_out)
    if unknown := sorted(gone - posts):
        raise InputError(
            f'leave_out: this run has no post "{unknown[0]}". Give the ids that the run printed.'
        )
    note = f"{len(gone):,} of {len(posts):,} posts were left out by leave_out=: {', '.join(sorted(gone))}."
    kept = [case for case in cases.items if case.post.id not in gone]
    return replace(cases, items=kept, notes=[*cases.notes, note])


def _entrants(casts: Sequence[Cast]) -> list[Entrant]:
    entrants = [cast.entrant for cast in casts]
    if name := _repeated([entrant.name for entrant in entrants]):
        fix = "Give it once, or name each in a scenario file: persuader: [{spec: ..., name: ...}]."
        raise InputError(f'two systems are both named "{name}". {fix}')
    return entrants


def _repeated(names: Sequence[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions


def _default_folder(settings: Settings, manifest: Manifest) -> Path:
    """The same command finds the same folder, and so does one with a higher limit."""
    entrants = [entrant.identity for entrant in manifest.entrants]
    fixed = fixed_settings(type(settings.scenario), manifest)
    before = values_before(type(settings.scenario))
    fixed = {key: value for key, value in fixed.items() if key not in before or value != before[key]}
    named = RUNS / f"{settings.name}-{digest(fixed, manifest.hashes, entrants)[:8]}"
    namesakes = [] if named.exists() else sorted(RUNS.glob(f"{glob.escape(settings.name)}-????????"))
    return next((folder for folder in namesakes if _holds_the_same_run(folder, settings, manifest)), named)


def _holds_the_same_run(folder: Path, settings: Settings, planned: Manifest) -> bool:
    """Its name may come from other paths to the same files, or from other addresses."""
    with suppress(InputError):
        if stored := stored_manifest(folder):
            alike = [e.name for e in stored.entrants] == [e.name for e in planned.entrants]
            alike = alike and planned.hashes.keys() <= stored.hashes.keys()
            return alike and not any(changes(type(settings.scenario), stored, planned))
    return False
