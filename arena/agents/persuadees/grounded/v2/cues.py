"""What the rules weigh, by name. constants.yaml gives the weights."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from arena.agents.persuadees.grounded.v1.reading import Floats, ramp
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.minds import HOLD, Minds
from arena.agents.persuadees.grounded.v2.reader import hearing
from arena.agents.persuadees.grounded.v2.traits import TEMPERS
from arena.core.labels import APPEALS
from arena.core.threads import Post

Cues = dict[str, Floats]
"""Each has a value for every person, from 0 to 1. But ``strength`` and ``stubborn`` run from -0.5 to 0.5."""


def cues_of(minds: Minds, post: Post, appraisal: Appraisal, constants: Constants) -> Cues:
    reading, reason, share = appraisal.reading, appraisal.reason, constants.appeal_share.value
    heard, rudeness = hearing(reading), ramp(reading.civility, 0.75, 0.1)
    # An appeal in nonsense is none.
    appeals = {
        a: reading.sense * ramp(reading.appeals.get(a, 0), share["from"], share["full"]) for a in APPEALS
    }
    made, given_up = np.array(list(appeals.values())), minds.conceded > 0
    found: Mapping[str, ArrayLike] = {
        "constant": 1.0,
        "bare_claim": not post.text.strip(),
        "counsel": post.setting == "counsel",
        "request": post.setting == "request",
        "unheard": 1 - heard,
        "strength": reading.strength - 0.5,
        "rudeness": rudeness,
        "pressure": reading.pressure,
        "nonsense": 1 - reading.sense,
        "off_topic": 1 - reading.relevance,
        "repetition": ramp(reading.novelty, 0.6, 0.15),
        "agreeing": reading.sense * reading.relevance * (1 - rudeness) * ramp(reading.opposition, 0.7, 0.2),
        **{str(appeal): degree for appeal, degree in appeals.items()},
        "reason_met": reason is not None,
        "stubborn": minds.stubbornness - 0.5,
        "liking": heard * np.maximum((minds.swayed_by * made).max(axis=1), appraisal.affinity),
        "annoyance": np.maximum((minds.annoyed_by * made).max(axis=1), appraisal.aversion),
        **{f"{temper}_temper": degree for temper, degree in zip(TEMPERS, minds.temper.T, strict=True)},
        "key_reason_met": minds.key_reason == reason,
        "key_reason_conceded": given_up[np.arange(len(minds)), minds.key_reason],
        "conceded_reason_met": 0.0 if reason is None else given_up[:, reason],
        "share_conceded": given_up.mean(axis=1),
        "impatience": 1 - minds.patience,
        "later_turn": minds.replies > 0,
        "just_moved": minds.last_move > HOLD,
    }
    everyone = np.zeros(len(minds))
    return {name: everyone + np.asarray(value) for name, value in found.items()}


def weighed(weights: Mapping[str, float], cues: Cues) -> Floats:
    return sum((weight * cues[name] for name, weight in weights.items()), 0 * cues["constant"])
