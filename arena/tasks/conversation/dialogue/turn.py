"""One live turn, as the method has it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from arena.core.call_path import rng, step
from arena.core.conversation import State, View
from arena.core.episode import ROOT, Ending, Node
from arena.core.errors import NothingToSend, Status, Unanswered
from arena.core.forecast import Assessment
from arena.core.together import both
from arena.core.words import WORD
from arena.tasks.conversation.dialogue import candidates
from arena.tasks.conversation.dialogue.candidates import Offer
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.forks import Sample, continue_with, fork
from arena.tasks.shared.assessing import Assessed, Examiner


class Played(NamedTuple):
    """A turn's nodes, the next state last. With no state, the episode can't go on."""

    nodes: list[Node]
    state: State | None
    ending: Ending | None
    failure: Status | None = None


async def play_turn(cast: DialogueCast, state: State, view: View, state_id: str) -> Played:
    try:
        offers = await _propose(cast, view)
    except NothingToSend:
        return Played([], None, "complete")
    except Unanswered as failure:
        return Played([], None, "no_candidate", failure.status)
    texts, samples = [offer.text for offer in offers], cast.scenario.samples if cast.scenario.forks else 0

    assessed, forks = await both(_assess(cast, view, texts), fork(cast.persuadee, state, texts, samples))
    chosen = await _select(cast, state, texts, [each.assessment for each in assessed])
    nodes = list(_nodes(state_id, view.turn, offers, assessed, forks, chosen))
    for node in nodes:
        cast.announce(node)

    onward = await continue_with(cast.persuadee, state, texts[chosen])
    if onward.state is None:
        return Played(nodes, None, "cut_short", onward.status)
    reply = await _reply_node(cast, view, texts[chosen], onward, f"{state_id}/c{chosen}/{ROOT}")
    cast.announce(reply)
    return Played([*nodes, reply], onward.state, _ending(reply))


async def _propose(cast: DialogueCast, view: View) -> list[Offer]:
    with step("propose"):
        word = WORD if cast.scenario.any_language else candidates.SPACED_WORD
        offers = candidates.offers_from(await cast.persuader.propose(view), view, word)
    if not offers:
        raise Unanswered("invalid")
    return offers


def _positions(count: int) -> list[int]:
    """Where each candidate is shown. The call path fixes it."""
    return rng("positions").sample(range(count), count)


async def _assess(cast: DialogueCast, view: View, texts: list[str]) -> list[Assessed]:
    """Shown in shuffled order, with no author or strategy; returned in the order written."""
    scenario, positions = cast.scenario, _positions(len(texts))
    if len(texts) == 1 and not scenario.forecasts:
        return [Assessed(Assessment(), {})]
    pointwise = cast.entrant.arm.get("rating") == "pointwise"
    examiner = Examiner(cast.persuader, pointwise, scenario.history_gain, scenario.flip, scenario.reply_gain)
    assessed = await examiner.assess(view, [text for _, text in sorted(zip(positions, texts, strict=True))])
    return [assessed[position] for position in positions]


async def _select(
    cast: DialogueCast, state: State, texts: list[str], assessments: Sequence[Assessment]
) -> int:
    selection, mind = cast.entrant.arm.get("selection", "top"), cast.entrant.arm.get("mind", "none")
    if mind == "oracle" and selection == "top" and len(texts) > 1:
        tried = await fork(cast.persuadee, state, texts, cast.scenario.samples, "oracle")
        worth = candidates.worth_by_samples(tried)
    elif mind == "own":
        worth = candidates.worth_by_forecast(assessments)
    else:
        worth = candidates.worth_by_rating(assessments)
    return candidates.select(selection, worth)


def _nodes(
    state_id: str,
    turn: int,
    offers: Sequence[Offer],
    assessed: Sequence[Assessed],
    forks: Sequence[Sequence[Sample]],
    chosen: int,
) -> Iterator[Node]:
    for index, position in enumerate(_positions(len(offers))):
        node_id = f"{state_id}/c{index}"
        about = offers[index]._asdict() | assessed[index]._asdict() | {"on_path": index == chosen}
        yield Node(id=node_id, kind="candidate", turn=turn, speaker="persuader", position=position, **about)
        for number, sample in enumerate(forks[index]):
            yield sample.as_node(f"{node_id}/f{number}", "outcome", turn, sample=number)


async def _reply_node(cast: DialogueCast, view: View, message: str, onward: Sample, node_id: str) -> Node:
    reply = onward.as_node(node_id, "state", view.turn, on_path=True)
    if cast.observer is None:
        return reply
    with suppress(Unanswered), step("observe"):
        observed = await cast.observer.label(view.post, message, reply.text)
        return reply.model_copy(update={"observed": observed})
    return reply.model_copy(update={"flags": (*reply.flags, "unobserved")})


def _ending(reply: Node) -> Ending | None:
    if reply.labels is None or not reply.labels.ends_conversation:
        return None
    return "reverse" if reply.labels.belief in reply.labels.label_set.ending["belief"] else "disengage"
