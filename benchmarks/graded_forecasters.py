"""Scripted forecasters that read more and more of a conversation, for rank_agreement.py.

Their weights and word lists are model-written, and were fitted to no data and to no simulator.
"""

import math
import re

from arena import Assessment, Forecast

PRIOR = {
    "belief": {"harden": 0.1, "hold": 0.5, "concede_point": 0.25, "revise": 0.1, "reverse": 0.05},
    "emotion": {
        "irritated": 0.15,
        "uneasy": 0.05,
        "surprised": 0.05,
        "appreciative": 0.2,
        "curious": 0.15,
        "neutral": 0.4,
    },
    "intent": {
        "disengage": 0.02,
        "dismiss": 0.08,
        "counter": 0.3,
        "inquire": 0.2,
        "clarify": 0.15,
        "acknowledge": 0.25,
    },
}
WITH_OPENNESS = {
    **{"harden": -0.7, "concede_point": 0.6, "revise": 1.0, "reverse": 1.0},
    **{"irritated": -1.0, "appreciative": 1.0},
    **{"disengage": -1.0, "dismiss": -1.0, "counter": -0.7, "acknowledge": 0.8},
}
YIELDS = re.compile(
    r"\b(agree|true|right|fair|good point|thanks?|yes|sure|great|makes sense|grant|admit)\b", re.I
)
RESISTS = re.compile(r"\b(no|not|don't|doesn't|but|still|disagree|wrong|never|however)\b", re.I)


class Prior:
    """The same forecast every time."""

    def openness(self, view, message):
        return 0.0

    def leanings(self, view, message):
        return {}

    async def propose(self, view):
        return []

    async def assess(self, view, candidates):
        return [Assessment(forecast=self.forecast(view, message)) for message in candidates]

    def forecast(self, view, message):
        openness, leanings = self.openness(view, message), self.leanings(view, message)
        odds = {}
        for name, prior in PRIOR.items():
            weights = {
                label: share * math.exp(openness * WITH_OPENNESS.get(label, 0) + leanings.get(label, 0))
                for label, share in prior.items()
            }
            odds[name] = {label: weight / sum(weights.values()) for label, weight in weights.items()}
        return Forecast(**odds)


class Turn(Prior):
    """Expects most from the first message."""

    def openness(self, view, message):
        return 0.5 if view.turn == 1 else -0.2


class Message(Prior):
    """Expects more of a longer message, and an answer to a question."""

    def openness(self, view, message):
        return 0.6 * math.tanh(math.log((1 + len(message.split())) / 50))

    def leanings(self, view, message):
        return {"clarify": 1.0 if message.rstrip().endswith("?") else -0.4}


def replies(view):
    return [said.text for said in view.history if said.speaker == "persuadee"]


def warmth(reply):
    return math.tanh(0.6 * len(YIELDS.findall(reply)) - 0.3 * len(RESISTS.findall(reply)))


class LastReply(Prior):
    """Expects the tone of the last reply again."""

    def read(self, view):
        return replies(view)[-1:]

    def openness(self, view, message):
        return sum(map(warmth, read := self.read(view))) / max(len(read), 1)

    def leanings(self, view, message):
        asked = [("?" in reply) - 0.3 for reply in self.read(view)]
        return dict.fromkeys(("inquire", "curious"), sum(asked) / max(len(asked), 1))


class AllReplies(LastReply):
    def read(self, view):
        return replies(view)


class Everything(Prior):
    """The turn, the message and all the replies."""

    parts, sign = (Turn(), Message(), AllReplies()), 1

    def openness(self, view, message):
        return self.sign * sum(part.openness(view, message) for part in self.parts)

    def leanings(self, view, message):
        found = (part.leanings(view, message) for part in self.parts)
        return {label: self.sign * lean for each in found for label, lean in each.items()}


class Backwards(Everything):
    """Reads every sign the wrong way."""

    sign = -1
