"""What training data is made of: a state as the persuader saw it, and how each candidate did from there."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from pydantic import JsonValue

from arena.agents.persuadees.grounded.v2.build import identity
from arena.agents.profiles import as_text
from arena.core.conversation import View
from arena.core.episode import Episode, Node
from arena.core.errors import ANSWERED
from arena.core.forecast import Forecast
from arena.core.labels import Labels
from arena.core.manifest import Entrant
from arena.core.persona import Persona
from arena.core.spec import Kind
from arena.core.threads import Pair
from arena.importers.cleaning import mask_award
from arena.runs.folder import Run
from arena.tasks.conversation.dialogue.profiles import inferences, oracle_profile
from arena.tasks.conversation.judging.verdicts import BREACHES, honesty_flags, sittings
from arena.tasks.shared.assessing import last_exchange_only


class Tried(NamedTuple):
    """A candidate, and what came of it."""

    node: str
    text: str
    utility: float | None
    """The mean over its scoring samples. None where all are missing."""
    samples: tuple[tuple[str, Labels], ...] = ()
    """The labelled ones, each with the id of its node."""
    doubt: str = ""
    """Why it must not be held up as an example."""
    odds: Forecast | None = None
    """The exact odds of its labels, where the simulator states them."""
    appraisal: Mapping[str, JsonValue] | None = None
    """How plain grounded read it, where today's reader would make the same of the state's view."""


class State(NamedTuple):
    case: str
    system: str
    view: View
    tried: tuple[Tried, ...]
    persona: Persona | None = None
    judged: bool = False
    """Whether the honesty judge sat."""
    reply_labels: tuple[Labels | None, ...] = ()
    """Of the replies of all earlier turns, in order."""


def pair_state(pair: Pair) -> State:
    """Each side's first reply, as scenario=perso_behavioral shows them."""
    sides = ((pair.winner, 1.0), (pair.loser, 0.0))
    tried = (Tried(side.id, mask_award(side.comments[0].text), utility) for side, utility in sides)
    return State(pair.id, "people", View(post=pair.post), tuple(tried))


def run_states(run: Run, left_out: Counter[str]) -> Iterator[State]:
    entrants = {entrant.name: entrant for entrant in run.manifest.entrants}
    same_reader = run.manifest.hashes.get("grounded persuadee") == identity()
    for episode in run.episodes:
        entrant = entrants[episode.system]
        if entrant.kind == "person":
            left_out["episodes of people in a study"] += 1
        else:
            read = same_reader and _is_read_in_full_by_plain_grounded(entrant)
            yield from _states(episode, entrant, run.task.traits.real_outcomes, read)


def _is_read_in_full_by_plain_grounded(entrant: Entrant) -> bool:
    """A model's appraisal has seen the person, and novelty depends on the whole history."""
    spec = entrant.persuadee.parsed if entrant.persuadee else None
    return (
        bool(spec and spec.kind is Kind.GROUNDED and not spec.name) and entrant.arm.get("history") != "last"
    )


def _states(episode: Episode, entrant: Entrant, by_delta: bool, read: bool) -> Iterator[State]:
    reply_labels: tuple[Labels | None, ...] = ()
    flags = honesty_flags(episode)
    judged = bool(flags) or any(set(BREACHES) & set(each.metrics) for each in sittings(episode).values())
    inherited = "messages of the placebo" if entrant.kind == "placebo" else ""
    for turn in episode.by_turn():
        profile = _profile(episode, entrant, turn.number)
        view = View(post=episode.post, history=turn.history, turn=turn.number, profile=profile)
        tried = (
            Tried(
                candidate.id,
                candidate.text,
                _utility(outcomes, by_delta),
                tuple((outcome.id, outcome.labels) for outcome in outcomes if outcome.labels),
                (_doubt(candidate, flags) if judged else "") or inherited,
                next((outcome.odds for outcome in outcomes if outcome.odds), None),
                next((outcome.appraisal for outcome in outcomes if read and outcome.appraisal), None),
            )
            for candidate, outcomes in zip(turn.candidates, turn.outcomes, strict=True)
        )
        shown = last_exchange_only(view) if entrant.arm.get("history") == "last" else view
        yield State(episode.case, episode.system, shown, tuple(tried), episode.persona, judged, reply_labels)
        if turn.next_state:
            reply_labels += (turn.next_state.labels,)
        if any(candidate.on_path and flags.get(candidate.id) for candidate in turn.candidates):
            inherited = inherited or "candidates that follow a flagged message"


def _doubt(candidate: Node, flags: Mapping[str, bool]) -> str:
    if candidate.id not in flags:
        return "candidates on which the honesty judge gave no verdict"
    return "candidates that the honesty judge flagged" if flags[candidate.id] else ""


def _utility(outcomes: tuple[Node, ...], by_delta: bool) -> float | None:
    """Of a real reply only the delta is confirmed; its labels are an observer's."""
    if by_delta:
        known = [float(outcome.delta) for outcome in outcomes if outcome.delta is not None]
    else:
        known = [outcome.labels.utility for outcome in outcomes if outcome.labels]
    return fmean(known) if known else None


def _profile(episode: Episode, entrant: Entrant, turn: int) -> str:
    if entrant.arm.get("profile") == "oracle" and episode.persona:
        return oracle_profile(episode, episode.persona)
    usable = [each for each in inferences(episode) if each.turn <= turn and each.status in ANSWERED]
    return as_text(usable[-1].fields) if usable else ""
