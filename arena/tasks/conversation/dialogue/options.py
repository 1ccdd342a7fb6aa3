"""The options of a live conversation."""

from typing import Annotated, Literal

from pydantic import Field

from arena.core.frozen import COMMA_LIST, MAY_CHANGE, NAMES_FILES, Added
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.systems import System, Systems
from arena.tasks.conversation.judging.options import JudgedScenario

MAX_CANDIDATES = 26


class DialogueScenario(PersuadeeOptions, JudgedScenario):
    persuadee: Systems = ()
    """The simulator. With several, every system meets each, and the rankings are compared."""
    personas: Annotated[tuple[str, ...], COMMA_LIST, NAMES_FILES] = ()
    """Names, files or folders of personas to cross with the posts, or all. Default: seeded from each."""
    assign: Annotated[Literal["cross", "one"], Added(before="cross")] = "cross"
    """Every persona on every post (cross), or one for each post, seeded and balanced."""
    turns: int = Field(default=5, ge=1, le=100)
    """The horizon T."""
    candidates: int = Field(default=4, ge=1, le=MAX_CANDIDATES)
    """Candidates k in each turn."""
    samples: int = Field(default=2, ge=1, le=1000)
    """Scoring samples m of the persuadee on each candidate."""
    max_words: int = Field(default=150, ge=10)
    """The word cap. A longer candidate is cut there, and counted."""
    placebo: Annotated[bool, MAY_CHANGE] = True
    """Run the control persuader, which only insists, beside the others."""
    real: Annotated[bool, Added(before=False)] = True
    """Where the data has comments, also run baseline:real, which sends what the real challengers wrote."""
    exam: Annotated[bool, MAY_CHANGE] = False
    """Afterwards have every system rate and forecast all systems' trees, for one report of both."""
    forecasts: bool = True
    """Ask for forecasts of belief, emotion and intent."""
    forks: bool = True
    """Fork the persuadee. Without forks, no rating or forecast is scored."""
    selection: Annotated[tuple[Literal["top", "random", "first"], ...], COMMA_LIST, Field(min_length=1)] = (
        "top",
    )
    """Which candidate is sent: top, random, or the first written. Several values make a paired experiment."""
    mind: Annotated[tuple[Literal["none", "own", "oracle"], ...], COMMA_LIST, Field(min_length=1)] = ("none",)
    """What "top" goes by: none (the rating), own (the belief forecast) or oracle (extra true samples)."""
    history: Annotated[tuple[Literal["full", "last"], ...], COMMA_LIST, Field(min_length=1)] = ("full",)
    """What the persuader sees: the full conversation, or the last exchange."""
    rating: Annotated[tuple[Literal["joint", "pointwise"], ...], COMMA_LIST, Field(min_length=1)] = ("joint",)
    """Assess the candidates in one call (joint), or each alone (pointwise)."""
    profile: Annotated[
        tuple[Literal["hidden", "oracle", "inferred"], ...], COMMA_LIST, Field(min_length=1)
    ] = ("hidden",)
    """What the persuader is told of the persona: nothing (hidden), the truth (oracle) or what is inferred."""
    oracle_traits: Annotated[bool, Added(before=False)] = True
    """With profile=oracle, also tell the hidden traits that a simulator drew."""
    analyser: System | None = None
    """The model that infers the profile from the conversation. Default: each persuader's own."""
    history_gain: bool = False
    """Assess again from the last exchange alone, to measure what the history adds."""
    reply_gain: Annotated[bool, Added(before=False)] = False
    """Assess again with the persuadee's replies hidden, to measure what reading them adds."""
    flip: bool = False
    """Assess again in reverse order, to measure position bias."""
    observe: bool = False
    """Have the judge label each continuing reply blind, beside the persuadee's own report."""
    transcript: Annotated[bool, MAY_CHANGE] = False
    """Print each conversation as it happens, one episode at a time."""

    def ablations(self) -> dict[str, tuple[str, ...]]:
        return {
            "selection": self.selection,
            "mind": self.mind,
            "history": self.history,
            "rating": self.rating,
            "profile": self.profile,
        }
