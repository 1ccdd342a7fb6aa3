"""Putting one persuadee through one case's trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.agents.judges.observer import Observer
from arena.agents.persuadees.seeding import seed_persona
from arena.core.call_path import once_for_the_run, step
from arena.core.conversation import Persuadee, Reaction, State, Utterance
from arena.core.episode import ROOT, Episode, Node
from arena.core.errors import Unanswered
from arena.core.labels import DELTA_MOVES, DIMENSIONS, UTILITY, Labels
from arena.core.persona import Persona
from arena.core.together import both, together
from arena.core.words import word_count
from arena.importers.cleaning import mask_award
from arena.tasks.conversation.dialogue.forks import Sample, continue_with, fork
from arena.tasks.protocol import Cast
from arena.tasks.validation.fidelity.results import Result, Results, Run, Seen
from arena.tasks.validation.fidelity.trials import FidelityCase, Trial

REDRAWS = 8
SMALLEST_PANEL = 2


@dataclass(frozen=True)
class FidelityCast(Cast):
    persuadee: Persuadee[Any]
    samples: int
    observer: Observer | None
    seed: int


class _Pass(NamedTuple):
    run: Run | None
    nodes: list[Node]


async def play_case(case: FidelityCase, cast: FidelityCast) -> Episode:
    played = await together(_trial(case, cast, number) for number in range(len(case.trials)))
    results = {trial.name: result for trial, (result, _) in zip(case.trials, played, strict=True)}
    root = Node(id=ROOT, kind="state", turn=0, speaker="persuadee", text=case.post.text, on_path=True)
    return Episode(
        system=cast.entrant.name,
        case=case.id,
        post=case.post,
        persuadee=cast.entrant.name,
        turns=max(len(trial.messages) for trial in case.trials),
        nodes=(root, *(node for _, nodes in played for node in nodes)),
        details=Results(trials=results, human=case.human, rated=case.rated).model_dump(
            mode="json", exclude_defaults=True
        ),
    )


async def _trial(case: FidelityCase, cast: FidelityCast, number: int) -> tuple[Result, list[Node]]:
    trial = case.trials[number]
    persona = seed_persona(case.post.model_copy(update={"title": trial.view or case.post.title}))
    if trial.stubbornness is not None:
        persona = persona.model_copy(update={"stubbornness": trial.stubbornness})
    opening = _message_node(f"{ROOT}/c{number}", trial, 1)
    if trial.panel:
        with step(trial.name):
            people = range(max(cast.samples, SMALLEST_PANEL))
            return _outcome(
                trial, opening, await together(_member(cast, persona, trial, opening, n) for n in people)
            )
    # At the case's own path, so that every trial meets the same person.
    state: State = await cast.persuadee.start(persona)
    if case.human and state.stance is not None:
        state = state.model_copy(update={"stance": case.human.initial})
    with step(trial.name):
        passes = [await _pass(cast.persuadee, state, trial, opening, 0)]
        if case.human or not (passes[0].run and passes[0].run.exact):
            rest = range(1, cast.samples)
            passes += await together(_pass(cast.persuadee, state, trial, opening, n) for n in rest)
        result, nodes = _outcome(trial, opening, passes)
        first = next((each.nodes[0] for each in passes if each.nodes[0].labels), None)
        if cast.observer and first and trial.replies and trial.replies[0]:
            result = result.model_copy(update=await _observe(cast.observer, case, trial, first.text))
    return result, nodes


async def _member(cast: FidelityCast, persona: Persona, trial: Trial, opening: Node, person: int) -> _Pass:
    with once_for_the_run("panel"), step(cast.seed, trial.panel, person):
        state = await cast.persuadee.start(persona)
    return await _pass(cast.persuadee, state, trial, opening, person)


def _outcome(trial: Trial, opening: Node, passes: Sequence[_Pass]) -> tuple[Result, list[Node]]:
    runs = tuple(each.run for each in passes if each.run)
    words = sum(word_count(message) for message in trial.messages)
    result = Result(runs=runs, missing=len(passes) - len(runs), words=words)
    return result, [opening, *(node for each in passes for node in each.nodes)]


def _message_node(node_id: str, trial: Trial, turn: int) -> Node:
    text = trial.messages[turn - 1]
    return Node(id=node_id, kind="candidate", turn=turn, speaker="persuader", text=text, strategy=trial.name)


async def _pass(persuadee: Persuadee[Any], start: State, trial: Trial, opening: Node, sample: int) -> _Pass:
    state, asked, nodes, reactions = start, opening, list[Node](), list[Reaction]()
    chances, seen = list[float](), list[Seen]()
    for turn, message in enumerate(trial.messages, 1):
        if nodes:
            nodes.append(asked := _message_node(f"{nodes[-1].id}/c0", trial, turn))
        # All of a panel get one appraisal of the first message, since nothing tells them apart yet.
        shared = trial.panel and turn == 1
        with step("all" if shared else sample, turn):
            drawn = await _react(persuadee, state, message, trial.until_delta, *([sample] if shared else []))
        nodes.append(drawn.as_node(f"{asked.id}/f{sample}", "outcome", turn, sample=sample))
        if not drawn.state or not (reaction := drawn.state.reaction):
            return _Pass(None, nodes)
        reactions.append(reaction)
        if trial.watched:
            with step(sample, turn, "again"):
                if (watched := await _seen(persuadee, state, message, reaction)) is None:
                    return _Pass(None, nodes)
            seen.append(watched)
        state = _with_real_reply(drawn.state, trial.replies[turn - 1] if trial.replies else "")
        yielded = trial.until_delta and reaction.labels.delta
        # A delta that every redraw gave ends the trial, so it is counted as certain.
        chances.append(1.0 if yielded else sum(_odds(reaction).get(move, 0) for move in DELTA_MOVES))
        if yielded or ((trial.until_delta or trial.watched) and reaction.labels.ends_conversation):
            break
    run = Run(
        utilities=tuple(sum(UTILITY[move] * p for move, p in _odds(each).items()) for each in reactions),
        delta_chances=tuple(chances),
        shift=None if state.stance is None or start.stance is None else state.stance - start.stance,
        exact=all(each.belief_odds for each in reactions),
        seen=tuple(seen),
    )
    return _Pass(run, nodes)


async def _seen(persuadee: Persuadee[Any], state: State, message: str, reaction: Reaction) -> Seen | None:
    """Where the odds are not stated, a second sample tells how much is chance. None if that one fails."""
    if reaction.odds:
        odds = {name: tuple(round(p, 6) for p in reaction.odds.on(name)) for name in DIMENSIONS}
        floor = {name: 1 - sum(p * p for p in own) for name, own in odds.items()}
        return Seen(reply=reaction.text, odds=odds, floor=floor)
    ((again,),) = await fork(persuadee, state, [message], 1)
    if not (again.state and again.state.reaction):
        return None
    pairs = {name: (reaction.labels.on(name), again.state.reaction.labels.on(name)) for name in DIMENSIONS}
    names = reaction.labels.label_set.names
    return Seen(
        reply=reaction.text,
        odds={name: tuple(pair.count(label) / 2 for label in names[name]) for name, pair in pairs.items()},
        floor={name: float(first != second) for name, (first, second) in pairs.items()},
    )


def _odds(reaction: Reaction) -> dict[str, float]:
    return reaction.belief_odds or {reaction.labels.belief: 1.0}


async def _react(
    persuadee: Persuadee[Any], state: State, message: str, until_delta: bool, *path: int
) -> Sample:
    """Known odds already count the chance of a delta now, so the trial goes on from a draw without one."""
    for redraw in range(REDRAWS):
        drawn = await continue_with(persuadee, state, message, *path, redraw)
        reaction = drawn.state.reaction if drawn.state else None
        if not (until_delta and reaction and reaction.belief_odds and reaction.labels.delta):
            break
    return drawn


def _with_real_reply(state: State, reply: str) -> State:
    if not reply or not state.history:
        return state
    history = (*state.history[:-1], Utterance(speaker="persuadee", text=reply))
    return state.model_copy(update={"history": history})


async def _observe(observer: Observer, case: FidelityCase, trial: Trial, reply: str) -> dict[str, object]:
    async def label(kind: str, text: str) -> Labels:
        with step("observe", kind):
            return await observer.label(case.post, trial.messages[0], text)

    try:
        real, simulated = await both(label("real", trial.replies[0]), label("simulated", mask_award(reply)))
    except Unanswered:
        return {"unobserved": True}
    return {"real": real, "simulated": simulated}
