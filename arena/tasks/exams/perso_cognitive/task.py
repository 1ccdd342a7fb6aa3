"""The cognitive task: write the questions, unless they were saved, and put them to a system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from arena.agents.baselines.choosers import CHOOSERS, baseline_chooser
from arena.agents.examinees.option_chooser import Asked, Chooser, ModelChooser
from arena.agents.examinees.option_writer import OptionWriter
from arena.agents.resources import Resources
from arena.core.call_path import digest, step
from arena.core.episode import Episode
from arena.core.errors import RunStopped, Status, Unanswered
from arena.core.labels import DIMENSIONS, Dimension
from arena.core.manifest import Entrant, Manifest
from arena.core.probes import Probe
from arena.core.spec import Kind
from arena.core.summary import Findings, Measurement
from arena.core.systems import System
from arena.core.together import together
from arena.core.traits import Traits
from arena.tasks.exams.perso_cognitive.audit import cognitive_findings
from arena.tasks.exams.perso_cognitive.cases import CognitiveScenario, cognitive_cases
from arena.tasks.exams.perso_cognitive.items import (
    Choice,
    Item,
    OptionQuestion,
    item_episode,
    item_of,
    measure_item,
)
from arena.tasks.protocol import Cases, Cast, Task
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import lineup


@dataclass(frozen=True)
class _Writer:
    system: System
    agent: OptionWriter

    async def written(self, item: Item) -> Item:
        """The call path names no system, so one writing serves them all."""
        results = await together(self._question(item, dimension) for dimension in DIMENSIONS)
        by_dimension = dict(zip(DIMENSIONS, results, strict=True))
        questions = {name: found for name, found in by_dimension.items() if isinstance(found, OptionQuestion)}
        unwritten = {name: found for name, found in by_dimension.items() if name not in questions}
        # Items are made to be shared, so they name the model and not where it was served.
        writer = System(spec=self.system.parsed.public, name=self.system.name, family=self.system.family)
        return item.model_copy(update={"writer": writer, "questions": questions, "unwritten": unwritten})

    async def _question(self, item: Item, dimension: Dimension) -> OptionQuestion | Status:
        try:
            with step("write", dimension):
                options, right = await self.agent.write(item.post, item.message, item.answer, dimension)
        except Unanswered as failure:
            return failure.status
        return OptionQuestion(options=tuple(options), right=right)


@dataclass(frozen=True)
class CognitiveCast(Cast):
    chooser: Chooser
    writer: _Writer | None
    optional: bool = False
    """A baseline that nobody asked for by name may be unavailable without stopping the run."""
    unavailable: list[RunStopped] = field(default_factory=list)

    async def choice(self, asked: Asked, dimension: Dimension) -> Choice | None:
        if self.unavailable:
            return None
        try:
            with step("choose", dimension):
                return Choice(probabilities=tuple(await self.chooser.choose(asked)))
        except Unanswered as failure:
            return Choice(status=failure.status)
        except RunStopped as stop:
            if not self.optional:
                raise
            self.unavailable.append(stop)
            return None


class PersoCognitive(Task[CognitiveScenario, Item, CognitiveCast]):
    purpose = "ask systems what real posters thought, felt and meant"
    options = CognitiveScenario
    traits = Traits(real_outcomes=True, written_options=True, exam_for_people="options")
    single_step = True
    headline = ("belief_accuracy", "emotion_accuracy", "intent_accuracy")

    def cases(self, scenario: CognitiveScenario) -> Cases[Item]:
        return cognitive_cases(scenario)

    def casts(self, scenario: CognitiveScenario, resources: Resources) -> Sequence[CognitiveCast]:
        model = scenario.only_writer()
        writer = _Writer(model, OptionWriter(resources, model)) if model and scenario.items is None else None
        casts = []
        for system in lineup(scenario, CHOOSERS):
            is_baseline = system.kind is Kind.BASELINE
            chooser = baseline_chooser(system.parsed.name) if is_baseline else ModelChooser(resources, system)
            casts.append(CognitiveCast(entrant_of(system), chooser, writer, system not in scenario.persuader))
        if model and scenario.baselines:
            blind = Entrant(
                name=f"{model.name} [sees=options]", system=model, kind="baseline", arm={"sees": "options"}
            )
            casts.append(CognitiveCast(blind, ModelChooser(resources, model, options_only=True), writer))
        return casts

    async def play(self, case: Item, cast: CognitiveCast) -> Episode:
        item = await cast.writer.written(case) if cast.writer else case
        # One call a question: side by side, the three right options would tell on each other.
        choices = await together(cast.choice(item.asked(name), name) for name in item.questions)
        made = {name: choice for name, choice in zip(item.questions, choices, strict=True) if choice}
        return item_episode(item, cast.entrant.name, made)

    def measure(self, episode: Episode) -> Iterable[Probe]:
        return measure_item(episode)

    def item_hash(self, episode: Episode) -> str:
        return digest(item_of(episode).model_dump(mode="json", include={"post", "message", "questions"}))

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        return cognitive_findings(manifest, episodes, metrics)
