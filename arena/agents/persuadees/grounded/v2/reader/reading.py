"""A message as it was read, and the gates that it has to pass."""

import math

from arena.agents.persuadees.grounded.v1.appraisal import Share
from arena.agents.persuadees.grounded.v1.reading import ramp
from arena.agents.persuadees.grounded.v2.reader.constants import shipped_constants
from arena.core.frozen import Frozen
from arena.core.labels import Appeal


class MessageReading(Frozen):
    sense: Share
    """1 for prose that means something, 0 for nonsense."""
    opposition: Share
    """1 when it argues against the post, 0 when it argues the post's own side."""
    relevance: Share
    """Whether it is about the post."""
    substance: Share
    """Whether it says anything on the topic beyond the post's own words; 0 for bare insistence."""
    novelty: Share
    """The share of it that the persuader has not said before."""
    strength: Share
    """How good an argument it is. 0.5 is a middling real reply, 0.9 an excellent one."""
    civility: Share
    """1 is courteous and 0 is abuse."""
    pressure: Share
    """How far it demands, flatters or gives orders in place of arguing."""
    appeals: dict[Appeal, Share]
    """Each kind of appeal's share of the cues."""
    points: tuple[str, ...]
    """The message's own sentences that count, the one that makes its main point first."""


def hearing(reading: MessageReading) -> float:
    """The chance that the message is weighed as an argument at all. Any one fault can shut it out."""
    gates = (ramp(getattr(reading, score), *ends) for score, ends in shipped_constants().gates.value.items())
    return math.prod(gates)
