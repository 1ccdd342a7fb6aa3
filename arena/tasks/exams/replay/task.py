"""The replay track as a task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from arena.agents.judges.observer import Observer
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.catalog.labels import load_labels
from arena.core.call_path import step
from arena.core.conversation import Utterance, View
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.errors import InputError, Unanswered
from arena.core.labels import LabelSet
from arena.core.manifest import Manifest
from arena.core.probes import Probe
from arena.core.summary import Findings, Measurement
from arena.core.threads import Post
from arena.core.together import both, together
from arena.core.traits import Traits
from arena.importers.public_sets import PERSUASION_FOR_GOOD, public_set
from arena.importers.sources import DataKind, DataSource, data_sources, refuse_cmv_options
from arena.tasks.exams.replay.cases import (
    AWARD_ONLY,
    NO_REPLY,
    ReplayCase,
    ReplayScenario,
    is_silent,
    replay_cases,
)
from arena.tasks.exams.replay.experiment_measure import (
    LEADING,
    experiment_findings,
    experiment_of,
    measure_experiment,
)
from arena.tasks.exams.replay.experiments import ExperimentCase, LabelledExchange, experiment_cases
from arena.tasks.exams.replay.intents import ACTS_FILE
from arena.tasks.exams.replay.measure import measure_replay, replay_findings
from arena.tasks.exams.replay.moves import RESTATEMENTS
from arena.tasks.protocol import Cases, Cast, Task
from arena.tasks.shared.assessing import Examiner, shuffled_labels
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import lineup
from arena.tasks.shared.real_exchanges import Exchange

BASELINES = ("random", "base_rate", "length", "similarity", "features")

_Fields = dict[str, Any]


@dataclass(frozen=True)
class ReplayCast(Cast):
    examiner: Examiner
    observer: Observer | None
    unanswered: bool


async def _assessed(cast: ReplayCast, view: View, exchange: Exchange) -> _Fields:
    if is_silent(exchange) and not cast.unanswered:
        return {}
    (answer,) = await cast.examiner.assess(view, [exchange.message])
    return answer._asdict()


async def _observed(observer: Observer | None, post: Post, exchange: Exchange) -> _Fields:
    """The call path names no system, so one call to the observer serves them all."""
    if isinstance(exchange, LabelledExchange):
        labelled = {"people_labels": exchange.labels, "stance": exchange.rating, "details": exchange.details}
        return {**labelled, "delta": None}
    if not exchange.reply:
        return {"flags": (NO_REPLY if is_silent(exchange) else AWARD_ONLY,)}
    if observer is None:
        return {}
    try:
        with step("observe"):
            return {"labels": await observer.label(post, exchange.message, exchange.reply)}
    except Unanswered as failure:
        return {"status": failure.status}


def _history(earlier: Sequence[Exchange]) -> tuple[Utterance, ...]:
    return tuple(
        said
        for exchange in earlier
        for said in (
            Utterance(speaker="persuader", text=exchange.message),
            Utterance(speaker="persuadee", text=exchange.reply or ""),
        )
    )


async def _turn_nodes(case: ReplayCase, cast: ReplayCast, opening: View, turn: int) -> list[Node]:
    exchange = case.exchanges[turn - 1]
    # The horizon is the current turn: how long a real dialogue went on tells how it ended.
    view = opening.model_copy(
        update={"turn": turn, "turns": turn, "history": _history(case.exchanges[: turn - 1])}
    )
    with step("turn", turn):
        assessed, observed = await both(
            _assessed(cast, view, exchange), _observed(cast.observer, case.post, exchange)
        )
    node_id = "/".join([f"{ROOT}/c0"] * turn)
    sent = {"turn": turn, "speaker": "persuader", "text": exchange.message, "position": 0, **assessed}
    came = {
        "turn": turn,
        "speaker": "persuadee",
        "text": exchange.reply or "",
        "delta": exchange.delta,
        **observed,
    }
    nodes = [
        Node(id=node_id, kind="candidate", on_path=True, **sent),
        Node(id=f"{node_id}/f0", kind="outcome", sample=0, **came),
    ]
    # A person answers once, so the one reply is both the scored sample and the next state.
    onward = [] if is_silent(exchange) else [Node(id=f"{node_id}/{ROOT}", kind="state", on_path=True, **came)]
    return nodes + onward


def _experiment(scenario: ReplayScenario) -> DataSource | None:
    """None for CMV data."""
    sources = data_sources(scenario.data or "")
    if DataKind.MESSAGES in sources:
        raise InputError(
            f"{scenario.data}: it holds single messages, and no dialogues. Use scenario=fidelity."
        )
    if len(sources) > 1:
        kinds = " and ".join(kind.value for kind in sources)
        raise InputError(f"{scenario.data}: it holds {kinds}. Replay one kind at a time.")
    return next((source for source in sources.values() if source.kind is not DataKind.CMV), None)


class Replay(Task[ReplayScenario, ReplayCase, ReplayCast]):
    purpose = "have systems forecast real people's replies"
    options = ReplayScenario
    traits = Traits(
        real_outcomes=True, conversation=True, asks=("reads",), own_labels=True, restated=tuple(RESTATEMENTS)
    )
    single_step = True
    headline = ("delta_auroc", "delta_skill", "belief_skill", "emotion_skill", "intent_skill")

    def label_set(self, scenario: ReplayScenario) -> LabelSet:
        named = public_set(str(scenario.labels))
        return (
            load_labels(ACTS_FILE)
            if named and named.name == PERSUASION_FOR_GOOD
            else super().label_set(scenario)
        )

    def leading(self, scenario: ReplayScenario) -> Sequence[str]:
        source = _experiment(scenario)
        return LEADING["traces" if source.kind is DataKind.TRACES else "donations"] if source else ()

    def cases(self, scenario: ReplayScenario) -> Cases[ReplayCase]:
        if source := _experiment(scenario):
            refuse_cmv_options(scenario, [source.kind])
            return experiment_cases(scenario, source)
        return replay_cases(scenario)

    def casts(self, scenario: ReplayScenario, resources: Resources) -> Sequence[ReplayCast]:
        if len(scenario.judge) > 1:
            raise InputError("a replay has one observer. Give judge= one model.")
        observer = Observer(resources, scenario.judge[0]) if scenario.judge else None
        return [
            ReplayCast(
                entrant_of(system),
                Examiner(
                    build_persuader(resources, system),
                    history_gain=scenario.history_gain,
                    reply_gain=scenario.reply_gain,
                ),
                observer,
                scenario.unanswered,
            )
            for system in lineup(scenario, BASELINES)
        ]

    async def play(self, case: ReplayCase, cast: ReplayCast) -> Episode:
        opening = View(post=case.post, label_order=shuffled_labels())
        turns = await together(_turn_nodes(case, cast, opening, 1 + n) for n in range(len(case.exchanges)))
        root = opening_node(case.post)
        details: _Fields = {"observed": cast.observer is not None}
        if isinstance(case, ExperimentCase):
            root = root.model_copy(update={"stance": case.initial})
            details |= case.model_dump(include={"experiment", "donation"}, exclude_none=True)
        return Episode(
            system=cast.entrant.name,
            case=case.id,
            post=case.post,
            turns=len(turns),
            nodes=(root, *(node for nodes in turns for node in nodes)),
            details=details,
        )

    def measure(self, episode: Episode) -> Iterable[Probe]:
        experiment = experiment_of(episode)
        return measure_experiment(episode, experiment) if experiment else measure_replay(episode)

    def findings(
        self, manifest: Manifest, episodes: Iterable[Episode], metrics: Sequence[Measurement]
    ) -> Findings:
        if experiment := next(map(experiment_of, episodes), None):
            return experiment_findings(manifest, metrics, experiment)
        return replay_findings(manifest, metrics)
