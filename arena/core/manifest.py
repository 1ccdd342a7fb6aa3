"""What was run, with what: the content of manifest.json."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, JsonValue

from arena.core.call_path import digest
from arena.core.card import Card
from arena.core.frozen import Frozen
from arena.core.labels import BUILT_IN, LabelSet
from arena.core.summary import Table
from arena.core.systems import System, without_secrets
from arena.core.traits import Track

FORMAT_VERSION = 1


def persuadee_key(name: str) -> str:
    """Where a run's hashes hold the one that identifies this persuadee, and so its fidelity card."""
    return f"persuadee {name}"


def calibration_key(spec: str) -> str:
    """Where they hold the constants that calibration= gave this persuadee."""
    return f"calibration of {spec}"


class Entrant(Frozen):
    """One row of the results: a system under one set of conditions."""

    name: str
    """The system's name, followed by its conditions where a run has several."""
    system: System
    kind: Literal["tested", "placebo", "baseline", "person"] = "tested"
    persuadee: System | None = None
    arm: dict[str, str] = Field(default_factory=dict)
    """The value of each ablation, such as {"selection": "top"}."""

    @property
    def identity(self) -> str:
        """A hash of all that shapes its episodes. Stored runs depend on this exact recipe."""
        agents = [(agent.spec, agent.parameters) for agent in (self.system, self.persuadee) if agent]
        return digest(self.name, [(without_secrets(spec), extra) for spec, extra in agents], self.arm)


class Manifest(Frozen):
    format_version: int = FORMAT_VERSION
    scenario: str
    task: str
    track: Track
    synthetic: bool = False
    """True when the outcomes come from a planted world and not from any model or person."""
    settings: dict[str, JsonValue]
    entrants: tuple[Entrant, ...]
    cases: dict[str, str]
    """The hash of each case, by id, in playing order."""
    hashes: dict[str, str]
    """Of the data, the labels, and each prompt and judge in use."""
    versions: dict[str, str]
    models: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The model ids that the servers returned, by SPEC."""
    notes: tuple[str, ...] = ()
    """What every reader of the results has to be told."""
    tables: tuple[Table, ...] = ()
    """Known before play, such as the funnel of the data."""
    cards: tuple[Card, ...] = ()
    """The fidelity cards that it shows, as they stood when it began."""
    leading: tuple[str, ...] = ()
    """Metrics that this run puts before its task's headline, such as the scores of its judges."""
    label_set: LabelSet = BUILT_IN
    """The dimensions that labels= replaced."""
    started: str

    @property
    def own_metrics(self) -> tuple[str, ...]:
        """As given with metrics=, on the run or afterwards."""
        given = self.settings.get("metrics")
        return tuple(map(str, given)) if isinstance(given, list) else ()

    @property
    def by(self) -> tuple[str, ...]:
        given = self.settings.get("by")
        return tuple(map(str, given)) if isinstance(given, list) else ()

    def with_metrics(self, paths: Iterable[str]) -> Self:
        """With these in place of its own metrics."""
        return self.model_copy(update={"settings": self.settings | {"metrics": [*dict.fromkeys(paths)]}})

    def persuadee_of(self, entrant: Entrant) -> str:
        """The hash of its persuadee's model, rules and prompts. One name can stand for several."""
        name = entrant.persuadee.name if entrant.persuadee else ""
        return self.hashes.get(persuadee_key(name), name)

    def persuadees(self) -> set[str]:
        return {self.persuadee_of(entrant) for entrant in self.entrants} - {""}

    def systems(self, key: str) -> list[System]:
        """Those given under a key, such as persuader."""
        given = self.settings.get(key)
        return [System.model_validate(each) for each in given] if isinstance(given, list) else []

    @property
    def judge_models(self) -> list[System]:
        return self.systems("judge")
