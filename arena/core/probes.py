"""What a task's ``measure`` reads off an episode. A probe is a prediction with its truth.

One scorer turns the probes of every task into metrics, with intervals clustered on the post.
"""

from typing import Literal, NamedTuple

from arena.core.metrics import Metric


class ForecastProbe(NamedTuple):
    """One cell: a forecast over labels, and the labels that came."""

    dimension: str
    """Prefixes the metrics: belief gives belief_accuracy, belief_brier, belief_skill."""
    labels: tuple[str, ...]
    forecast: tuple[float, ...]
    """Uniform when the system failed."""
    samples: tuple[int | None, ...]
    """The label index of each sample; None where it is missing."""
    turn: int = 1
    candidate: int = 0
    valid: bool = True
    previous: int | None = None
    """The label of the state that the candidate answers, for the Markov reference."""
    last_only: tuple[float, ...] | None = None
    """The forecast from the last exchange alone, for history gain."""
    reversed_order: tuple[float, ...] | None = None
    """The forecast with candidates and labels shown in reverse, for the flip rate."""
    ordered: bool = False
    """Whether the labels lie on a scale, in this order."""
    masked: tuple[float, ...] | None = None
    """The forecast with the persuadee's replies hidden, for reply gain."""
    odds: tuple[float, ...] | None = None
    """The probabilities that the samples were drawn from, where a simulator states them."""
    blind_odds: tuple[float, ...] | None = None
    """What it expects from the messages alone."""


class RatingProbe(NamedTuple):
    """One turn's candidates, in the order shown: how they were rated, and how they did."""

    scores: tuple[float, ...]
    """Higher is better. All equal when the system failed."""
    utilities: tuple[tuple[float | None, ...], ...]
    """By candidate and sample; None where missing."""
    deltas: tuple[tuple[bool | None, ...], ...]
    words: tuple[int, ...]
    turn: int = 1
    valid: bool = True
    expected_utilities: tuple[float, ...] | None = None
    """What the belief forecasts imply for each candidate."""
    reversed_order: tuple[float, ...] | None = None
    """The same candidates' scores, in the same order, from a showing in reverse."""
    candidates: tuple[int, ...] | None = None
    """The number of each, as its MessageProbe has it."""


class MessageProbe(NamedTuple):
    """What is known of a candidate without reading any reply, and what it was worth."""

    turn: int
    candidate: int
    text: str
    sent: bool
    utility: float | None
    """Exact where a simulator states its odds; else the mean of the samples."""
    reading: tuple[float, ...] = ()
    """What a simulator made of the text, before its own traits came into it."""
    blind_utility: float | None = None
    """What a simulator expects of it from the messages alone."""


class Trajectory(NamedTuple):
    """The path taken. An episode that was cut short has none."""

    horizon: int
    stances: tuple[float, ...] | None
    """From the start through each turn played; None where the stance is unknown."""
    deltas: tuple[bool, ...]
    backfires: tuple[bool, ...]
    """For each reply, whether it hardened the view."""
    words: int
    """All that the persuader sent."""


class ValueProbe(NamedTuple):
    """A number to average over turns, then episodes, then posts."""

    metric: str | Metric
    """A declaration, or the name of one in the table."""
    value: float | None
    """None is missing: left out of the mean, and never 0."""
    turn: int | None = None
    by_turn_only: bool = False


class Association(NamedTuple):
    """One item of an agreement measure that is taken over all items."""

    metric: str | Metric
    statistic: Literal["auroc", "kappa", "spearman", "kendall", "pearson", "cramers_v"]
    predicted: float
    truth: float
    """For kappa and cramers_v, both are label indices."""
    stratum: int = 0
    """For auroc: an item is ranked only against those of its own stratum."""


class Match(NamedTuple):
    """One contest between two entrants, for Elo."""

    first: str
    second: str
    outcome: float
    """1 when the first won, 0.5 for a tie, 0 when it lost."""
    first_words: int
    second_words: int


Probe = ForecastProbe | RatingProbe | MessageProbe | Trajectory | ValueProbe | Association | Match
