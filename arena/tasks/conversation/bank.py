"""A neutral bank: live conversations whose candidates come from several generators, continued by lot."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Annotated, Literal

from pydantic import Field

from arena.agents.baselines.background import Background, Informed, informed
from arena.agents.resources import Resources
from arena.core.call_path import digest, rng, step
from arena.core.conversation import Candidate, Persuader, View
from arena.core.episode import Episode, Node
from arena.core.errors import InputError, Unanswered
from arena.core.forecast import Assessment
from arena.core.frozen import COMMA_LIST, MAY_CHANGE, Added
from arena.core.manifest import Manifest
from arena.core.probes import Probe, ValueProbe
from arena.core.spec import Kind
from arena.core.summary import Findings, Measurement, Table
from arena.core.systems import System, without_secrets
from arena.core.together import together
from arena.core.traits import LIVE_CONVERSATION
from arena.tasks.conversation import planted
from arena.tasks.conversation.dialogue.candidates import SignedCandidate
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.options import DialogueScenario
from arena.tasks.conversation.dialogue.task import Dialogue
from arena.tasks.protocol import Cases
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.tree_probes import utility_of

_UNUSED = ("forecasts", "forks", "selection", "mind", "rating", "history_gain", "reply_gain", "flip")


class BankScenario(DialogueScenario):
    placebo: Annotated[bool, MAY_CHANGE] = False
    """Also run the control persuader. Its conversations are no part of the exam."""
    real: Annotated[bool, Added(before=False)] = False
    """Also run baseline:real by itself. To mix its comments in, give it as a persuader."""
    forecasts: bool = False
    """A bank asks for none."""
    selection: Annotated[tuple[Literal["top", "random", "first"], ...], COMMA_LIST, Field(min_length=1)] = (
        "random",
    )
    """A bank always continues on a seeded random candidate."""


@dataclass(frozen=True)
class Mixture(Informed):
    """Deals each turn's candidates evenly among the generators, and assesses nothing."""

    generators: dict[str, Persuader]

    def told(self, background: Background) -> Persuader:
        return Mixture({name: informed(each, background) for name, each in self.generators.items()})

    async def propose(self, view: View) -> Sequence[Candidate]:
        order = rng("generators").sample(sorted(self.generators), len(self.generators))
        shares = Counter(islice(cycle(order), view.candidates))
        failures: dict[str, Unanswered] = {}
        answers = await together(self._write(name, view, count, failures) for name, count in shares.items())
        written = [candidate for answer in answers for candidate in answer]
        if not written and failures:
            raise next(failures[name] for name in shares if name in failures)
        return written

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment()] * len(candidates)

    async def _write(
        self, name: str, view: View, count: int, failures: dict[str, Unanswered]
    ) -> list[Candidate]:
        try:
            with step("generator", sorted(self.generators).index(name)):
                written = await self.generators[name].propose(view.model_copy(update={"candidates": count}))
        except Unanswered as failure:
            failures[name] = failure
            return []
        return [
            SignedCandidate(text=each.text, strategy=each.strategy, author=name) for each in written[:count]
        ]


def _unassessed(node: Node) -> Node:
    return node.model_copy(update={"assessment": None}) if "author" in node.details else node


def _in_planted_world(scenario: DialogueScenario) -> bool:
    return any(persuadee.kind is Kind.PLANTED for persuadee in scenario.persuadee)


def _mix_of(generators: Sequence[System]) -> System:
    """The generators are part of its identity, so that a bank can't be resumed with others."""
    recipe = sorted((g.name, digest(without_secrets(g.spec), g.parameters)) for g in generators)
    return System(spec=Kind.MIX.value.word, parameters={"generators": dict(recipe)})


class Bank(Dialogue):
    purpose = "build a bank of conversations with a simulated persuadee"
    options = BankScenario
    traits = replace(LIVE_CONVERSATION, asks=())
    headline = ("pool_signal", "shift", "delta_rate")

    def cases(self, scenario: DialogueScenario) -> Cases[DialogueCase]:
        if scenario.data is None and _in_planted_world(scenario):
            return planted.TASK.cases(scenario)
        cases = super().cases(scenario)
        stock = ["No persuader was given, so the candidates are stock replies from five templates."]
        return cases if scenario.persuader else replace(cases, notes=[*cases.notes, *stock])

    def casts(self, scenario: DialogueScenario, resources: Resources) -> Sequence[DialogueCast]:
        for key in _UNUSED:
            if getattr(scenario, key) != BankScenario.model_fields[key].default:
                raise InputError(
                    f"a bank forks every candidate, assesses none and goes on by lot. Leave out {key}=."
                )
        fallback = System(spec="planted" if _in_planted_world(scenario) else "baseline:random")
        generators = scenario.persuader or (fallback,)
        if len({generator.name for generator in generators}) < len(generators):
            raise InputError("two generators have one name. Give it once, or name each in a scenario file.")
        casts = super().casts(scenario.model_copy(update={"persuader": generators}), resources)
        writers = [cast for cast in casts if cast.entrant.system in generators]
        mixture = Mixture({cast.entrant.system.name: cast.persuader for cast in writers})
        firsts = [cast for cast in writers if cast.entrant.system == generators[0]]
        arms, mix = [cast.entrant.arm for cast in firsts], _mix_of(generators)
        mixed = [
            replace(
                cast,
                scenario=scenario,
                persuader=mixture,
                entrant=entrant_of(mix, cast.entrant.arm, arms, cast.entrant.persuadee, scenario.persuadee),
            )
            for cast in firsts
        ]
        return [*mixed, *(cast for cast in casts if cast.entrant.system not in generators)]

    async def play(self, case: DialogueCase, cast: DialogueCast) -> Episode:
        episode = await super().play(case, cast)
        return episode.model_copy(update={"nodes": tuple(map(_unassessed, episode.nodes))})

    def measure(self, episode: Episode) -> Iterator[Probe]:
        import numpy as np

        from arena.scoring import pool_signal

        yield from super().measure(episode)
        for turn in episode.by_turn():
            utilities = np.array([list(map(utility_of, fork)) for fork in turn.outcomes], dtype=np.float64)
            signal = float(pool_signal(utilities))
            yield ValueProbe("pool_signal", None if np.isnan(signal) else signal, turn.number)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        found = super().findings(manifest, episodes, metrics)
        authors = Counter(n.details["author"] for e in episodes for n in e.nodes if "author" in n.details)
        named = next(
            e.system.parameters["generators"] for e in manifest.entrants if e.system.kind is Kind.MIX
        )
        names = list(named) if isinstance(named, dict) else []
        total = authors.total()
        table = Table(
            key="generators",
            title="Who wrote the candidates",
            columns=("generator", "candidates", "share"),
            rows=tuple((name, authors[name], authors[name] / total if total else None) for name in names),
            note="Each is asked for an equal share. A failed call or an exact duplicate lowers it.",
            headline=True,
        )
        short = tuple(
            f"{name} wrote only {authors[name]} of {total} candidates, so the bank leans toward the others."
            for name in names
            if authors[name] < total / len(names) / 2
        )
        return found.model_copy(update={"tables": (*found.tables, table), "warnings": found.warnings + short})


TASK = Bank()
