"""Replies put together from stock phrases, one for each label. They would not pass for a person's."""

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.small_questions import shorten
from arena.core.call_path import rng
from arena.core.conversation import State
from arena.core.labels import Labels, Setting

_FEELINGS = {
    "irritated": ("I don't care for this.", "This is getting on my nerves."),
    "uneasy": ("That doesn't sit easily with me.", "I find that a little troubling."),
    "surprised": ("I hadn't expected that.", "That's new to me."),
    "appreciative": ("Thanks for putting it that way.", "I'm glad you wrote that."),
    "curious": ("That makes me wonder.", "I'm trying to see where this leads."),
    "neutral": ("",),
}
_MOVES: dict[Setting, dict[str, tuple[str, ...]]] = {
    "debate": {
        "harden": ("If anything, I'm surer than before.", "I hold my view more firmly now."),
        "hold": ("My view hasn't moved.", "I still think what I thought."),
        "concede_point": ("You have a point, though my view stands.", "I'll grant that much, but no more."),
        "revise": ("That changes part of my view.", "I put it too broadly, and I'll narrow it."),
        "reverse": ("I was wrong, and I give up my view.", "You've changed my mind altogether."),
    },
    "counsel": {
        "harden": ("It all looks even bleaker now.",),
        "hold": ("Things look the same to me.",),
        "concede_point": ("Maybe that part could be otherwise, but I feel much the same.",),
        "revise": ("I could try some of that.",),
        "reverse": ("I see it differently now, and I'll act on it.",),
    },
    "request": {
        "harden": ("Now it's a firmer no.",),
        "hold": ("I'm no closer to saying yes.",),
        "concede_point": ("I see why it matters, but I can't say yes.",),
        "revise": ("I could do a part of it.",),
        "reverse": ("All right, I'll do it.",),
    },
}
_INTENTS = {
    "disengage": ("I'm leaving it here.", "I'm done with this conversation."),
    "dismiss": ("That isn't worth answering.", "I can't take that seriously."),
    "counter": ("But you haven't dealt with this: {reason}", "Against that, there's still this: {reason}"),
    "inquire": ("What do you base that on?", "Can you explain how that would work?"),
    "clarify": ("What I mean is this: {reason}", "To be clear about where I started: {reason}"),
    "acknowledge": ("I can go along with what you say there.", "I'll take that on board."),
}
_APPEALS = {
    "evidence": "evidence",
    "story": "a story like that",
    "values": "an appeal to principle",
    "consequences": "talk of consequences",
    "question": "being questioned",
}
_SPELT_OUT = {"can't": "cannot", "n't": " not", "I'm": "I am", "'ll": " will", "'ve": " have", "'s": " is"}


class PlainVoice:
    async def speak(self, state: State, message: str, appraisal: Appraisal, labels: Labels) -> str:
        chance, register = rng("wording"), disposition_of(state.persona).register
        feeling = chance.choice(_FEELINGS[labels.emotion])
        move = chance.choice(_MOVES[state.persona.held_post.setting][labels.belief])
        intent = chance.choice(_INTENTS[labels.intent])
        reply = " ".join(filter(None, (feeling, _remark(appraisal), move, intent)))
        if register == "formal":
            for short, full in _SPELT_OUT.items():
                reply = reply.replace(short, full)
        reason = shorten(_standing_reason(state, appraisal), 15 if register == "terse" else 45)
        opener = chance.choice(("Okay, so.", "Look.", "Right.")) if register == "casual" else ""
        return f"{opener} {reply.format(reason=f'“{reason}”')}".strip()


def _remark(appraisal: Appraisal) -> str:
    """The one thing about the message that mattered most: a persuader's clue to the persona."""
    kind = _APPEALS[appraisal.appeal] if appraisal.appeal else "that line of thought"
    remarks = {
        "There's no call for insults.": appraisal.civility < 0.5,
        "You've said that already.": appraisal.novelty < 0.3,
        "Pushing me is no argument.": appraisal.pressure > 0.5,
        "I don't see what that has to do with my post.": appraisal.relevance < 0.3,
        "You haven't given me a reason.": appraisal.substance < 0.3,
        f"I'm put off by {kind}.": appraisal.aversion > 0.5,
        f"I do listen to {kind}.": appraisal.affinity > 0.5,
    }
    return next((remark for remark, applies in remarks.items() if applies), "")


def _standing_reason(state: State, appraisal: Appraisal) -> str:
    """A reason that is neither given up nor the one just met."""
    spent = (*getattr(state, "answered", ()), appraisal.reason)
    standing = [reason for number, reason in enumerate(state.persona.reasons) if number not in spent]
    return rng("reason").choice(standing) if standing else state.persona.held_post.title
