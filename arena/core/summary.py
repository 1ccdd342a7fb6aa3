"""What a run comes to: the content of summary.json."""

from typing import Literal

from pydantic import Field

from arena.core.card import Card
from arena.core.frozen import Frozen
from arena.core.metric_table import declared
from arena.core.metrics import Metric
from arena.core.traits import Question

Cell = str | int | float | bool | None


class Measurement(Frozen):
    system: str
    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    """The posts behind the value: the unit that the interval resamples."""
    reason: str | None = None
    """Why the value, or its interval, is null."""

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Value, low, high and posts, for a row of a table."""
        return self.value, self.low, self.high, self.n


class TurnMeasurement(Measurement):
    turn: int
    at_risk: int
    """The episodes that reached this turn."""


class SplitMeasurement(Measurement):
    by: str
    """Such as persona or topic."""
    group: str


class Table(Frozen):
    """A result that is no single number. The terminal, the report and the paper's files all show it."""

    key: str
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""
    headline: bool = False
    """Whether to print it at the end of a run."""


class SystemVerdict(Frozen):
    """The answer to one of the three questions, for one system."""

    system: str
    question: Question
    answer: Literal["yes", "no", "can't tell", "not asked"]
    reason: str


class Findings(Frozen):
    """What a task has to say about a run as a whole."""

    metrics: tuple[Measurement, ...] = ()
    tables: tuple[Table, ...] = ()
    warnings: tuple[str, ...] = ()
    files: dict[str, str] = Field(default_factory=dict)
    """Text files to write into the run folder, by name."""
    cards: tuple[Card, ...] = ()


class Summary(Frozen):
    episodes: dict[str, int]
    """Finished and pending."""
    calls: dict[str, int]
    """By status."""
    metrics: tuple[Measurement, ...]
    by_turn: tuple[TurnMeasurement, ...] = ()
    splits: tuple[SplitMeasurement, ...] = ()
    tables: tuple[Table, ...] = ()
    warnings: tuple[str, ...] = ()
    verdicts: tuple[SystemVerdict, ...] = ()
    cards: tuple[Card, ...] = ()
    """The fidelity cards that this run measured."""
    headline: tuple[str, ...] = ()
    """The metrics that lead the results."""
    declarations: dict[str, Metric] = Field(default_factory=dict)
    """Each metric's meaning, direction, bounds and chance level, by name."""

    def declared(self, metric: str) -> Metric:
        return self.declarations.get(metric) or declared(metric)

    def get(self, system: str, metric: str) -> Measurement:
        for measurement in self.metrics:
            if (measurement.system, measurement.metric) == (system, metric):
                return measurement
        raise KeyError(f"no {metric} for {system}")
