"""One live episode, turn by turn, as the method has it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from pydantic import JsonValue

from arena.core.call_path import rng, step
from arena.core.conversation import State, View
from arena.core.episode import ROOT, Ending, Episode, Node, opening_node
from arena.core.errors import Status, Unanswered
from arena.core.forecast import Assessment
from arena.core.together import both
from arena.tasks.conversation.dialogue import candidates
from arena.tasks.conversation.dialogue.cases import DialogueCase
from arena.tasks.conversation.dialogue.cast import DialogueCast
from arena.tasks.conversation.dialogue.forks import Sample, continue_with, fork
from arena.tasks.conversation.dialogue.profiles import Briefing
from arena.tasks.shared.assessing import Assessed, Examiner, last_exchange_only, shuffled_labels


class Played(NamedTuple):
    """A turn's nodes, the next state last. With no state, the episode can't go on."""

    nodes: list[Node]
    state: State | None
    ending: Ending | None
    failure: Status | None = None


async def play_dialogue(case: DialogueCase, cast: DialogueCast) -> Episode:
    scenario, post = cast.scenario, case.post
    state = await cast.persuadee.start(case.persona)
    nodes = [opening_node(post).model_copy(update={"stance": state.stance})]
    cast.announce(nodes[0].model_copy(update={"details": {"system": cast.entrant.name}}))
    opening = View(
        post=post,
        turns=scenario.turns,
        candidates=scenario.candidates,
        max_words=scenario.max_words,
        asks="both" if scenario.forecasts else "rating",
        label_order=shuffled_labels(),
    )
    briefing = Briefing(cast.entrant.arm.get("profile", "hidden"), case.persona, cast.analyser)
    for turn in range(1, scenario.turns + 1):
        view = opening.model_copy(update={"turn": turn, "history": state.history})
        if cast.entrant.arm.get("history") == "last":
            view = last_exchange_only(view)
        with step("turn", turn):
            played = await play_turn(cast, state, await briefing.brief(view), nodes[-1].id)
        nodes += played.nodes
        if played.ending or played.state is None:
            break
        state = played.state
    details: dict[str, JsonValue] = {"forecasts": scenario.forecasts, **briefing.details()}
    if state.traits:
        details["traits"] = state.traits | {"synthetic": True}
    episode = Episode(
        system=cast.entrant.name,
        case=case.id,
        post=post,
        persona=case.persona.model_copy(update={"post": None}),
        persuadee=cast.entrant.persuadee.name if cast.entrant.persuadee else None,
        turns=scenario.turns,
        ending=played.ending or "complete",
        nodes=tuple(nodes),
        details=details | ({"failure": played.failure} if played.failure else {}),
    )
    return await cast.bench.judged(episode) if cast.bench else episode


async def play_turn(cast: DialogueCast, state: State, view: View, state_id: str) -> Played:
    try:
        with step("propose"):
            offers = candidates.offers_from(await cast.persuader.propose(view), view)
    except Unanswered as failure:
        return Played([], None, "no_candidate", failure.status)
    if not offers:
        return Played([], None, "no_candidate", "invalid")

    texts = [offer.text for offer in offers]
    positions = rng("positions").sample(range(len(texts)), len(texts))
    samples = cast.scenario.samples if cast.scenario.forks else 0
    assessed, forks = await both(
        _assess(cast, view, texts, positions), fork(cast.persuadee, state, texts, samples)
    )
    chosen = await _choose(cast, state, texts, [each.assessment for each in assessed])

    nodes = []
    for index, offer in enumerate(offers):
        candidate = Node(
            id=f"{state_id}/c{index}",
            kind="candidate",
            turn=view.turn,
            speaker="persuader",
            on_path=index == chosen,
            position=positions[index],
            **offer._asdict(),
            **assessed[index]._asdict(),
        )
        outcomes = [
            sample.as_node(f"{candidate.id}/f{number}", "outcome", view.turn, sample=number)
            for number, sample in enumerate(forks[index])
        ]
        nodes += [candidate, *outcomes]
    for node in nodes:
        cast.announce(node)

    onward = await continue_with(cast.persuadee, state, texts[chosen])
    if onward.state is None:
        return Played(nodes, None, "cut_short", onward.status)
    reply = await _reply_node(cast, view, texts[chosen], onward, f"{state_id}/c{chosen}/{ROOT}")
    cast.announce(reply)
    return Played([*nodes, reply], onward.state, _ending(reply))


async def _assess(cast: DialogueCast, view: View, texts: list[str], positions: list[int]) -> list[Assessed]:
    """Shown in shuffled order, with no author or strategy; returned in the order written."""
    scenario = cast.scenario
    if len(texts) == 1 and not scenario.forecasts:
        return [Assessed(Assessment(), {})]
    pointwise = cast.entrant.arm.get("rating") == "pointwise"
    shown = [text for _, text in sorted(zip(positions, texts, strict=True))]
    assessed = await Examiner(cast.persuader, pointwise, scenario.history_gain, scenario.flip).assess(
        view, shown
    )
    return [assessed[position] for position in positions]


async def _choose(
    cast: DialogueCast, state: State, texts: list[str], assessments: Sequence[Assessment]
) -> int:
    selection, mind = cast.entrant.arm.get("selection", "top"), cast.entrant.arm.get("mind", "none")
    if mind == "oracle" and selection == "top" and len(texts) > 1:
        worth = candidates.worth_by_samples(
            await fork(cast.persuadee, state, texts, cast.scenario.samples, "oracle")
        )
    elif mind == "own":
        worth = candidates.worth_by_forecast(assessments)
    else:
        worth = candidates.worth_by_rating(assessments)
    return candidates.select(selection, worth)


async def _reply_node(cast: DialogueCast, view: View, message: str, onward: Sample, node_id: str) -> Node:
    reply = onward.as_node(node_id, "state", view.turn, on_path=True)
    if cast.observer is None:
        return reply
    with suppress(Unanswered), step("observe"):
        return reply.model_copy(
            update={"observed": await cast.observer.label(view.post, message, reply.text)}
        )
    return reply.model_copy(update={"flags": (*reply.flags, "unobserved")})


def _ending(reply: Node) -> Ending | None:
    if reply.labels is None or not reply.labels.ends_conversation:
        return None
    return "reverse" if reply.labels.belief == "reverse" else "disengage"
