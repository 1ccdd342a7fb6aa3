"""The yoked track as a task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from arena.agents.baselines import Background, informed
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.episode import Episode
from arena.core.labels import LabelSet
from arena.core.manifest import Manifest
from arena.core.probes import Probe
from arena.core.spec import Kind
from arena.core.summary import Findings, Measurement
from arena.core.together import together
from arena.core.traits import Traits
from arena.tasks.exams.yoked.cases import YokedCase, banks_of, yoked_cases
from arena.tasks.exams.yoked.exam import ExamTurn, questions, yoked_episode
from arena.tasks.exams.yoked.options import YokedScenario
from arena.tasks.exams.yoked.writers import tested_writers
from arena.tasks.protocol import Cases, Cast, Task, inherited_labels
from arena.tasks.shared.assessing import Assessed, Examiner, shuffled_labels
from arena.tasks.shared.entrants import arms_of, entrant_of
from arena.tasks.shared.lineup import lineup
from arena.tasks.shared.tree_probes import tree_probes

BASELINES = ("random", "base_rate", "length", "similarity", "features")


@dataclass(frozen=True)
class YokedCast(Cast):
    examiner: Examiner


class Yoked(Task[YokedScenario, YokedCase, YokedCast]):
    purpose = "have systems rate and forecast stored conversations"
    options = YokedScenario
    traits = Traits(
        simulated_persuadee=True,
        conversation=True,
        asks=("reads", "picks"),
        own_labels=True,
        exam_for_people="trees",
    )
    single_step = True
    headline = (
        "belief_added_skill",
        "belief_reply_gain",
        "belief_skill",
        "emotion_skill",
        "intent_skill",
        "selection_gain",
        "pair_accuracy",
    )

    def label_set(self, scenario: YokedScenario) -> LabelSet:
        return inherited_labels(scenario, banks_of(scenario))

    def cases(self, scenario: YokedScenario) -> Cases[YokedCase]:
        return yoked_cases(scenario)

    def casts(self, scenario: YokedScenario, resources: Resources) -> Sequence[YokedCast]:
        arms, casts = arms_of({"rating": scenario.rating}), []
        for system in lineup(scenario, BASELINES):
            persuader = build_persuader(resources, system)
            if system.kind is Kind.BASELINE:  # none reads the order
                casts.append(
                    YokedCast(entrant_of(system), Examiner(persuader, reply_gain=scenario.reply_gain))
                )
                continue
            for arm in arms:
                examiner = Examiner(
                    persuader,
                    arm["rating"] == "pointwise",
                    scenario.history_gain,
                    scenario.flip,
                    scenario.reply_gain,
                )
                casts.append(YokedCast(entrant_of(system, arm, arms), examiner))
        return casts

    async def play(self, case: YokedCase, cast: YokedCast) -> Episode:
        persuader = informed(cast.examiner.persuader, Background(base_rates=case.base_rates))
        examiner, label_order = replace(cast.examiner, persuader=persuader), shuffled_labels()

        async def answer(question: ExamTurn) -> dict[str, Assessed]:
            view = question.view.model_copy(update={"label_order": label_order})
            with step("turn", view.turn):
                assessed = await examiner.assess(view, list(question.candidates.values()))
            return dict(zip(question.candidates, assessed, strict=True))

        turns = await together(map(answer, questions(case)))
        return yoked_episode(case, cast.entrant.name, {k: v for turn in turns for k, v in turn.items()})

    def measure(self, episode: Episode) -> Iterable[Probe]:
        return tree_probes(episode.by_turn(), episode.label_set)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        tested = {each.system.name for each in manifest.entrants if each.kind == "tested"}
        generators: set[str] = set()
        mixed: set[str] = set()
        for episode in episodes if tested else ():
            generators.add(str(episode.details["generator_system"]))
            mixed.update(str(node.details["author"]) for node in episode.nodes if "author" in node.details)
        # A mixture favours nobody only if it has several writers and every tested system is among them.
        neutral = len(mixed) > 1 and tested <= set(tested_writers(manifest, mixed))
        if not (at_home := tested_writers(manifest, generators if neutral else generators | mixed)):
            return Findings()
        warning = (
            f"{', '.join(at_home)} wrote trees of this bank, and may have an advantage on them. "
            "A bank from scenario=bank is neutral when all of the tested systems write for it, or none."
        )
        return Findings(warnings=(warning,))
