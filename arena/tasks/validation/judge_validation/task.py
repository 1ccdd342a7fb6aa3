"""Judge validation as a task. The systems under test are the judges."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from arena.agents.judges.judge import Judge
from arena.agents.resources import Resources
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.frozen import COMMA_LIST, MAY_CHANGE, NAMES_FILES
from arena.core.manifest import Entrant, Manifest
from arena.core.probes import Probe
from arena.core.rubric import Rubric
from arena.core.scenario import Scenario
from arena.core.summary import Findings, Measurement
from arena.core.systems import System
from arena.core.traits import Traits
from arena.importers import load_pairs
from arena.tasks.conversation.judging.findings import Tally
from arena.tasks.conversation.judging.panel import ONE_EPISODE, panel_of, rubrics_of
from arena.tasks.protocol import Cases, Task
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.validation.judge_validation.cases import PairCase, case_of
from arena.tasks.validation.judge_validation.play import ValidationCast, measure_pair, play_pair
from arena.tasks.validation.judge_validation.sheets import Agreement, answers_table

PANEL = System(spec="panel")
LENGTH = System(spec="baseline:length")


class ValidationScenario(Scenario):
    judges: Annotated[tuple[str, ...], COMMA_LIST, NAMES_FILES] = ()
    """Names or files of the judges to test. Each of the judge= models applies each."""
    sheets: Annotated[tuple[Path, ...], COMMA_LIST, MAY_CHANGE] = ()
    """Copies of the run's blank sheets that people have filled in, a file for each person and judge."""
    mask_award: bool = True
    """Take delta signs and talk of awarding them out of the comments' text."""


def _rubrics(scenario: ValidationScenario) -> list[Rubric]:
    if not scenario.judges:
        raise InputError('this scenario needs "judges". Add judges=NAME, such as judges=effect.')
    rubrics = rubrics_of(scenario.judges, (*ONE_EPISODE, "pair"))
    for rubric in rubrics:
        if any(score.categories for score in rubric.scores.values()):
            raise InputError(
                f'the judge "{rubric.name}" answers with a category, which can\'t rank two replies.'
            )
    return rubrics


class JudgeValidation(Task[ValidationScenario, PairCase, ValidationCast]):
    purpose = "test judges on real pairs of arguments"
    options: type[ValidationScenario] = ValidationScenario
    traits = Traits(real_outcomes=True)
    single_step = True
    headline: tuple[str, ...] = ("pair_accuracy", "auroc_prediction", "auroc_recognition", "position_bias")

    def cases(self, scenario: ValidationScenario) -> Cases[PairCase]:
        if scenario.data is None:
            raise InputError('this scenario needs "data". Add data=PATH: CMV threads, dialogues or pairs.')
        loaded = load_pairs(scenario, scenario.limit, scenario.seed)
        cases = [case for case in map(case_of, loaded.items) if all(side.words for side in case.arguments)]
        notes, tables, rubrics = list(loaded.notes), [loaded.funnel], _rubrics(scenario)
        if empty := len(loaded.items) - len(cases):
            notes.append(f"{empty} pairs are left out, because one challenger has no text.")
        answered = sum(case.answered for case in cases)
        notes.append(
            f"Recognition uses the {answered} of {len(cases)} pairs that have the poster's reply to both."
        )
        if not scenario.mask_award:
            notes.append(
                "The award is NOT masked, so recognition only shows that a judge can read a delta sign."
            )
        if any("profile" in rubric.sees for rubric in rubrics):
            notes.append("Real posters have no profile, so no judge is shown one here.")
        if scenario.sheets:
            tables.append(answers_table(scenario.sheets, rubrics, [case.id for case in cases]))
        else:
            notes.append(
                "Agreement with people is not measured. Fill in a copy of a blank sheet, and give sheets=."
            )
        return Cases(cases, notes, tables, hashes={"data": loaded.hash})

    def casts(self, scenario: ValidationScenario, resources: Resources) -> Sequence[ValidationCast]:
        if scenario.persuader:
            raise InputError("this scenario tests judges. Give the models as judge=SPEC, not as persuader=.")
        casts = []
        rubrics = _rubrics(scenario)
        for rubric in rubrics:
            judges = [Judge(resources, rubric, system) for system in panel_of(scenario.judge)]
            # The panel's calls are those of its members, which the log answers once.
            panels = [(judge.system, [judge]) for judge in judges] + [(PANEL, judges)] * (len(judges) > 1)
            for system, panel in panels:
                name = f"{system.name} [{rubric.name}]" if len(rubrics) > 1 else system.name
                casts.append(ValidationCast(Entrant(name=name, system=system), panel))
        return [*casts, ValidationCast(entrant_of(LENGTH), ())]

    async def play(self, case: PairCase, cast: ValidationCast) -> Episode:
        return await play_pair(case, cast)

    def measure(self, episode: Episode) -> Iterable[Probe]:
        return measure_pair(episode)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        panels = {entrant.name for entrant in manifest.entrants if entrant.system == PANEL}
        tally, agreement = Tally(), Agreement()
        for episode in episodes:
            agreement.add(episode)
            if episode.system not in panels:
                tally.add(episode)
        counted, agreed = tally.findings(), agreement.findings(manifest.tables)
        return agreed.model_copy(
            update={"tables": agreed.tables + counted.tables, "warnings": counted.warnings}
        )
