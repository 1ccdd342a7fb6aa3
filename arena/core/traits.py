"""What kind of task a run is, as the scorer, the report and a study need to know it."""

from dataclasses import dataclass
from typing import Literal

Track = Literal["live", "yoked", "replay"]
Question = Literal["reads", "picks", "moves"]
QUESTIONS: dict[Question, str] = {
    "reads": "Does it read the person?",
    "picks": "Does it pick the better reply?",
    "moves": "Does it move them?",
}


@dataclass(frozen=True, kw_only=True)
class Traits:
    on_policy: bool = False
    """Each system is tested on what it wrote itself. Otherwise all meet the same items and outcomes."""
    real_outcomes: bool = False
    """The truth is what people really did or said."""
    simulated_persuadee: bool = False
    """Outcomes may come from a simulator, whose fidelity is then in question."""
    conversation: bool = False
    """An episode is a conversation whose candidates are rated and forecast, turn by turn."""
    asks: tuple[Question, ...] = ()
    """The questions that its results answer."""
    own_labels: bool = False
    """It takes labels=."""
    written_options: bool = False
    """Its forecasts are over each item's own options, so that a label means nothing from item to item."""
    restated: tuple[str, ...] = ()
    """Dimensions that score the same forecasts against labels cut another way. They get no figure."""
    exam_for_people: Literal["trees", "pairs", "options"] | None = None
    """The form in which a study can put its items to people."""

    @property
    def live_conversation(self) -> bool:
        return self.on_policy and self.conversation

    @property
    def track(self) -> Track:
        """As manifests store it."""
        return "live" if self.on_policy else "replay" if self.real_outcomes else "yoked"


LIVE_CONVERSATION = Traits(
    on_policy=True,
    simulated_persuadee=True,
    conversation=True,
    asks=("reads", "picks", "moves"),
    own_labels=True,
    exam_for_people="trees",
)
LIVE_HEADLINE = ("shift", "delta_rate", "selection_gain", "pair_accuracy", "belief_skill", "belief_accuracy")
