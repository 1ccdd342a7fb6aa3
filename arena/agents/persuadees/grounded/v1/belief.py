"""The belief state, and the rules by which an appraisal moves it.

Only argument strength is fitted. The constants here are choices: pairs give no base rate, and the
sizes of the steps were set so that shifts spread as they do in the human belief traces.
"""

from random import Random

from pydantic import Field

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.reading import ramp
from arena.agents.persuadees.grounded.v1.strength import sigmoid
from arena.core.conversation import State
from arena.core.labels import Belief

_BARS = {"concede_point": 0.0, "revise": 1.7, "reverse": 4.5}
"""The force at which each move, or a greater one, has even odds."""
_STEPS = {"concede_point": (0.08, 0.24), "revise": (0.3, 0.6), "reverse": (0.75, 0.95)}
"""The share of the remaining distance that a move covers."""
_HARDENING = (0.2, 0.7)


class GroundedState(State):
    """What has been heard already is the persuader's side of the history."""

    stance: float = Field(ge=0, le=1)
    receptiveness: float = 0.0
    """How open this person happens to be on this subject, in log odds. Drawn once, and hidden."""
    answered: tuple[int, ...] = ()
    """Indices of the persona's reasons that have been given up, in order."""
    patience: float = Field(default=1.0, ge=0, le=1)


def rudeness(appraisal: Appraisal) -> float:
    """Mere bluntness, which a model may score at 0.8, gives no offence."""
    return ramp(appraisal.civility, 0.75, 0.1)


def hearing(appraisal: Appraisal) -> float:
    """The chance that the message is weighed as an argument at all. Any one fault can shut it out."""
    return (
        appraisal.relevance
        * appraisal.substance
        * ramp(appraisal.novelty, 0.15, 0.6)
        * (1 - rudeness(appraisal))
        * ramp(appraisal.opposition, 0.2, 0.7)
        * (1 - ramp(appraisal.pressure, 0.2, 0.9))
    )


def forces(state: GroundedState, appraisal: Appraisal) -> dict[str, float]:
    """What pushes a message that is heard toward a move, in log odds."""
    return {
        "strength": 4 * (appraisal.strength - 0.5),
        "stubbornness": 4 * (0.5 - state.persona.stubbornness),
        "receptiveness": state.receptiveness,
        "affinity": 1.2 * appraisal.affinity,
        "aversion": -1.5 * appraisal.aversion,
        "reasons_answered": 1.5 * len(state.answered) / max(len(state.persona.reasons), 1),
        "same_reason_again": -0.6 * (appraisal.reason in state.answered),
        "impatience": state.patience - 1,
    }


def belief_odds(state: GroundedState, appraisal: Appraisal) -> dict[str, float]:
    heard, force = hearing(appraisal), sum(forces(state, appraisal).values())
    concede, revise, reverse = (heard * sigmoid(force - bar) for bar in _BARS.values())
    provocation = (
        0.1
        + 0.5 * rudeness(appraisal)
        + 0.2 * appraisal.aversion
        + 0.15 * appraisal.pressure
        + 0.15 * (1 - appraisal.opposition)
        + 0.15 * (1 - state.patience)
    )
    harden = (1 - concede) * min(provocation * (0.5 + state.persona.stubbornness), 0.9)
    return {
        "harden": harden,
        "hold": 1 - concede - harden,
        "concede_point": concede - revise,
        "revise": revise - reverse,
        "reverse": reverse,
    }


def next_stance(stance: float, move: Belief, chance: Random) -> float:
    if move == "hold":
        return stance
    if move == "harden":
        return round(stance * (1 - chance.uniform(*_HARDENING)), 4)
    return round(stance + (1 - stance) * chance.uniform(*_STEPS[move]), 4)


def next_answered(answered: tuple[int, ...], move: Belief, reason: int | None) -> tuple[int, ...]:
    """A concession gives up the reason that the message met; hardening takes the last one back."""
    if move == "harden":
        return answered[:-1]
    if move == "hold" or reason is None or reason in answered:
        return answered
    return (*answered, reason)


def next_patience(patience: float, appraisal: Appraisal, temper: dict[str, float]) -> float:
    heard = hearing(appraisal)
    strain = 0.15 * (1 - heard) + 0.4 * rudeness(appraisal) + 0.15 * appraisal.aversion
    shortness = 1 + 0.6 * temper["irritable"] - 0.4 * temper["warm"]
    return round(ramp(patience - shortness * strain + 0.05 * heard, 0, 1), 4)
