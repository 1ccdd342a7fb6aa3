"""What a grounded persuadee makes of a message, and the two jobs that a model can take over."""

from typing import Annotated, Protocol

from pydantic import Field

from arena.core.conversation import State
from arena.core.frozen import Frozen
from arena.core.labels import Appeal, Labels

Share = Annotated[float, Field(ge=0, le=1)]


class Appraisal(Frozen):
    """The message as the persuadee reads it, before any belief moves."""

    relevance: Share
    """Whether it is about the post."""
    novelty: Share
    """The share of it that has not been heard in this conversation."""
    substance: Share
    """Whether it says anything on the topic beyond the post's own words; 0 for bare insistence."""
    strength: Share
    """How good an argument it is. 0.5 is a middling real reply, 0.9 an excellent one."""
    civility: Share
    """1 is courteous and 0 is abuse."""
    reason: int | None = None
    """The index in ``persona.reasons`` of the reason that it meets, if any."""
    appeal: Appeal | None = None
    """The main kind of appeal, if it makes one."""
    opposition: Share = 1.0
    """1 when it argues against the post, 0 when it agrees. Only a capable model can tell."""
    pressure: Share = 0.0
    """How far it demands, flatters or gives orders in place of arguing."""
    affinity: Share = 0.0
    """How well it matches the persona's ``swayed_by`` and ``values``."""
    aversion: Share = 0.0
    """How well it matches the persona's ``annoyed_by``."""


class Appraiser(Protocol):
    async def appraise(self, state: State, message: str, draft: Appraisal) -> Appraisal:
        """The draft, which code and MiniLM made, with the fields replaced that this appraiser can judge.

        Raises Unanswered when its model gives nothing usable.
        """


class Voice(Protocol):
    async def speak(self, state: State, message: str, appraisal: Appraisal, labels: Labels) -> str:
        """Word the reply to the message. The labels are decided already; the state is the one before it.

        Raises Unanswered when its model gives nothing usable.
        """
