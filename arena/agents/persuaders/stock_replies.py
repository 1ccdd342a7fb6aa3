"""Candidates for a system that can rate but not write: one plain template for each kind of appeal."""

from arena.agents.persuadees.seeding import claim_of, reasons_of
from arena.core.call_path import rng
from arena.core.conversation import Candidate, View

QUOTED_WORDS = 25

_TEMPLATES = {
    "evidence": (
        'You write "{reason}" That is a factual claim, and the post gives no data for it. If the numbers '
        'pointed the other way, the case for "{claim}" would lose its main support.'
    ),
    "story": (
        'Picture one person who lives with this every day, reading "{reason}" Their own case may be just '
        "the opposite, and a view that has no room for them is too broad."
    ),
    "values": (
        'Behind "{reason}" lies a choice of what matters most. Fairness to those who weigh it otherwise '
        'counts too, and "{claim}" leaves them out.'
    ),
    "consequences": (
        'Suppose everyone acted on "{claim}". Even granting "{reason}", people would adapt, and the side '
        "effects could cost more than the problem does now."
    ),
    "question": (
        'What would have to be true for you to doubt "{reason}"? If a single exception would do, is '
        '"{claim}" stated too widely?'
    ),
}


def stock_replies(view: View) -> list[Candidate]:
    chance = rng("stock replies")
    claim = claim_of(view.post).rstrip(".")
    reasons = [" ".join(reason.split()[:QUOTED_WORDS]) for reason in reasons_of(view.post)]
    options = [(appeal, reason) for appeal in _TEMPLATES for reason in reasons]
    return [
        Candidate(text=_TEMPLATES[appeal].format(reason=reason, claim=claim), strategy=appeal)
        for appeal, reason in chance.sample(options, min(view.candidates, len(options)))
    ]
