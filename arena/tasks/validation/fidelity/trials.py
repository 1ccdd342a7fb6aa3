"""What a persuadee is put through in one case."""

from arena.core.frozen import Frozen
from arena.tasks.protocol import Case


class Trial(Frozen):
    """Messages to send in turn, from the start of a conversation."""

    name: str
    messages: tuple[str, ...]
    replies: tuple[str, ...] = ()
    """What the real person answered to each, or "". It replaces the simulated reply in the history."""
    until_delta: bool = False
    """Whether the question is the chance of any delta, so that an ending stops it."""
    stubbornness: float | None = None
    panel: str = ""
    """Each sample meets another person. Trials with the same panel meet the same people."""
    view: str = ""
    """Replaces the post's title."""
    watched: bool = False
    """Whether to keep each reply with its odds, to learn how far they can be forecast."""


class Human(Frozen):
    """A person's own ratings, pointing toward the persuader."""

    initial: float
    shift: float


class Rated(Frozen):
    """What one message did to real readers. See RatedMessage."""

    writer: str
    issue: str
    effect: float
    noise: float
    on_side: bool | None = None


class FidelityCase(Case):
    trials: tuple[Trial, ...]
    human: Human | None = None
    rated: Rated | None = None
