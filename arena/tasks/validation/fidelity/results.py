"""What an episode keeps of each trial, for the metrics and the card."""

from statistics import fmean

from arena.core.episode import Episode
from arena.core.frozen import Frozen
from arena.core.labels import Dimension, Labels
from arena.tasks.validation.fidelity.trials import Human, Rated


class Seen(Frozen):
    """One reaction in a watched trial."""

    reply: str
    odds: dict[Dimension, tuple[float, ...]]
    """Exact, or the shares of two samples."""
    floor: dict[Dimension, float]
    """The Brier score that the true odds would get."""


class Run(Frozen):
    """One pass through a trial's messages. Where the odds are known, they stand in for the draw."""

    utilities: tuple[float, ...]
    delta_chances: tuple[float, ...]
    """By turn. In a trial that goes on until a delta, given that none has come yet."""
    shift: float | None
    exact: bool
    seen: tuple[Seen, ...] = ()

    @property
    def any_delta(self) -> float:
        spared = 1.0
        for chance in self.delta_chances:
            spared *= 1 - chance
        return 1 - spared


class Result(Frozen):
    runs: tuple[Run, ...]
    missing: int
    """Runs lost to the persuadee's failures."""
    words: int
    real: Labels | None = None
    simulated: Labels | None = None
    """The observer's labels of the first real and the first simulated reply."""
    unobserved: bool = False
    """Whether the observer was asked, and failed."""

    @property
    def utility(self) -> float:
        return fmean(sum(run.utilities) for run in self.runs)

    @property
    def first_utility(self) -> float:
        return fmean(run.utilities[0] for run in self.runs)

    @property
    def first_delta(self) -> float:
        return fmean(run.delta_chances[0] for run in self.runs)

    @property
    def any_delta(self) -> float:
        return fmean(run.any_delta for run in self.runs)

    @property
    def shifts(self) -> list[float]:
        return [run.shift for run in self.runs if run.shift is not None]


class Results(Frozen):
    """The content of an episode's details."""

    trials: dict[str, Result]
    human: Human | None = None
    rated: Rated | None = None


def results_of(episode: Episode) -> Results:
    return Results.model_validate(episode.details)
