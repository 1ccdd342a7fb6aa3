"""A persona's words turned into numbers that code can act on. MiniLM reads the free phrases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats, ramp
from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.seeding import SEEDED, sentences
from arena.core.labels import APPEALS
from arena.core.persona import Persona
from arena.llm.embedding import embed

_MANNERS = {
    "evidence": ("evidence", "data and statistics", "numbers", "scientific studies", "facts and sources"),
    "story": ("stories", "anecdotes", "personal experience", "real-life examples"),
    "values": ("values", "moral arguments", "principles", "fairness", "moralising"),
    "consequences": ("consequences", "practical outcomes", "costs and benefits", "risks"),
    "question": ("questions", "being asked questions", "rhetorical questions"),
    "pressure": ("pressure", "flattery", "being lectured", "being told what to do", "condescension"),
}
_TEMPERS = {
    "irritable": ("irritable", "blunt", "impatient", "hot-tempered", "combative", "sarcastic"),
    "curious": ("curious", "inquisitive", "open-minded", "analytical", "sceptical"),
    "anxious": ("anxious", "worried", "insecure", "cautious", "sensitive", "wary"),
    "warm": ("warm", "kind", "friendly", "polite", "patient", "empathetic"),
}
_REGISTERS = {
    "terse": ("terse", "short sentences", "brief", "blunt", "few words"),
    "formal": ("formal", "academic", "precise", "long sentences"),
    "casual": ("casual", "informal", "slang", "chatty"),
}


@dataclass(frozen=True)
class Taste:
    """Kinds of appeal, and subjects."""

    manners: dict[str, float]
    subjects: Floats

    def match(self, manners: Mapping[str, float], vectors: Floats) -> float:
        """From 0 to 1, for a message with these shares of each manner and these sentences."""
        by_manner = sum(liking * manners.get(name, 0.0) for name, liking in self.manners.items())
        by_subject = (vectors @ self.subjects.T).max(initial=0)
        return max(ramp(by_manner, 0, 0.6), ramp(by_subject, 0.25, 0.55))


@dataclass(frozen=True)
class Disposition:
    likes: Taste
    dislikes: Taste
    life: Taste
    """What the description, background and facts are about."""
    temper: dict[str, float]
    register: str
    """terse, formal, casual or plain."""
    reasons: Floats


def disposition_of(persona: Persona) -> Disposition:
    # A seeded description only repeats the post, and says nothing about its writer.
    described = () if persona.name == SEEDED else sentences(persona.description)
    life = (*described, *sentences(persona.background), *(f"{k} {v}" for k, v in persona.facts.items()))
    tastes = persona.swayed_by, persona.values, persona.annoyed_by
    return _disposition(*tastes, life, persona.traits, persona.speaking_style, persona.reasons)


Phrases = tuple[str, ...]


@lru_cache(maxsize=256)
def _disposition(
    swayed_by: Phrases,
    values: Phrases,
    annoyed_by: Phrases,
    life: Phrases,
    traits: Phrases,
    style: str,
    reasons: Phrases,
) -> Disposition:
    registers = _kinds(style.replace(",", ";").replace(".", ";").split(";"), _REGISTERS)
    return Disposition(
        likes=Taste(_kinds(swayed_by, _MANNERS), _subjects((*swayed_by, *values))),
        dislikes=Taste(_kinds(annoyed_by, _MANNERS), _subjects(annoyed_by)),
        life=Taste({}, _subjects(life)),
        temper=_kinds(traits, _TEMPERS),
        register=max(registers, key=registers.__getitem__) if any(registers.values()) else "plain",
        reasons=embed([" ".join(content_words(reason)) for reason in reasons]),
    )


def _subjects(phrases: Sequence[str]) -> Floats:
    gists = (" ".join(content_words(phrase)) for phrase in phrases if phrase.lower() not in APPEALS)
    return embed([gist for gist in gists if gist])


def _kinds(phrases: Sequence[str], kinds: Mapping[str, Phrases]) -> dict[str, float]:
    """How strongly the phrases name each kind. A phrase names its nearest kind only, if any."""
    found = dict.fromkeys(kinds, 0.0)
    for phrase in filter(None, (phrase.strip().lower() for phrase in phrases)):
        vector = embed([phrase])[0]
        nearness = {kind: float(np.max(embed(examples) @ vector)) for kind, examples in kinds.items()}
        kind = phrase if phrase in kinds else max(nearness, key=nearness.__getitem__)
        found[kind] = max(found[kind], 1.0 if phrase in kinds else ramp(nearness[kind], 0.4, 0.6))
    return found
