"""The cases of a replay of an experiment, in which people labelled one dimension and no observer is used."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from arena.core.call_path import digest
from arena.core.errors import InputError, suggest
from arena.core.labels import Dimension, labels_in_force
from arena.core.summary import Table
from arena.core.threads import Post
from arena.importers import BeliefTrace, load_belief_traces, sample_by_post
from arena.importers.donations import DonationDialogue, DonationTurn, load_donations
from arena.importers.sources import DataKind, DataSource
from arena.tasks.exams.replay import intents
from arena.tasks.exams.replay.cases import ReplayCase, ReplayScenario
from arena.tasks.exams.replay.moves import THRESHOLDS
from arena.tasks.protocol import Cases
from arena.tasks.shared.real_exchanges import Exchange

Experiment = Literal["traces", "donations"]

# Model-written, since the data does not hold the request.
_REQUEST = Post(
    id="",
    title="Donate part of your payment for this task to the charity Save the Children",
    text="Save the Children helps children in poor countries and war zones with food, care and schools.",
    setting="request",
)
_TRACES = (
    f"Belief is each person's own rating, from 0 to 1. A change under {THRESHOLDS.moved} is hold, a fall is "
    f"harden, and a rise is concede_point; from {THRESHOLDS.revised} it is revise, or reverse where it "
    "passes 0.5. Nobody labelled emotion or intent. Each person counts as one post."
)
_DONATIONS = (
    "Intent is the main act that the makers' annotators found in the reply{}. The donation is the real one. "
    "Nobody labelled belief or emotion. Each dialogue counts as one post."
)
_MAPPED = f", mapped to the built-in intents by a model-written table (version {intents.TABLE_VERSION})"


class LabelledExchange(Exchange):
    labels: dict[Dimension, str]
    rating: float | None = None
    """The person's belief afterwards."""
    details: dict[str, str | bool] = {}  # noqa: RUF012


class ExperimentCase(ReplayCase):
    exchanges: tuple[LabelledExchange, ...]
    experiment: Experiment
    initial: float | None = None
    donation: float | None = None


def experiment_cases(scenario: ReplayScenario, source: DataSource) -> Cases[ReplayCase]:
    if scenario.judge:
        raise InputError(f"{scenario.data}: people labelled it, so it takes no observer. Leave out judge=.")
    left_out: Counter[str] = Counter()
    if source.kind is DataKind.TRACES:
        if labels_in_force().belief:
            raise InputError(
                "the ratings of belief traces give the built-in moves. Take belief out of labels=."
            )
        traces = {trace.id: trace for path in source.paths() for trace in load_belief_traces(path)}
        found = [_trace_case(trace) for trace in traces.values() if not trace.control]
        left_out["dialogues left out: controls, whose talk was on another subject"] = len(traces) - len(found)
        note, rules = _TRACES, {"labels from ratings": digest(THRESHOLDS)}
    else:
        found = [_donation_case(dialogue, source) for dialogue in load_donations(source.paths())]
        note = _DONATIONS.format("" if labels_in_force().intent else _MAPPED)
        rules = {"intents of acts": digest(intents.TABLE_VERSION)}
    usable = [case for case in found if case.exchanges]
    if not usable:
        raise InputError(f"{scenario.data}: it holds no dialogue with a message to forecast the answer to.")
    content = digest(sorted(digest(case.model_dump()) for case in usable))
    cases = [
        case.model_copy(update={"exchanges": case.exchanges[: scenario.turns]})
        for case in sample_by_post(usable, scenario.limit, scenario.seed)
    ]
    left_out["dialogues left out: no message was answered"] = len(found) - len(usable)
    left_out["dialogues left out: beyond the limit"] = len(usable) - len(cases)
    return Cases(
        cases, [*source.credits, note], [_counts(cases, left_out)], hashes={"data": content, **rules}
    )


def _trace_case(trace: BeliefTrace) -> ExperimentCase:
    """A last message that has no rating of its own takes the one that closed the round."""
    said = trace.exchanges
    closing = len(trace.ratings) == len(said) - 1
    ratings = (trace.initial, *trace.ratings, *([trace.final] if closing else []))
    exchanges = tuple(
        LabelledExchange(
            message=message,
            reply=reply or "",
            delta=False,
            labels={"belief": THRESHOLDS.move(before, after)},
            rating=after,
            details={"within_talk": 0 < number < len(trace.ratings)},
        )
        for number, ((message, reply), before, after) in enumerate(
            zip(said, ratings, ratings[1:], strict=False)
        )
    )
    return ExperimentCase(
        id=trace.id, post=trace.own_post, exchanges=exchanges, experiment="traces", initial=trace.initial
    )


def _donation_case(dialogue: DonationDialogue, source: DataSource) -> ExperimentCase:
    return ExperimentCase(
        id=dialogue.id,
        post=_REQUEST.model_copy(update={"id": dialogue.id}),
        exchanges=tuple(
            _labelled(turn, f'{source.label}, dialogue "{dialogue.id}"')
            for turn in dialogue.turns
            if turn.reply
        ),
        experiment="donations",
        donation=dialogue.donation,
    )


def _labelled(turn: DonationTurn, place: str) -> LabelledExchange:
    act, own = intents.main_act(turn.acts), labels_in_force().intent
    known = [*own] if own else [*intents.INTENT_OF_ACT, *intents.WITHOUT_INTENT]
    if act and act not in known:
        fix = "Add it to the intents of labels=." if own else "Name acts of your own with labels=FILE."
        raise InputError(f'{place}: unknown act "{act}". {suggest(act, known)} {fix}')
    intent = act if own else intents.INTENT_OF_ACT.get(act or "")
    return LabelledExchange(
        message=turn.message,
        reply=turn.reply,
        delta=False,
        labels={"intent": intent} if intent else {},
        details={"acts": ", ".join(turn.acts)} if act else {},
    )


def _counts(cases: Sequence[ExperimentCase], left_out: Mapping[str, int]) -> Table:
    exchanges = [exchange for case in cases for exchange in case.exchanges]
    labels = Counter(label for exchange in exchanges for label in exchange.labels.values())
    counts = {
        **left_out,
        "dialogues": len(cases),
        "dialogues with a donation": sum(bool(case.donation) for case in cases),
        "dialogues whose donation is unknown": sum(
            case.experiment == "donations" and case.donation is None for case in cases
        ),
        "turns": len(exchanges),
        "turns with no label, such as greetings": sum(not exchange.labels for exchange in exchanges),
        **{f"turns labelled {label}": count for label, count in labels.most_common()},
    }
    rows = tuple((what, count) for what, count in counts.items() if count)
    return Table(key="replay_turns", title="Turns", columns=("what", "count"), rows=rows)
