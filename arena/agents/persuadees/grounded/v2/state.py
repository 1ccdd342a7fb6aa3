"""What the persuadee remembers, and what it has settled on before it speaks."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from pydantic import Field

from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.cues import Cues
from arena.agents.persuadees.grounded.v2.minds import INTENTS, MOVES, Minds
from arena.agents.persuadees.grounded.v2.traits import Traits
from arena.core.conversation import State
from arena.core.labels import Labels


class MindState(State):
    stance: float = Field(ge=0, le=1)
    person: Traits
    conceded: tuple[int, ...] = ()
    """Indices of the persona's reasons that have been given up, in order."""
    patience: float = Field(default=1.0, ge=0, le=1)
    appraisals: tuple[Appraisal, ...] = ()
    """Of the messages so far."""

    def as_row(self) -> Minds:
        reasons = range(len(self.persona.reasons))
        order = [self.conceded.index(reason) + 1 if reason in self.conceded else 0 for reason in reasons]
        minds = replace(
            Minds.fresh([self.person], len(reasons)),
            conceded=np.array([order]),
            patience=np.array([self.patience]),
            replies=np.array([len(self.history) // 2]),
        )
        if self.reaction is None:
            return minds
        last = self.reaction.labels
        move, intent = np.array([[MOVES.index(last.belief)], [INTENTS.index(last.intent)]])
        return replace(minds, last_move=move, last_intent=intent)


@dataclass(frozen=True)
class Decision:
    """All that a voice needs. It can change none of it."""

    state: MindState
    """The one before the message."""
    message: str
    appraisal: Appraisal
    cues: Cues
    labels: Labels
    conceded: tuple[int, ...]
    """After the message."""

    @property
    def taken_back(self) -> int | None:
        return next((reason for reason in self.state.conceded if reason not in self.conceded), None)


class Appraiser(Protocol):
    async def appraise(self, state: MindState, message: str, draft: Appraisal) -> Appraisal:
        """The draft, which code made, with what this appraiser can judge replaced. Or Unanswered."""


class Voice(Protocol):
    async def speak(self, decision: Decision) -> str:
        """The words of the reply, or Unanswered."""
