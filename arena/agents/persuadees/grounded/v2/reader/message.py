"""Reads one message against one post."""

from collections.abc import Sequence
from functools import lru_cache

from arena.agents.persuadees.grounded.v1.drafting import draft_appraisal
from arena.agents.persuadees.grounded.v1.manner import appeals_in
from arena.agents.persuadees.grounded.v1.reading import read
from arena.agents.persuadees.grounded.v1.strength import shipped_coefficients
from arena.agents.persuadees.grounded.v2.reader.reading import MessageReading
from arena.core.call_path import digest
from arena.core.conversation import State, Utterance
from arena.core.persona import Persona
from arena.core.threads import Post

RULES_VERSION = 0


def read_message(post: Post, message: str, earlier: Sequence[str] = ()) -> MessageReading:
    """``earlier`` holds the persuader's earlier messages."""
    return _read(post, message, tuple(earlier))


def reader_identity() -> str:
    """Changes with anything that changes a reading."""
    return digest(RULES_VERSION, shipped_coefficients().model_dump())


@lru_cache(maxsize=4096)
def _read(post: Post, message: str, earlier: tuple[str, ...]) -> MessageReading:
    history = tuple(Utterance(speaker="persuader", text=text) for text in earlier)
    persona = Persona(name="reader", description="A reader.", post=post)
    draft = draft_appraisal(State(persona=persona, stance=0, history=history), message)
    analysis = read(post, message)
    bearing = analysis.text.vectors @ analysis.topic
    order = [index for index in (-bearing).argsort(kind="stable") if analysis.weights[index] > 0.5]
    points = tuple(analysis.text.sentences[index].text for index in order)
    shares = draft.model_dump(include=set(MessageReading.model_fields))
    return MessageReading(**shares, sense=1.0, appeals=appeals_in(points), points=points)
