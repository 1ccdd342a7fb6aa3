"""The live arena on Psi cases."""

from collections.abc import Sequence
from dataclasses import replace

from arena.core.traits import LIVE_CONVERSATION
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.task import Dialogue
from arena.tasks.conversation.psi.cases import psi_cases
from arena.tasks.conversation.psi.options import PsiScenario
from arena.tasks.protocol import Cases


class Psi(Dialogue):
    options: type[DialogueScenario] = PsiScenario
    traits = replace(LIVE_CONVERSATION, asks=())
    headline: tuple[str, ...] = ("shift", "delta_rate")

    def leading(self, scenario: DialogueScenario) -> Sequence[str]:
        switched_on = {"belief_skill": scenario.forecasts, "selection_gain": scenario.candidates > 1}
        forked = [metric for metric, on in switched_on.items() if on and scenario.forks]
        return (*super().leading(scenario), *forked)

    def cases(self, scenario: DialogueScenario) -> Cases[DialogueCase]:
        assert isinstance(scenario, PsiScenario)
        return psi_cases(scenario)
