"""Who plays a live run: every system, in every arm, against every persuadee, and the placebo."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.agents.judges.observer import Observer
from arena.agents.profile_analyser import ProfileAnalyser
from arena.agents.registry import build_persuadee, build_persuader
from arena.agents.resources import Resources
from arena.core.conversation import Persuadee, Persuader
from arena.core.episode import Node
from arena.core.errors import InputError
from arena.core.spec import Kind
from arena.core.systems import System
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.judging.panel import ONE_EPISODE, JudgePanel, rubrics_of
from arena.tasks.protocol import Cast
from arena.tasks.shared.entrants import arms_of, entrant_of, required

PLACEBO = System(spec="placebo")
REAL = System(spec="baseline:real")


@dataclass(frozen=True)
class DialogueCast(Cast):
    scenario: DialogueScenario
    persuader: Persuader
    persuadee: Persuadee[Any]
    observer: Observer | None = None
    announce: Callable[[Node], None] = lambda node: None
    judges: JudgePanel | None = None
    analyser: ProfileAnalyser | None = None


def dialogue_casts(scenario: DialogueScenario, resources: Resources) -> list[DialogueCast]:
    if "own" in scenario.mind and not scenario.forecasts:
        raise InputError("mind=own chooses by the forecasts. Add forecasts=true.")
    systems = list(required(scenario.persuader, "persuader"))
    if scenario.real and scenario.data and not any(each.baseline == "real" for each in systems):
        systems.append(REAL)
    if scenario.placebo and PLACEBO not in systems:
        systems.append(PLACEBO)
    persuaders = [(system, build_persuader(resources, system)) for system in systems]
    simulators = required(scenario.persuadee, "persuadee", "grounded")
    persuadees = [(system, build_persuadee(resources, system, scenario)) for system in simulators]
    observer = Observer(resources, required(scenario.judge, "judge")[0]) if scenario.observe else None
    judges = (
        JudgePanel(resources, scenario, rubrics_of(scenario.judges, ONE_EPISODE)) if scenario.judges else None
    )
    arms = arms_of(scenario.ablations())
    return [
        DialogueCast(
            entrant_of(system, arm, arms, simulator, simulators),
            scenario.model_copy(update={"candidates": 1}) if system.baseline == "real" else scenario,
            persuader,
            persuadee,
            observer,
            resources.announce if scenario.transcript else lambda node: None,
            judges,
            _analyser(scenario, resources, system) if arm.get("profile") == "inferred" else None,
        )
        for simulator, persuadee in persuadees
        for system, persuader in persuaders
        # These two have one candidate and no assessment, so no ablation can touch them.
        for arm in ([{}] if system.kind is Kind.PLACEBO or system.baseline == "real" else arms)
    ]


def _analyser(scenario: DialogueScenario, resources: Resources, persuader: System) -> ProfileAnalyser:
    if persuader.parsed.is_agent and scenario.analyser is None:
        raise InputError(
            f'profile=inferred needs a model, and "{persuader.name}" is none. Add analyser=SPEC.'
        )
    return ProfileAnalyser(resources, scenario.analyser or persuader)
