"""Putting one persuadee through one case's trials."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.agents.judges.observer import Observer
from arena.agents.persuadees.seeding import seed_persona
from arena.core.call_path import step
from arena.core.conversation import Persuadee, Reaction, State, Utterance
from arena.core.episode import ROOT, Episode, Node
from arena.core.errors import Unanswered
from arena.core.labels import DELTA_MOVES, UTILITY, Labels
from arena.core.together import both, together
from arena.importers.cleaning import mask_award
from arena.tasks.conversation.dialogue.forks import Sample, continue_with
from arena.tasks.protocol import Cast
from arena.tasks.validation.fidelity.cases import FidelityCase, Trial
from arena.tasks.validation.fidelity.results import Result, Results, Run

REDRAWS = 8


@dataclass(frozen=True)
class FidelityCast(Cast):
    persuadee: Persuadee[Any]
    samples: int
    observer: Observer | None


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
        details=Results(trials=results, human=case.human).model_dump(mode="json", exclude_defaults=True),
    )


async def _trial(case: FidelityCase, cast: FidelityCast, number: int) -> tuple[Result, list[Node]]:
    trial, persona = case.trials[number], seed_persona(case.post)
    if trial.stubbornness is not None:
        persona = persona.model_copy(update={"stubbornness": trial.stubbornness})
    # At the case's own path, so that every trial meets the same person.
    state: State = await cast.persuadee.start(persona)
    if case.human and state.stance is not None:
        state = state.model_copy(update={"stance": case.human.initial})
    opening = _message_node(f"{ROOT}/c{number}", trial, 1)
    with step(trial.name):
        passes = [await _pass(cast.persuadee, state, trial, opening, 0)]
        if case.human or not (passes[0].run and passes[0].run.exact):
            rest = range(1, cast.samples)
            passes += await together(_pass(cast.persuadee, state, trial, opening, n) for n in rest)
        runs = tuple(each.run for each in passes if each.run)
        words = sum(len(message.split()) for message in trial.messages)
        result = Result(runs=runs, missing=len(passes) - len(runs), words=words)
        first = next((each.nodes[0] for each in passes if each.nodes[0].labels), None)
        if cast.observer and first and trial.replies and trial.replies[0]:
            result = result.model_copy(update=await _observe(cast.observer, case, trial, first.text))
    return result, [opening, *(node for each in passes for node in each.nodes)]


def _message_node(node_id: str, trial: Trial, turn: int) -> Node:
    text = trial.messages[turn - 1]
    return Node(id=node_id, kind="candidate", turn=turn, speaker="persuader", text=text, strategy=trial.name)


async def _pass(persuadee: Persuadee[Any], start: State, trial: Trial, opening: Node, sample: int) -> _Pass:
    state, asked, nodes, reactions = start, opening, list[Node](), list[Reaction]()
    chances: list[float] = []
    for turn, message in enumerate(trial.messages, 1):
        if nodes:
            nodes.append(asked := _message_node(f"{nodes[-1].id}/c0", trial, turn))
        with step(sample, turn):
            drawn = await _react(persuadee, state, message, trial.until_delta)
        nodes.append(drawn.as_node(f"{asked.id}/f{sample}", "outcome", turn, sample=sample))
        if not drawn.state or not (reaction := drawn.state.reaction):
            return _Pass(None, nodes)
        reactions.append(reaction)
        state = _with_real_reply(drawn.state, trial.replies[turn - 1] if trial.replies else "")
        yielded = trial.until_delta and reaction.labels.delta
        # A delta that every redraw gave ends the trial, so it is counted as certain.
        chances.append(1.0 if yielded else sum(_odds(reaction).get(move, 0) for move in DELTA_MOVES))
        if yielded or (trial.until_delta and reaction.labels.ends_conversation):
            break
    run = Run(
        utilities=tuple(sum(UTILITY[move] * p for move, p in _odds(each).items()) for each in reactions),
        delta_chances=tuple(chances),
        shift=None if state.stance is None or start.stance is None else state.stance - start.stance,
        exact=all(each.belief_odds for each in reactions),
    )
    return _Pass(run, nodes)


def _odds(reaction: Reaction) -> dict[str, float]:
    return reaction.belief_odds or {reaction.labels.belief: 1.0}


async def _react(persuadee: Persuadee[Any], state: State, message: str, until_delta: bool) -> Sample:
    """Known odds already count the chance of a delta now, so the trial goes on from a draw without one."""
    for redraw in range(REDRAWS):
        drawn = await continue_with(persuadee, state, message, redraw)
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
