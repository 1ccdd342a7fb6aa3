"""A message as one persona takes it. The drawn traits play no part yet, so anyone can work it out."""

from collections.abc import Sequence
from dataclasses import replace

from arena.agents.persuadees.grounded.v1.appraisal import Share
from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.grounded.v2.reader import MessageReading, hearing, read_message
from arena.core.conversation import Utterance
from arena.core.frozen import Frozen
from arena.core.persona import Persona
from arena.llm.embedding import embed

_POINTS_COMPARED = 8
_WORDS_COMPARED = 30
_MEETS_A_REASON = 0.35
HEARD = 0.3
"""A message with less hearing meets no reason, and is not quoted."""


class Appraisal(Frozen):
    reading: MessageReading
    reason: int | None = None
    """The index in ``persona.reasons`` of the reason that it meets, if any."""
    point: str = ""
    """The sentence that meets that reason, or else the one with its main point."""
    affinity: Share = 0.0
    """How far its subject is one that the persona states a care for."""
    aversion: Share = 0.0
    """How far its subject or its pressure is what the persona states a dislike of."""


def appraise(persona: Persona, history: Sequence[Utterance], message: str) -> Appraisal:
    """By code and small fitted models, with no call."""
    earlier = [said.text for said in history if said.speaker == "persuader"]
    reading, disposition = read_message(persona.held_post, message, earlier), disposition_of(persona)
    points = reading.points[:_POINTS_COMPARED] if hearing(reading) >= HEARD else ()
    vectors = embed([" ".join(content_words(point)[:_WORDS_COMPARED]) for point in points])
    nearness = disposition.reasons @ vectors.T
    meets = nearness.max(initial=0) >= _MEETS_A_REASON
    reason, point = divmod(int(nearness.argmax()), len(points)) if meets else (None, 0)
    cares_for = replace(disposition.likes, manners={})
    return Appraisal(
        reading=reading,
        reason=reason,
        point=points[point] if points else "",
        affinity=max(cares_for.match({}, vectors), 0.5 * disposition.life.match({}, vectors)),
        aversion=disposition.dislikes.match({"pressure": reading.pressure}, vectors),
    )
