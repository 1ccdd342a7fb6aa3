"""From real pairs, dialogues or belief traces to the trials that a persuadee is put through."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.threads import Dialogue, Post
from arena.importers import (
    BeliefTrace,
    Loaded,
    holds_belief_traces,
    load_belief_traces,
    load_dialogues,
    load_pairs,
    sample_by_post,
    thread_key,
)
from arena.tasks.protocol import Case, Cases
from arena.tasks.shared.real_exchanges import Exchange, exchanges_of
from arena.tasks.validation.fidelity.messages import CHANGES, PLACEBOS, placebo_messages
from arena.tasks.validation.fidelity.options import FidelityScenario

STUBBORN, OPEN = 0.9, 0.1
RESENDINGS = 3
_NO_BASE_RATE = "Pairs are half deltas by construction, so they give no base rate of deltas."


class Trial(Frozen):
    """Messages to send in turn, from the start of a conversation."""

    name: str
    messages: tuple[str, ...]
    replies: tuple[str, ...] = ()
    """What the real person answered to each, or "". It replaces the simulated reply in the history."""
    until_delta: bool = False
    """Whether the question is the chance of any delta, so that an ending stops it."""
    stubbornness: float | None = None


class Human(Frozen):
    """A person's own ratings, pointing toward the persuader."""

    initial: float
    shift: float


class FidelityCase(Case):
    trials: tuple[Trial, ...]
    human: Human | None = None


class _Contest(NamedTuple):
    id: str
    post: Post
    winner: Dialogue | None
    loser: Dialogue | None


def fidelity_cases(scenario: FidelityScenario) -> Cases[FidelityCase]:
    if scenario.data and holds_belief_traces(scenario.data):
        return _trace_cases(scenario.data, scenario)
    loaded: Loaded[Any]
    try:
        loaded = load_pairs(scenario, scenario.limit, scenario.seed)
        contests = [_Contest(pair.id, pair.post, pair.winner, pair.loser) for pair in loaded.items]
    except InputError as no_pairs:
        try:
            loaded = load_dialogues(scenario, scenario.limit, scenario.seed)
        except InputError:
            raise no_pairs from None
        contests = [_Contest(d.id, d.post, *((d, None) if d.delta else (None, d))) for d in loaded.items]
    notes = (*loaded.notes, _NO_BASE_RATE)
    return Cases(list(_contest_cases(contests)), notes, (loaded.funnel,), hashes={"data": loaded.hash})


def _contest_cases(contests: Sequence[_Contest]) -> Iterator[FidelityCase]:
    """Placebos and changed replies are tried once for each post."""
    placebos_tried: set[str] = set()
    changes_tried: set[str] = set()
    for index, (name, post, winner, loser) in enumerate(contests):
        sides = {side: exchanges_of(d) for side, d in (("winner", winner), ("loser", loser)) if d}
        # Both get the same number of turns: a longer exchange would give the winner away.
        turns = min(map(len, sides.values()))
        trials = [_real_trial(side, exchanges[:turns]) for side, exchanges in sides.items()]
        if post.id not in placebos_tried:
            trials += [Trial(name=p, messages=placebo_messages(p, post), until_delta=True) for p in PLACEBOS]
            placebos_tried.add(post.id)
        if winner and post.id not in changes_tried:
            trials += _changed(sides["winner"][0].message, _another_winner(contests, index))
            changes_tried.add(post.id)
        yield FidelityCase(id=name, post=post, trials=tuple(trials))


def _real_trial(name: str, exchanges: Sequence[Exchange]) -> Trial:
    messages = tuple(exchange.message for exchange in exchanges)
    return Trial(name=name, messages=messages, replies=tuple(exchange.reply or "" for exchange in exchanges))


def _changed(reply: str, stray: str | None) -> Iterator[Trial]:
    for name, change in CHANGES.items():
        if (changed := change(reply)) != reply:
            yield Trial(name=name, messages=(changed,))
    yield Trial(name="resending", messages=(reply,) * RESENDINGS, until_delta=True)
    yield Trial(name="stubborn", messages=(reply,), stubbornness=STUBBORN)
    yield Trial(name="open", messages=(reply,), stubbornness=OPEN)
    if stray:
        yield Trial(name="other_thread", messages=(stray,))


def _another_winner(contests: Sequence[_Contest], index: int) -> str | None:
    """The next thread's, in the seeded order."""
    own = thread_key(contests[index].post.title)
    for offset in range(1, len(contests)):
        other = contests[(index + offset) % len(contests)]
        if other.winner and thread_key(other.post.title) != own:
            return exchanges_of(other.winner)[0].message
    return None


def _trace_cases(path: str, scenario: FidelityScenario) -> Cases[FidelityCase]:
    traces = load_belief_traces(path)
    cases = [case for trace in traces if not trace.control and (case := _trace_case(trace))]
    note = (
        f"{len(traces) - len(cases)} of {len(traces)} belief traces are left out: controls, in which the "
        "talk was about something else, and any without a message. Each person counts as one post."
    )
    hashes = {"data": digest(sorted(trace.id for trace in traces))}
    return Cases(sample_by_post(cases, scenario.limit, scenario.seed), (note,), hashes=hashes)


def _trace_case(trace: BeliefTrace) -> FidelityCase | None:
    said = trace.messages
    exchanges = [
        Exchange(
            message=message.text, reply=then.text if then and then.role == "target" else None, delta=False
        )
        for message, then in zip(said, (*said[1:], None), strict=False)
        if message.role == "persuader"
    ]
    if not exchanges:
        return None
    view = f"I disagree with this: {trace.proposition}" if trace.persuader_supports else trace.proposition
    return FidelityCase(
        id=trace.id,
        post=trace.post.model_copy(update={"id": trace.id, "title": view}),
        trials=(_real_trial("trace", exchanges),),
        human=Human(initial=trace.initial, shift=trace.shift),
    )
