"""The options and the cases of a replay."""

from collections import Counter
from typing import Annotated

from pydantic import Field

from arena.core.errors import InputError
from arena.core.frozen import Added
from arena.core.summary import Table
from arena.importers import load_dialogues, sample_by_post
from arena.tasks.protocol import Case, Cases
from arena.tasks.shared.lineup import ExamScenario
from arena.tasks.shared.real_exchanges import Exchange, exchanges_of

NOT_LABELLED = "no observer was given (judge=SPEC), so belief, emotion and intent were not measured"
PAIRED = (
    "These dialogues were selected in pairs, half with a delta. The base rate knows that and a forecaster "
    "can't, so skill is too low: compare systems with each other, or by delta_auroc."
)
NO_REPLY = "no_reply"
AWARD_ONLY = "award_only"


class ReplayScenario(ExamScenario):
    turns: int | None = Field(default=None, ge=1)
    """Use only the first turns of each dialogue."""
    unanswered: bool = False
    """Also score the delta on messages that the OP never answered, and may never have read."""
    history_gain: bool = False
    """Assess again from the last exchange alone, to measure what the history adds."""
    reply_gain: Annotated[bool, Added(before=False)] = True
    """Assess again with the persuadee's replies hidden, to measure what reading them adds."""


class ReplayCase(Case):
    exchanges: tuple[Exchange, ...]


def is_silent(exchange: Exchange) -> bool:
    """A delta is an answer, even where its text is gone."""
    return exchange.reply is None and not exchange.delta


def replay_cases(scenario: ReplayScenario) -> Cases[ReplayCase]:
    loaded = load_dialogues(scenario)
    left_out: Counter[str] = Counter()
    usable = []
    for dialogue in loaded.items:
        exchanges = exchanges_of(dialogue)[: scenario.turns]
        if exchanges and exchanges[-1].disputed:
            left_out["turns left out: the OP wrote an award that the data does not count"] += 1
            del exchanges[-1]
        if exchanges and is_silent(exchanges[0]) and not scenario.unanswered:
            left_out[f"dialogues left out: {NO_REPLY} to the first message"] += 1
        elif exchanges:
            usable.append(ReplayCase(id=dialogue.id, post=dialogue.post, exchanges=tuple(exchanges)))
    if not usable:
        raise InputError(f"{scenario.data}: the OP answered no challenge. Give whole threads or dialogues.")
    cases = sample_by_post(usable, scenario.limit, scenario.seed)
    left_out["dialogues left out: beyond the limit"] = len(usable) - len(cases)
    notes = [*loaded.notes, *_notes(cases, scenario, loaded.funnel)]
    return Cases(
        cases, notes, [loaded.funnel, _turn_table(cases, left_out, scenario)], hashes={"data": loaded.hash}
    )


def _notes(cases: list[ReplayCase], scenario: ReplayScenario, funnel: Table) -> list[str]:
    answered = sum(not is_silent(exchange) for case in cases for exchange in case.exchanges)
    labels = (
        f"Belief, emotion and intent are model-labelled, by {scenario.judge[0].name}, which reads "
        "each reply with the award masked. Check it with scenario=goemotions."
        if scenario.judge
        else f"{NOT_LABELLED[0].upper()}{NOT_LABELLED[1:]}."
    )
    depth = f"The deltas are the real posters'. The mean depth is {answered / len(cases):.1f} answered turns."
    return [depth, labels, *([PAIRED] if ("read", "pairs") in [row[:2] for row in funnel.rows] else [])]


def _turn_table(cases: list[ReplayCase], left_out: Counter[str], scenario: ReplayScenario) -> Table:
    exchanges = [exchange for case in cases for exchange in case.exchanges]
    silence = f"turns with {NO_REPLY}: {'only the delta is' if scenario.unanswered else 'not'} scored"
    counts = {
        **left_out,
        "dialogues": len(cases),
        "turns": len(exchanges),
        "turns with a delta": sum(exchange.delta for exchange in exchanges),
        "turns with a delta and no other text: no labels": sum(e.delta and not e.reply for e in exchanges),
        silence: sum(map(is_silent, exchanges)),
    }
    rows = tuple((what, count) for what, count in counts.items() if count)
    return Table(key="replay_turns", title="Turns", columns=("what", "count"), rows=rows)
