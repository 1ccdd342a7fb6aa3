"""The Task protocol."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from arena.agents.resources import Resources
from arena.core.episode import Episode
from arena.core.frozen import Frozen
from arena.core.manifest import Entrant, Manifest, Track
from arena.core.probes import Probe
from arena.core.scenario import Scenario
from arena.core.summary import Findings, Measurement, Table
from arena.core.threads import Post


class Case(Frozen):
    """One item that every entrant plays. A task subclasses it to hold the rest."""

    id: str
    post: Post


@dataclass(frozen=True)
class Cast:
    """One entrant. A task subclasses it to hold the agents and the options that play needs."""

    entrant: Entrant


ScenarioT = TypeVar("ScenarioT", bound=Scenario)
CaseT = TypeVar("CaseT", bound=Case)
CastT = TypeVar("CastT", bound=Cast)


@dataclass(frozen=True)
class Cases(Generic[CaseT]):
    """A scenario's cases, with what the reader of the results should know about them."""

    items: Sequence[CaseT]
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    synthetic: bool = False
    hashes: dict[str, str] = field(default_factory=dict)


class Task(Protocol[ScenarioT, CaseT, CastT]):
    """A module of this package that defines ``TASK`` is a task, under the module's name."""

    options: type[ScenarioT]
    track: Track
    single_step: bool = False
    """Whether an episode's calls can wait hours for a batch API."""
    headline: tuple[str, ...] = ()
    """The metrics that lead the results. Empty means those of a conversation."""

    def leading(self, scenario: ScenarioT) -> Sequence[str]:
        """The metrics that these options put before the headline."""
        return ()

    def cases(self, scenario: ScenarioT) -> Cases[CaseT]:
        """Read and check the data. No model is called."""

    def casts(self, scenario: ScenarioT, resources: Resources) -> Sequence[CastT]:
        """Build and check every entrant's agents. No model is called."""

    def sits_out(self, cast: CastT, cases: Sequence[CaseT]) -> bool:
        """Whether to leave out a baseline that needs something that these cases lack."""
        return False

    async def play(self, case: CaseT, cast: CastT) -> Episode:
        """Runs at the call path of the seed and the case. Pending and RunStopped pass through."""

    def measure(self, episode: Episode) -> Iterable[Probe]:
        """Pure: the stored episode is all that it reads."""

    def item_hash(self, episode: Episode) -> str | None:
        """Pure: of the whole item, where a model writes part of it in play. Else the case's hash stands."""
        return None

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        """Pure: what only the whole run shows. The episodes can be walked more than once."""
        return Findings()


AnyTask = Task[Any, Any, Any]
