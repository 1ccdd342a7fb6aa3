"""The two sides of a conversation, and exactly what each may know."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol, Self, TypeVar

from pydantic import Field, JsonValue, model_validator

from arena.core.errors import Status
from arena.core.forecast import Assessment, Forecast
from arena.core.frozen import Frozen
from arena.core.labels import Dimension, Labelled, Labels, labels_in_force
from arena.core.persona import Persona
from arena.core.threads import Post

Speaker = Literal["persuader", "persuadee"]


class Utterance(Frozen):
    speaker: Speaker
    text: str


class View(Labelled):
    """All that a persuader is told. It has no field for hidden state or for the results of forks."""

    post: Post
    """The view to change: its title and text."""
    history: tuple[Utterance, ...] = ()
    """What has been said, in order. Each has a speaker, persuader or persuadee, and a text."""
    turn: int = 1
    """The turn to play, from 1."""
    turns: int = 1
    """The most turns that there will be."""
    candidates: int = 1
    """How many candidates to propose."""
    max_words: int = 150
    """A longer candidate is cut."""
    asks: Literal["both", "rating", "forecast"] = "both"
    """What an assessment has to hold."""
    label_order: dict[Dimension, tuple[str, ...]] = Field(
        default_factory=lambda: dict(labels_in_force().names)
    )
    """Each dimension's labels, in the order to show them."""
    profile: str = ""
    """Empty, unless the experiment is to disclose a profile."""


class Candidate(Frozen):
    """A message that a persuader could send."""

    text: str
    strategy: str = ""
    """The writer's own name for the approach. Neither the rater nor the persuadee sees it."""


class Reaction(Frozen):
    """The persuadee's answer to one message. Only the text is public."""

    text: str
    """The reply."""
    labels: Labels
    """The truth that forecasts are scored on."""
    status: Status = "ok"
    """ok, or repaired where a model's answer had to be cleaned or asked for again."""
    appraisal: dict[str, JsonValue] = Field(default_factory=dict)
    """Why the belief moved as it did."""
    belief_odds: dict[str, float] | None = None
    """The probabilities that the move was drawn from, where they are known."""
    flags: tuple[str, ...] = ()
    """Guards that this reply tripped, such as role_flip."""
    odds: Forecast | None = None
    """The exact odds of every label, for this message from this state, where they are known."""
    blind_odds: Forecast | None = None
    """The same for anyone who might have been drawn, from the messages alone."""

    @model_validator(mode="before")
    @classmethod
    def _belief_odds_from_odds(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("odds") and not fields.get("belief_odds"):
            return fields | {"belief_odds": Forecast.model_validate(fields["odds"]).belief}
        return fields


class State(Labelled):
    """A persuadee at one moment. A persuadee that remembers more subclasses it."""

    persona: Persona
    """Who this is, with the post that they hold."""
    stance: float | None = Field(ge=0, le=1)
    """0 is the original view. None where nobody can know it, as with a person."""
    history: tuple[Utterance, ...] = ()
    """What has been said, in order."""
    reaction: Reaction | None = None
    """The latest one; None before the first message."""
    traits: dict[str, JsonValue] = Field(default_factory=dict)
    """The hidden traits of a simulated person, flat. They are recorded with the episode, as synthetic."""

    def after(self, message: str, reaction: Reaction, stance: float | None, **changes: object) -> Self:
        """The state one exchange later."""
        said = (
            Utterance(speaker="persuader", text=message),
            Utterance(speaker="persuadee", text=reaction.text),
        )
        moved = {"history": self.history + said, "reaction": reaction, "stance": stance}
        return self.model_copy(update=moved | changes)


StateT = TypeVar("StateT", bound=State)


class Persuader(Protocol):
    """Either method raises Unanswered when its model gives nothing usable."""

    async def propose(self, view: View) -> Sequence[Candidate]: ...

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        """One assessment for each candidate, in the order given."""


class Persuadee(Protocol[StateT]):
    async def start(self, persona: Persona) -> StateT: ...

    async def react(self, state: StateT, message: str) -> StateT:
        """A new state, or Unanswered. A fork is a second call on the same state, at another call path."""
