"""The answers to the three questions, corrected within each question by Holm's method."""

from collections.abc import Iterator, Mapping
from typing import Literal

from arena import scoring
from arena.analysis.blind import BLIND
from arena.analysis.evidence import Evidence, Untested, evidence_for
from arena.analysis.scoreboard import Scoreboard
from arena.core.summary import Measurement, SystemVerdict
from arena.core.traits import QUESTIONS, Question
from arena.scoring.intervals import t_above, t_critical

ALPHA = 0.05
MARGIN = 0.01
"""The least lead that counts. A fitted reference is never perfect, so just above 0 proves nothing."""
LEARNT_BY = 60
"""With fewer posts the blind reference is less sure, and the margin over it grows in proportion."""
FEWEST_POSTS = {"reads": 25, "picks": 25, "moves": 5}
"""With fewer, the blind reference has not yet learnt what a message alone can tell."""
_ABILITY = {"reads": "reading", "picks": "picking", "moves": "moving"}
_LEAST_ERROR = 0.1
"""Over the posts: a few that all agree are no certainty."""


def verdicts(board: Scoreboard) -> tuple[list[SystemVerdict], list[Measurement]]:
    """With each lead over the hardest rival, which is what the report draws."""
    systems = dict.fromkeys((*board.entrants, *(name for name in board.scores if name != BLIND)))
    found: list[SystemVerdict] = []
    leads: list[Measurement] = []
    for question in QUESTIONS if board.traits.asks else ():
        evidence = {system: evidence_for(board, system, question) for system in systems}
        found += judge(question, evidence)
        tested = (each for each in evidence.values() if isinstance(each, Evidence))
        leads += (each.leads[each.hardest].model_copy(update={"metric": each.metric}) for each in tested)
    order = {system: place for place, system in enumerate(systems)}
    return sorted(found, key=lambda verdict: order[verdict.system]), leads


def judge(question: Question, evidence: Mapping[str, Evidence | Untested]) -> Iterator[SystemVerdict]:
    evidence = {system: _testable(question, each) for system, each in evidence.items()}
    tests = {
        system: _test(each, _margin(question, each))
        for system, each in evidence.items()
        if isinstance(each, Evidence)
    }
    adjusted = dict(zip(tests, scoring.holm([p for _, p in tests.values()]).tolist(), strict=True))
    for system, each in evidence.items():
        if isinstance(each, Untested):
            answer, reason = str(each.answer), f"{each.reason[:1].upper()}{each.reason[1:]}."
        else:
            (leaning, raw), p = tests[system], adjusted[system]
            answer = leaning if p < ALPHA else "can't tell"
            reason = _reason(each, _margin(question, each), answer, len(tests) if raw < ALPHA <= p else 0)
        yield SystemVerdict.model_validate(
            {"system": system, "question": question, "answer": answer, "reason": reason}
        )


def _testable(question: Question, evidence: Evidence | Untested) -> Evidence | Untested:
    if isinstance(evidence, Untested):
        return evidence
    fewest = min(evidence.leads.values(), key=lambda lead: (lead.low is not None, lead.n))
    if fewest.n < FEWEST_POSTS[question]:
        needs = f"a verdict on {_ABILITY[question]} needs {FEWEST_POSTS[question]} posts"
        return Untested("can't tell", f"{needs}, and this has {fewest.n}")
    if fewest.low is None:
        return Untested("can't tell", fewest.reason or "")
    # Where no one could earn a yes, only a system that does clearly worse than a rival has failed.
    margin, highest = _margin(question, evidence), evidence.leads[evidence.hardest].high
    if evidence.ceiling is not None and evidence.ceiling <= margin and (highest or 0) > -margin:
        return Untested(
            "can't tell",
            f"among these candidates even knowing the person fully would add only {evidence.ceiling:z.3f} "
            f"to the blind choice, and a yes takes {margin}",
        )
    return evidence


def _margin(question: Question, evidence: Evidence) -> float:
    posts = min(lead.n for lead in evidence.leads.values())
    return MARGIN if question == "moves" else round(MARGIN * max(1, LEARNT_BY / posts), 3)


def _test(evidence: Evidence, margin: float) -> tuple[Literal["yes", "no"], float]:
    """A two-sided p: for a yes, against the rival that is hardest to rule out."""
    yes = max(_above(lead, margin) for lead in evidence.leads.values())
    no = 1 - _above(evidence.leads[evidence.hardest], margin)
    return ("yes" if yes < no else "no"), min(1.0, 2 * min(yes, no))


def _above(lead: Measurement, margin: float) -> float:
    """The one-sided p of a lead this far above the margin, from its interval."""
    assert lead.value is not None and lead.low is not None and lead.high is not None
    side = lead.value - lead.low if lead.value > margin else lead.high - lead.value
    error = max(side / t_critical(lead.n - 1), _LEAST_ERROR / lead.n)
    return t_above((lead.value - margin) / error, lead.n - 1)


def _reason(evidence: Evidence, margin: float, answer: str, corrected_for: int) -> str:
    lead = evidence.leads[rival := evidence.hardest]
    said = f"Its {evidence.metric} is {lead.value:z.3f} [{lead.low:z.3f}, {lead.high:z.3f}] against {rival}"
    if corrected_for:
        why = f"not clear of {margin} once corrected for {corrected_for} systems"
    else:
        why = {"yes": f"clearly above {margin}", "no": f"clearly below {margin}"}.get(
            answer, f"not clear of {margin}"
        )
    return f"{said}, on {lead.n} posts: {why}.{evidence.aside}"
