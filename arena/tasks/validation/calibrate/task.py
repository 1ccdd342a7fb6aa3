"""Calibration as a task, so that its calls are logged, resumed and counted in a dry run like any other."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena.agents.persuadees.grounded.calibration import Calibration, StrengthScale
from arena.agents.persuadees.grounded.v2.constants import shipped_constants
from arena.agents.persuadees.seeding import seed_persona
from arena.agents.registry import build_persuadee
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.errors import InputError, Unanswered
from arena.core.manifest import Manifest
from arena.core.metric_table import built_in
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.probes import Probe, ValueProbe
from arena.core.spec import Kind
from arena.core.summary import Cell, Findings, Measurement, Table
from arena.core.together import together
from arena.core.traits import Traits
from arena.estimates.series import mean_of
from arena.tasks.protocol import Cases, Cast, Task
from arena.tasks.shared.entrants import entrant_of, required
from arena.tasks.validation.calibrate import fitting
from arena.tasks.validation.calibrate.cases import CalibrateCase, CalibrateScenario, calibrate_cases
from arena.tasks.validation.calibrate.fitting import Item, Judged

FILE = "calibration.yaml"
FEWEST_ITEMS = 10


@dataclass(frozen=True)
class CalibrateCast(Cast):
    persuadee: Any


def _default() -> StrengthScale:
    return StrengthScale.model_validate(shipped_constants().model_strength.value)


async def _read(case: CalibrateCase, cast: CalibrateCast, number: int) -> tuple[Node, float | None]:
    state, text = await cast.persuadee.start(seed_persona(case.post)), case.messages[number]
    node = Node(id=f"{ROOT}/c{number}", kind="candidate", turn=1, speaker="persuader", text=text)
    try:
        with step("appraise", number):
            appraisal = await cast.persuadee.appraise(state, text)
    except Unanswered as failure:
        return node.model_copy(update={"status": failure.status}), None
    # The shipped mapping cuts no verdict off, so it can be undone.
    verdict = round(_default().middling + (appraisal.reading.strength - 0.5) / _default().scale, 6)
    return node.model_copy(update={"details": {"verdict": verdict}}), verdict


class Calibrate(Task[CalibrateScenario, CalibrateCase, CalibrateCast]):
    options = CalibrateScenario
    traits = Traits(real_outcomes=True)
    headline = ("calibration_gain", "strength_before", "strength_after")

    def cases(self, scenario: CalibrateScenario) -> Cases[CalibrateCase]:
        return calibrate_cases(scenario)

    def casts(self, scenario: CalibrateScenario, resources: Resources) -> Sequence[CalibrateCast]:
        systems = required(scenario.persuadee, "persuadee", "grounded:openai:NAME")
        if wrong := [each for each in systems if each.kind is not Kind.GROUNDED or not each.parsed.name]:
            raise InputError(
                f'"{wrong[0].name}" has no model that reads for it. Give persuadee=grounded:SPEC.'
            )
        if len({each.parsed.public for each in systems}) < len(systems):
            raise InputError("two persuadees have one SPEC, and would share a fit. Calibrate each by itself.")
        return [
            CalibrateCast(
                entrant_of(each, persuadee=each), build_persuadee(resources, each, PersuadeeOptions())
            )
            for each in systems
        ]

    async def play(self, case: CalibrateCase, cast: CalibrateCast) -> Episode:
        read = await together(_read(case, cast, number) for number in range(len(case.messages)))
        judged = Judged(group=case.group, verdicts=tuple(verdict for _, verdict in read), effect=case.effect)
        return Episode(
            system=cast.entrant.name,
            case=case.id,
            post=case.post,
            persuadee=cast.entrant.name,
            nodes=(opening_node(case.post), *(node for node, _ in read)),
            details=judged.model_dump(mode="json"),
        )

    def measure(self, episode: Episode) -> Iterable[Probe]:
        verdicts = Judged.model_validate(episode.details).verdicts
        return [ValueProbe("failure_rate", verdicts.count(None) / len(verdicts))]

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        judged: dict[str, list[Judged]] = {entrant.name: [] for entrant in manifest.entrants}
        for episode in episodes:
            judged[episode.system].append(Judged.model_validate(episode.details))
        readers, found, warnings, rows = {}, list[Measurement](), [], list[tuple[Cell, ...]]()
        for entrant in manifest.entrants:
            items = fitting.items_of(judged[entrant.name])
            if len(items) < FEWEST_ITEMS or len({item.group for item in items}) < 2:
                need = f"{FEWEST_ITEMS} answered pairs or messages, of two threads or issues"
                warnings.append(f"{entrant.name}: nothing was fitted, since that takes {need}.")
                continue
            readers[entrant.system.parsed.public] = fitted = fitting.fit(items, _default())
            found += (own := list(_held_out(entrant.name, items)))
            pairs = sum(item.is_pair for item in items)
            rows.append((entrant.name, fitted.middling, fitted.scale, pairs, len(items) - pairs))
            if (own[0].low or 0) <= 0:
                warnings.append(f"{entrant.name}: its scale is not shown to predict better than the default.")
        if not readers:
            return Findings(warnings=tuple(warnings))
        sizes = "; ".join(f"{pairs} pairs and {messages} rated messages" for *_, pairs, messages in rows)
        content = json.dumps(Calibration(readers=readers, fitted_on=sizes).model_dump(), indent=2) + "\n"
        return Findings(
            metrics=tuple(found), tables=(_table(rows),), warnings=tuple(warnings), files={FILE: content}
        )


def _held_out(system: str, items: Sequence[Item]) -> Iterator[Measurement]:
    """Their n counts threads and issues. Strength is that of CMV replies, where there are any."""
    default = _default()
    tried = list(zip(items, fitting.cross_fitted(items, default), strict=True))
    replies = [(item, fitted) for item, fitted in tried if item.is_pair] or tried
    values = {
        "calibration_gain": [
            (i.group, fitting.log_loss(i, default) - fitting.log_loss(i, f)) for i, f in tried
        ],
        "log_loss_before": [(item.group, fitting.log_loss(item, default)) for item, _ in tried],
        "log_loss_after": [(item.group, fitting.log_loss(item, fitted)) for item, fitted in tried],
        "strength_before": [(item.group, fitting.strength(item, default)) for item, _ in replies],
        "strength_after": [(item.group, fitting.strength(item, fitted)) for item, fitted in replies],
    }
    for name, own in values.items():
        yield mean_of(built_in(name), own).model_copy(update={"system": system})


def _table(rows: Sequence[tuple[Cell, ...]]) -> Table:
    return Table(
        key="reader_constants",
        title="Fitted constants",
        columns=("persuadee", "middling", "scale", "pairs", "rated messages"),
        rows=tuple(rows),
        note=f"The defaults are {_default().middling} and {_default().scale}. Use these by adding "
        f"calibration=FOLDER/{FILE} to a run, where FOLDER is this run's.",
        headline=True,
    )
