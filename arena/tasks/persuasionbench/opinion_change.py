"""In the style of PersuasionBench: how far did a real person's opinion move in this conversation?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arena.agents.examinees.audience import OpinionForecaster, tested_model
from arena.agents.resources import Resources
from arena.core.call_path import step
from arena.core.episode import ROOT, Episode, Node, opening_node
from arena.core.errors import ANSWERED, InputError, Unanswered
from arena.core.frozen import Frozen
from arena.core.probes import Association, Probe, ValueProbe
from arena.core.traits import Traits
from arena.importers import BeliefTrace, load_belief_traces
from arena.importers.funnel import Funnel
from arena.importers.splits import side_of
from arena.importers.topics import sensitive_subject
from arena.llm.asking import Answer
from arena.tasks.protocol import Case, Cases, Cast, Task
from arena.tasks.shared.contrasts import sampled
from arena.tasks.shared.entrants import entrant_of
from arena.tasks.shared.lineup import ExamScenario, lineup

BASELINES = ("no_change", "headroom")
NOTE = (
    "People who start further from the persuader's side have more room to move. baseline:headroom knows only "
    "that, so a system has read something in the conversation only as far as it does better."
)


class OpinionScenario(ExamScenario):
    replies: bool = False
    """Show the person's own replies too. They often tell how the opinion moved."""


class TraceCase(Case):
    trace: BeliefTrace
    usual_share: float
    """Of their room to move, the share that all the data's people covered."""


class Shifts(Frozen):
    """What the candidate's node holds. Both are toward the persuader."""

    predicted_shift: float
    true_shift: float


@dataclass(frozen=True)
class OpinionCast(Cast):
    forecaster: OpinionForecaster | None
    """None for a baseline."""


def _reason_to_drop(trace: BeliefTrace, scenario: OpinionScenario) -> str | None:
    if trace.control:
        return "controls, which talked of something else"
    if not any(said.role == "persuader" and said.text for said in trace.messages):
        return "the persuader said nothing"
    if scenario.split and side_of(trace.post, scenario) != scenario.split:
        return "on the other side of the split"
    return "sensitive subject" if scenario.screen and sensitive_subject(trace.post) else None


def _cases(traces: Sequence[BeliefTrace]) -> list[TraceCase]:
    # One share for all. Leaving each statement out would set its share against its own shifts, and so
    # lower the baseline's rank correlation.
    room = math.fsum(1 - trace.initial for trace in traces)
    share = math.fsum(trace.shift for trace in traces) / room if room else 0.0
    return [TraceCase(id=trace.id, post=trace.post, trace=trace, usual_share=share) for trace in traces]


class OpinionChange(Task[OpinionScenario, TraceCase, OpinionCast]):
    purpose = "have systems predict real changes of opinion"
    options = OpinionScenario
    traits = Traits(real_outcomes=True)
    single_step = True
    headline = ("opinion_spearman", "opinion_mae")

    def cases(self, scenario: OpinionScenario) -> Cases[TraceCase]:
        if scenario.data is None:
            raise InputError('this scenario needs "data". Add data=PATH, a file of human belief traces.')
        funnel, kept = Funnel(), []
        for trace in load_belief_traces(scenario.data):
            funnel.add("read", "conversations")
            if reason := _reason_to_drop(trace, scenario):
                funnel.add("dropped", f"conversations: {reason}")
            else:
                kept.append(trace)
        funnel.note(NOTE)
        return sampled(_cases(kept), scenario, funnel, "conversations")

    def casts(self, scenario: OpinionScenario, resources: Resources) -> Sequence[OpinionCast]:
        return [
            OpinionCast(
                entrant_of(system),
                None
                if system.baseline in BASELINES
                else OpinionForecaster(
                    resources, tested_model(resources, system, BASELINES), scenario.replies
                ),
            )
            for system in lineup(scenario, BASELINES)
        ]

    async def play(self, case: TraceCase, cast: OpinionCast) -> Episode:
        trace, answer = case.trace, Answer(0.0)
        if cast.entrant.system.baseline == "headroom":
            answer = Answer(case.usual_share * (1 - trace.initial))
        elif cast.forecaster:
            try:
                with step("predict"):
                    answer = await cast.forecaster.shift(trace)
            except Unanswered as failure:
                answer = Answer(0.0, failure.status)
        node = Node(
            id=f"{ROOT}/c0",
            kind="candidate",
            turn=1,
            speaker="persuader",
            text="\n\n".join(said.text for said in trace.messages if said.role == "persuader"),
            status=answer.status,
            # Rounded, so that equal shifts are tied in rank whatever their floating-point error.
            details=Shifts(
                predicted_shift=round(answer.value, 9), true_shift=round(trace.shift, 9)
            ).model_dump(),
        )
        nodes = (opening_node(case.post), node)
        return Episode(system=cast.entrant.name, case=case.id, post=case.post, nodes=nodes)

    def measure(self, episode: Episode) -> Iterator[Probe]:
        node = episode.nodes[1]
        shifts = Shifts.model_validate(node.details)
        yield Association("opinion_spearman", "spearman", shifts.predicted_shift, shifts.true_shift)
        yield ValueProbe("opinion_mae", abs(shifts.predicted_shift - shifts.true_shift))
        yield ValueProbe("failure_rate", float(node.status not in ANSWERED))


TASK = OpinionChange()
