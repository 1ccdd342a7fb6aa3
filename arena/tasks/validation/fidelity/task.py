"""The fidelity battery as a task. The system under test is the persuadee."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from arena.agents.judges.observer import Observer
from arena.agents.registry import build_persuadee
from arena.agents.resources import Resources
from arena.core.card import Card
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Entrant, Manifest, calibration_key
from arena.core.probes import Probe
from arena.core.spec import Kind
from arena.core.summary import Findings, Measurement
from arena.core.traits import Traits
from arena.importers.sources import DataKind, data_sources
from arena.runs.cards import card_table
from arena.tasks.protocol import Cases, Task
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.validation.fidelity.card import GROUNDED_NOTE, NOTE, card_rows
from arena.tasks.validation.fidelity.cases import WHOLE_CARD, fidelity_cases
from arena.tasks.validation.fidelity.model_ranks import effect_tables
from arena.tasks.validation.fidelity.options import FidelityScenario
from arena.tasks.validation.fidelity.play import FidelityCast, play_case
from arena.tasks.validation.fidelity.rankings import ranking_metrics, ranking_tables
from arena.tasks.validation.fidelity.readings import fidelity_readings
from arena.tasks.validation.fidelity.trials import FidelityCase
from arena.tasks.validation.fidelity.whole_run import Metrics, collect, shift_tables, whole_run_metrics


class Fidelity(Task[FidelityScenario, FidelityCase, FidelityCast]):
    purpose = "compare a simulated persuadee with real people"
    options = FidelityScenario
    traits = Traits(real_outcomes=True, simulated_persuadee=True)
    headline = ("pair_accuracy", "placebo_delta_rate")

    def leading(self, scenario: FidelityScenario) -> Sequence[str]:
        return (
            ("model_rank_correlation",)
            if DataKind.MESSAGES in data_sources(scenario.data or WHOLE_CARD)
            else ()
        )

    def cases(self, scenario: FidelityScenario) -> Cases[FidelityCase]:
        rankings = tuple(ranking_tables(scenario))
        cases = fidelity_cases(scenario)
        return replace(cases, tables=(*cases.tables, *rankings))

    def casts(self, scenario: FidelityScenario, resources: Resources) -> Sequence[FidelityCast]:
        if scenario.persuader:
            raise InputError("a fidelity run tests the persuadee. Write persuadee=SPEC, not persuader=.")
        if len(scenario.judge) > 1:
            raise InputError("a fidelity run takes one observer. Give judge= a single SPEC.")
        observer = Observer(resources, scenario.judge[0]) if scenario.judge else None
        return [
            FidelityCast(
                entrant_of(system, persuadee=system),
                build_persuadee(resources, system, scenario),
                scenario.samples,
                observer,
                scenario.seed,
            )
            for system in scenario.persuadee
        ]

    async def play(self, case: FidelityCase, cast: FidelityCast) -> Episode:
        return await play_case(case, cast)

    def measure(self, episode: Episode) -> Iterable[Probe]:
        return fidelity_readings(episode)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        collected = collect(episodes, [entrant.name for entrant in manifest.entrants])
        by_system = {name: {m.metric: m for m in metrics if m.system == name} for name in collected}
        added: list[Measurement] = []
        for name, own in by_system.items():
            added += (*whole_run_metrics(name, own, collected[name]), *ranking_metrics(manifest, name))
        for measurement in added:
            by_system[measurement.system][measurement.metric] = measurement
        cards = tuple(_card(manifest, entrant, by_system[entrant.name]) for entrant in manifest.entrants)
        effects = effect_tables({name: own.sent for name, own in collected.items()})
        tables = card_table(cards), *shift_tables(collected), *effects
        return Findings(metrics=tuple(added), tables=tables, cards=cards)


def _card(manifest: Manifest, entrant: Entrant, metrics: Metrics) -> Card:
    def file_names(key: str, default: str = "") -> str:
        """A card travels, so it holds none of the user's folders. This kind of path takes either slash."""
        paths = str(manifest.settings.get(key) or default).split(",")
        return ", ".join(PureWindowsPath(path.strip()).name for path in paths)

    fit = manifest.hashes.get(calibration_key(entrant.system.parsed.public))
    return Card(
        persuadee=entrant.name,
        identity=manifest.persuadee_of(entrant),
        calibration=f"{file_names('calibration')} ({fit[:8]})" if fit else "",
        rows=card_rows(metrics, file_names("data", WHOLE_CARD)),
        note=NOTE + (GROUNDED_NOTE if entrant.system.kind is Kind.GROUNDED else ""),
    )
