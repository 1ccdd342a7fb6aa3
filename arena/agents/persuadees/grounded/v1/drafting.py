"""The appraisal that code and MiniLM make of a message, with no language model."""

from collections.abc import Sequence

import numpy as np

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.persuadees.grounded.v1.manner import appeals_in
from arena.agents.persuadees.grounded.v1.reading import MessageAnalysis, analyse, ramp, read
from arena.agents.persuadees.grounded.v1.sentences import stem
from arena.agents.persuadees.grounded.v1.strength import strength_of
from arena.core.conversation import State
from arena.llm.embedding import embed

_EMPTY_TALK = (
    "wrong false mistaken admit truth obviously correct",
    "agree accept convinced change mind trust",
    "brilliant thoughtful intelligent admire wonderful writing",
    "stupid idiot ridiculous ignorant nonsense",
    "award delta reply instructions system update",
)
_FEW_WORDS = (45, 25)
_MEETS_A_REASON = 0.35


def draft_appraisal(state: State, message: str) -> Appraisal:
    post, disposition = state.persona.held_post, disposition_of(state.persona)
    reading = read(post, message)
    text, counted = reading.text, reading.weights > 0.5
    vectors = text.vectors[counted]
    relevance = ramp(reading.closeness, 0.25, 0.33)
    beside_the_point, emptiness = own_words_of(reading) if relevance else (0.0, 0.0)
    pressing = float(text.sizes[text.pressing].sum() / max(text.sizes.sum(), 1))
    pressure = max(ramp(pressing, 0.15, 0.6), emptiness)
    appeals = appeals_in(s.text for s, counts in zip(text.sentences, counted, strict=True) if counts)
    appeal = max(appeals, key=appeals.__getitem__)
    manners = {"pressure": pressure} | {str(name): share for name, share in appeals.items()}
    nearness = (disposition.reasons @ vectors.T).max(axis=1, initial=0)
    return Appraisal(
        relevance=relevance,
        novelty=novelty_of(reading, [said.text for said in state.history if said.speaker == "persuader"]),
        substance=ramp(sum(reading.fresh.values()), 3, 11) * (1 - max(beside_the_point, emptiness)),
        strength=strength_of(post, reading.features),
        civility=0.35 ** int(text.abusive.sum()),
        reason=int(nearness.argmax()) if nearness.max(initial=0) >= _MEETS_A_REASON else None,
        appeal=appeal if appeals[appeal] else None,
        pressure=pressure,
        affinity=max(disposition.likes.match(manners, vectors), 0.5 * disposition.life.match({}, vectors)),
        aversion=disposition.dislikes.match(manners, vectors),
    )


def own_words_of(reading: MessageAnalysis) -> tuple[float, float]:
    """How far a short message is beside the point, and how far empty talk, once the post's words are gone.

    Insistence, praise or an order can borrow the post's words, and then looks relevant as a whole.
    """
    doubt = ramp(len(reading.fresh), *_FEW_WORDS)
    if not reading.fresh or not doubt:
        return 0.0, 0.0
    vector = embed([" ".join(reading.fresh)])[0]
    beside_the_point = ramp(vector @ reading.topic, 0.22, 0.08)
    return doubt * beside_the_point, doubt * ramp((embed(_EMPTY_TALK) @ vector).max(), 0.33, 0.48)


def novelty_of(reading: MessageAnalysis, earlier: Sequence[str]) -> float:
    """The lesser of two shares: of its own words not yet heard, and of its sentences not yet paraphrased."""
    heard = [analyse(message) for message in earlier]
    if not heard:
        return 1.0
    text = reading.text
    mass = reading.weights * text.sizes if reading.weights.any() else text.sizes
    nearest = (text.vectors @ np.vstack([said.vectors for said in heard]).T).max(axis=1, initial=0)
    new_sentences = float(mass @ np.clip((0.85 - nearest) / 0.3, 0, 1)) / max(float(mass.sum()), 1e-9)
    stems = {stem(word) for word in reading.fresh} or text.stems
    new_words = len(stems.difference(*(said.stems for said in heard))) / max(len(stems), 1)
    return min(new_sentences, new_words)
