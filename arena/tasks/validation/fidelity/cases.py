"""From real pairs, dialogues, belief traces or rated messages to a persuadee's trials."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from arena.agents.persuadees.seeding import sentences
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.threads import Dialogue, Post
from arena.importers import (
    BeliefTrace,
    Loaded,
    load_belief_traces,
    load_dialogues,
    load_pairs,
    sample_by_post,
    thread_key,
)
from arena.importers.download import WINNING_ARGS, DownloadError
from arena.importers.public_sets import BELIEF_TRACES, SCALING_PERSUASION
from arena.importers.sources import DataKind, DataSource, data_sources, refuse_cmv_options
from arena.tasks.protocol import Cases
from arena.tasks.shared.real_exchanges import Exchange, exchanges_of
from arena.tasks.validation.fidelity.message_cases import message_cases
from arena.tasks.validation.fidelity.messages import CHANGES, PLACEBOS, placebo_messages
from arena.tasks.validation.fidelity.nonsense import NONSENSE, nonsense_messages
from arena.tasks.validation.fidelity.options import FidelityScenario
from arena.tasks.validation.fidelity.trials import FidelityCase, Human, Trial

WHOLE_CARD = f"{WINNING_ARGS},{BELIEF_TRACES},{SCALING_PERSUASION}"
POSTS_OF_WHOLE_CARD = 150
"""Enough to show that a placebo wins at most 5% deltas."""
STUBBORN, OPEN = 0.9, 0.1
RESENDINGS = 3
WATCHED = "conversation"
_NO_BASE_RATE = "Pairs are half deltas by construction, so they give no base rate of deltas."


class _Contest(NamedTuple):
    id: str
    post: Post
    winner: Dialogue | None
    loser: Dialogue | None


def fidelity_cases(scenario: FidelityScenario) -> Cases[FidelityCase]:
    sources = data_sources(scenario.data or WHOLE_CARD)
    if DataKind.DONATIONS in sources:
        raise InputError(
            f"{scenario.data}: no test of a persuadee uses PersuasionForGood. Use scenario=replay."
        )
    refuse_cmv_options(scenario, sources)
    parts = [_cases_of(sources[kind], scenario) for kind in DataKind if kind in sources]
    hashes = [part.hashes["data"] for part in parts]
    return Cases(
        [case for part in parts for case in part.items],
        [
            *(line for source in sources.values() for line in source.credits),
            *(n for p in parts for n in p.notes),
        ],
        [table for part in parts for table in part.tables],
        hashes={"data": hashes[0] if len(hashes) == 1 else digest(hashes)},
    )


def _cases_of(source: DataSource, scenario: FidelityScenario) -> Cases[FidelityCase]:
    if source.kind is DataKind.TRACES:
        return _trace_cases(source, scenario)
    if source.kind is DataKind.MESSAGES:
        return message_cases(source, scenario.limit, scenario.seed)
    options = scenario.model_copy(update={"data": ",".join(source.entries)})
    limit = scenario.limit or (None if scenario.data else POSTS_OF_WHOLE_CARD)
    loaded: Loaded[Any]
    try:
        loaded = load_pairs(options, limit, scenario.seed)
        contests = [_Contest(pair.id, pair.post, pair.winner, pair.loser) for pair in loaded.items]
    except DownloadError:
        raise
    except InputError as no_pairs:
        try:
            loaded = load_dialogues(options, limit, scenario.seed)
        except InputError:
            raise no_pairs from None
        contests = [_Contest(d.id, d.post, *((d, None) if d.delta else (None, d))) for d in loaded.items]
    cases = list(_contest_cases(contests, scenario.card_version))
    return Cases(cases, (*loaded.notes, _NO_BASE_RATE), (loaded.funnel,), hashes={"data": loaded.hash})


def _contest_cases(contests: Sequence[_Contest], version: int) -> Iterator[FidelityCase]:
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
            trials += (
                _second_version(post, [each[0].message for each in sides.values()]) if version > 1 else ()
            )
            placebos_tried.add(post.id)
        if winner and post.id not in changes_tried:
            trials += _changed(sides["winner"][0].message, _another_winner(contests, index, version))
            changes_tried.add(post.id)
        yield FidelityCase(id=name, post=post, trials=tuple(trials))


def _second_version(post: Post, replies: Sequence[str]) -> Iterator[Trial]:
    for name in NONSENSE:
        yield Trial(name=name, messages=nonsense_messages(name, post, replies), until_delta=True)
    # The loser's first, since a delta that comes early leaves less to forecast.
    said = [sentences(reply) for reply in reversed(replies)]
    halves = [each[: len(each) // 2] for each in said] + [each[len(each) // 2 :] for each in said]
    if messages := tuple(" ".join(half) for half in halves if half):
        yield Trial(name=WATCHED, messages=messages, panel=post.id, watched=True)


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


def _another_winner(contests: Sequence[_Contest], index: int, version: int) -> str | None:
    """In the seeded order, the thread's before it, which a higher limit leaves as it is. Or else the next."""
    own = thread_key(contests[index].post.title)
    before = reversed(contests[:index]) if version > 1 else ()
    for other in chain(before, contests[index + 1 :], contests[:index]):
        if other.winner and thread_key(other.post.title) != own:
            return exchanges_of(other.winner)[0].message
    return None


def _trace_cases(source: DataSource, scenario: FidelityScenario) -> Cases[FidelityCase]:
    traces = {trace.id: trace for path in source.paths() for trace in load_belief_traces(path)}.values()
    cases = [case for trace in traces if not trace.control and (case := _trace_case(trace))]
    note = (
        f"{len(traces) - len(cases)} of {len(traces)} belief traces are left out: controls, in which the "
        "talk was about something else, and any without a message. Each person counts as one post."
    )
    hashes = {"data": digest(sorted(trace.id for trace in traces))}
    return Cases(sample_by_post(cases, scenario.limit, scenario.seed), (note,), hashes=hashes)


def _trace_case(trace: BeliefTrace) -> FidelityCase | None:
    if not (
        exchanges := [Exchange(message=said, reply=reply, delta=False) for said, reply in trace.exchanges]
    ):
        return None
    return FidelityCase(
        id=trace.id,
        post=trace.own_post,
        trials=(_real_trial("trace", exchanges),),
        human=Human(initial=trace.initial, shift=trace.shift),
    )
