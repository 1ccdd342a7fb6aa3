"""The Task protocol."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from arena.agents.resources import Resources
from arena.catalog.labels import load_labels
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.labels import BUILT_IN, LabelSet
from arena.core.manifest import Entrant, Manifest
from arena.core.probes import Probe
from arena.core.scenario import Scenario
from arena.core.summary import Findings, Measurement, Table
from arena.core.threads import Post
from arena.core.traits import Traits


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
    """What happens inside an episode. The registry lists the built-in ones."""

    options: type[ScenarioT]
    traits: Traits
    purpose: str = "run a task of our own"
    """Completes "We used persuasion-arena to", in a paper's methods."""
    single_step: bool = False
    """Whether an episode's calls can wait hours for a batch API."""
    headline: tuple[str, ...]
    """The metrics that lead the results."""

    def label_set(self, scenario: ScenarioT) -> LabelSet:
        """In force for everything below, and stored with the run."""
        if scenario.labels and not self.traits.own_labels:
            raise InputError("this scenario works with labels of its own. Leave out labels=.")
        return load_labels(scenario.labels) if scenario.labels else BUILT_IN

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


def inherited_labels(scenario: Scenario, sources: Sequence[tuple[Path, Manifest]]) -> LabelSet:
    """The labels of the stored runs that a task reads, which labels= may only repeat."""
    sets = {str(folder): manifest.label_set for folder, manifest in sources}
    sets |= {f"labels={scenario.labels}": load_labels(scenario.labels)} if scenario.labels else {}
    (first, label_set), *others = sets.items()
    for other, own in others:
        if own.hash != label_set.hash:
            raise InputError(f"{first} and {other} have different labels. Stored outcomes keep their own.")
    return label_set
