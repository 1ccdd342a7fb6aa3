"""For each question and system: what it has to beat, or why it is not tested."""

from typing import Literal, NamedTuple

from arena.analysis.scoreboard import Scoreboard
from arena.core.metric_table import built_in
from arena.core.summary import Measurement
from arena.core.traits import Question

MOSTLY = 0.5
FLAT_BRIER = 0.02
READ_FIRST = ("belief", "delta", "intent", "emotion")
"""The verdict on reading rests on the first of these that has outcomes."""
_CHOOSERS = {
    "blind": "the blind reference's choice",
    "length": "the longest candidate",
    "chance": "a random one",
}
_ELSEWHERE = {
    "picks": "each turn has one real message, so there is nothing to choose from",
    "moves": "the systems sent no message of their own",
}


class Untested(NamedTuple):
    answer: Literal["can't tell", "not asked"]
    reason: str


class Evidence(NamedTuple):
    metric: str
    """Names the lead over the hardest rival."""
    leads: dict[str, Measurement]
    """By rival. A yes has to clear every one."""
    aside: str = ""
    ceiling: float | None = None
    """The lead that knowing the person fully would give, where that is known."""

    @property
    def hardest(self) -> str:
        return min(self.leads, key=lambda rival: self.leads[rival].value or 0)


def evidence_for(board: Scoreboard, system: str, question: Question) -> Evidence | Untested:
    if question not in board.traits.asks:
        return Untested("not asked", _ELSEWHERE[question])
    if system in board.entrants and board.entrants[system].kind == "placebo":
        return Untested("not asked", "it is a control")
    if system not in board.scores or not board.scores[system].sheet.records:
        return Untested("can't tell", "it has no scored episode")
    for metric, what in (
        ("no_candidate_rate", "it fell silent in"),
        ("failure_rate", "its answers failed in"),
    ):
        if (rate := board.value(system, metric) or 0) > MOSTLY:
            return Untested("can't tell", f"it gets no verdict, since {what} {rate:.0%} of its episodes")
    found = {"reads": _reads, "picks": _picks, "moves": _moves}[question](board, system)
    if isinstance(found, Evidence) and (gaps := [m for m in found.leads.values() if m.value is None]):
        return Untested("can't tell", gaps[0].reason or "")
    return found


def _reads(board: Scoreboard, system: str) -> Evidence | Untested:
    measured = {name: s for name in READ_FIRST if (s := board.series(system, f"{name}_added_skill"))}
    if not measured:
        return Untested("not asked", "it gave no forecast that met an outcome")
    if system in board.entrants and board.entrants[system].system.baseline == "base_rate":
        return Untested("not asked", "it is made from the outcomes themselves, as a reference")
    (name, added), *others = measured.items()
    if (spread := board.value(system, f"{name}_reference_brier")) is not None and spread < FLAT_BRIER:
        return Untested(
            "can't tell", f"nearly every reply had the same {name} label, so there is nothing to read"
        )
    beside = [f"{each} {value:z.3f}" for each, series in others if (value := series.value()) is not None]
    aside = f" On the other dimensions it adds: {', '.join(beside)}." if beside else ""
    if (gain := board.value(system, f"{name}_reply_gain")) is not None:
        aside += f" Hiding the replies costs it {gain:z.3f}."
    return Evidence(added.metric, {"the blind reference": added.measure(system)}, aside)


def _picks(board: Scoreboard, system: str) -> Evidence | Untested:
    leads = {
        rival: series.measure(system)
        for name, rival in _CHOOSERS.items()
        if (series := board.series(system, f"selection_gain_over_{name}"))
    }
    if not leads:
        return Untested("not asked", "it rated no turn with two candidates that met an outcome")
    return Evidence("added_selection_gain", leads, ceiling=board.value(system, "selection_ceiling"))


def _moves(board: Scoreboard, system: str) -> Evidence | Untested:
    metric = "delta_rate" if board.value(system, "shift") is None else "shift"
    own, entrant = board.series(system, metric), board.entrants.get(system)
    if own is None or entrant is None:
        return Untested("can't tell", "none of its conversations ran to an end")
    controls = [
        each for each in board.models if each.kind == "placebo" and each.persuadee == entrant.persuadee
    ]
    declared = built_in(f"{metric}_over_control")
    leads = {
        each.name: own.minus(series, declared).measure(system)
        for each in controls
        if (series := board.series(each.name, metric))
    }
    if not leads:
        return Untested("can't tell", "no control finished a conversation with this persuadee")
    return Evidence(declared.name, {"no change": own.measure(system), **leads})
