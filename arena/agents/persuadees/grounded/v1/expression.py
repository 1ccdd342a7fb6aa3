"""Emotion and intent: each follows from the move, the message and the persona's temper together.

The weights are choices, in log odds. None is fitted to people.
"""

import math
from collections.abc import Mapping

from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.belief import hearing, rudeness
from arena.agents.persuadees.grounded.v1.reading import ramp
from arena.core.labels import DELTA_MOVES, Belief, Emotion, Setting

_AGREEMENT = {"harden": -1.0, "hold": 0.0, "concede_point": 1.0, "revise": 2.0, "reverse": 2.5}


def emotion_odds(
    move: Belief, appraisal: Appraisal, temper: Mapping[str, float], patience: float, setting: Setting
) -> dict[str, float]:
    agreement, heard, abuse = _AGREEMENT[move], hearing(appraisal), rudeness(appraisal)
    evidence, story, values, consequences, question = (
        appraisal.appeal == appeal for appeal in ("evidence", "story", "values", "consequences", "question")
    )
    offence = 4.5 * abuse + 2.5 * appraisal.aversion + 1.5 * appraisal.pressure + 2 * (1 - patience)
    worry = 1.2 * consequences + 0.8 * values + 1.5 * abuse + 1.2 * (setting == "counsel")
    puzzle = 1.5 * question + 1.0 * (1 - appraisal.relevance) * appraisal.novelty
    pleasure = 1.5 * appraisal.affinity + 1.0 * story + 2 * (1 - appraisal.opposition) - 3 * abuse
    return _softmax(
        irritated=-2.2 + offence - 0.9 * agreement + 1.5 * temper["irritable"] - temper["warm"],
        uneasy=-2.3 + worry + 0.4 * agreement + 1.8 * temper["anxious"],
        surprised=-3.0 + heard * (1.3 * evidence + 1.5 * appraisal.strength) + 0.7 * agreement,
        appreciative=-2.0 + pleasure + 1.1 * agreement + 1.3 * temper["warm"],
        curious=-1.7 + puzzle + 1.5 * temper["curious"],
        neutral=0.6 - 0.3 * abs(agreement),
    )


def intent_odds(
    move: Belief, emotion: Emotion, appraisal: Appraisal, temper: Mapping[str, float], patience: float
) -> dict[str, float]:
    agreement, heard, irritated = _AGREEMENT[move], hearing(appraisal), emotion == "irritated"
    unsupported = heard * (appraisal.appeal != "evidence")
    scores = {
        "counter": -0.4 + 1.6 * heard - 0.4 * max(agreement, 0) + 0.6 * temper["irritable"],
        "inquire": -1.7 + 2 * (emotion == "curious") + 0.6 * unsupported + temper["curious"],
        "clarify": -0.8 + 1.5 * (appraisal.appeal == "question") + 0.9 * (appraisal.reason is None),
    }
    if move != "harden":
        welcome = (emotion == "appreciative") + 2 * (1 - appraisal.opposition) + 0.7 * temper["warm"]
        scores["acknowledge"] = -2.2 + 1.9 * agreement + welcome
    if agreement <= 0:
        scores["dismiss"] = -2.5 + 2 * (1 - heard) + 1.3 * irritated + 1.5 * appraisal.aversion
    if move == "reverse":
        del scores["counter"]
    leaving = 0.0 if move in DELTA_MOVES else 0.85 * ramp(patience, 0.4, 0)
    return {intent: (1 - leaving) * p for intent, p in _softmax(**scores).items()} | {"disengage": leaving}


def _softmax(**scores: float) -> dict[str, float]:
    total = sum(math.exp(score) for score in scores.values())
    return {label: math.exp(score) / total for label, score in scores.items()}
