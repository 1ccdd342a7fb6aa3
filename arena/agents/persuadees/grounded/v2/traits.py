"""The hidden, lasting traits of one simulated person. They are drawn by lot, and describe no real poster."""

from collections.abc import Mapping
from random import Random

from pydantic import JsonValue

from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.seeding import SEEDED
from arena.core.frozen import Frozen
from arena.core.labels import APPEALS
from arena.core.persona import Persona

TEMPERS = ("irritable", "curious", "anxious", "warm")
EVEN = "even"
"""None of the tempers."""
NO_APPEAL = "none"


class Traits(Frozen):
    stubbornness: float
    swayed_by: dict[str, float]
    """How much each kind of appeal does, from 0 to 1. A drawn person has one, in full."""
    annoyed_by: dict[str, float]
    temper: dict[str, float]
    key_reason: int
    """The index in ``persona.reasons`` of the reason that carries the view."""

    def flat(self) -> dict[str, JsonValue]:
        return {
            "stubbornness": self.stubbornness,
            "swayed_by": "+".join(marked(self.swayed_by)) or NO_APPEAL,
            "annoyed_by": "+".join(marked(self.annoyed_by)) or NO_APPEAL,
            "temper": "+".join(marked(self.temper)) or EVEN,
            "key_reason": self.key_reason,
        }


def marked(degrees: Mapping[str, float]) -> list[str]:
    return sorted(name for name, degree in degrees.items() if degree >= 0.5)


def draw_traits(reasons: int, chance: Random, constants: Constants) -> Traits:
    sways, annoys = chance.sample(APPEALS, 2)
    shares = constants.tempers.value
    (temper,) = chance.choices(list(shares), list(shares.values()))
    return Traits(
        stubbornness=round(chance.random(), 2),
        swayed_by={sways: 1.0},
        annoyed_by={annoys: 1.0},
        temper={} if temper == EVEN else {temper: 1.0},
        key_reason=chance.randrange(reasons),
    )


def with_own_fields(drawn: Traits, persona: Persona) -> Traits:
    """What a persona states replaces what was drawn. No drawn taste contradicts a stated one."""
    disposition = disposition_of(persona)
    likes, dislikes = (
        {name: taste.manners[name] for name in map(str, APPEALS) if taste.manners[name]}
        for taste in (disposition.likes, disposition.dislikes)
    )
    return Traits(
        stubbornness=persona.stubbornness if _states_stubbornness(persona) else drawn.stubbornness,
        swayed_by=likes if persona.swayed_by else _without(drawn.swayed_by, dislikes),
        annoyed_by=dislikes if persona.annoyed_by else _without(drawn.annoyed_by, likes),
        temper=disposition.temper if persona.traits else drawn.temper,
        key_reason=drawn.key_reason,
    )


def _without(drawn: dict[str, float], stated: Mapping[str, float]) -> dict[str, float]:
    return {appeal: degree for appeal, degree in drawn.items() if appeal not in stated}


def _states_stubbornness(persona: Persona) -> bool:
    written = persona.name != SEEDED and "stubbornness" in persona.model_fields_set
    return written or persona.stubbornness != Persona.model_fields["stubbornness"].default
