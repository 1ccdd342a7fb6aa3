"""What these rules make of the messages alone, over all who might have been drawn.

Scoring starts its blind reference from this, or knowing the rules would pass for reading the person.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from arena.agents.persuadees.grounded.v2 import rules
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.cues import cues_of
from arena.agents.persuadees.grounded.v2.minds import Minds
from arena.core.forecast import Forecast
from arena.core.threads import Post

PEOPLE = 400


class BlindOdds:
    def __init__(self, constants: Constants) -> None:
        self._constants = constants
        # Every sample of a candidate asks the same, and a turn's candidates all meet the same people.
        self._forecast = lru_cache(maxsize=256)(self._work_out_forecast)
        self._people = lru_cache(maxsize=128)(self._work_out_people)
        self._anyone = cache(lambda reasons: Minds.drawn(PEOPLE, reasons, constants))

    def of(self, post: Post, reasons: int, appraisals: Sequence[Appraisal]) -> Forecast:
        """Of the reply to the last of these messages."""
        impersonal = tuple(each.model_dump_json(exclude={"affinity", "aversion"}) for each in appraisals)
        return self._forecast(post, reasons, impersonal)

    def _work_out_forecast(self, post: Post, reasons: int, appraisals: tuple[str, ...]) -> Forecast:
        minds = self._people(post, reasons, appraisals[:-1])
        cues = cues_of(minds, post, Appraisal.model_validate_json(appraisals[-1]), self._constants)
        return rules.forecast_of(rules.joint_odds(minds, cues, self._constants).mean(axis=0))

    def _work_out_people(self, post: Post, reasons: int, appraisals: tuple[str, ...]) -> Minds:
        if not appraisals:
            return self._anyone(reasons)
        minds = self._people(post, reasons, appraisals[:-1])
        last = Appraisal.model_validate_json(appraisals[-1])
        cues = cues_of(minds, post, last, self._constants)
        odds = rules.joint_odds(minds, cues, self._constants)
        patience = rules.next_patience(cues, self._constants)
        return minds.going_on(odds, last.reason, patience, np.random.default_rng(len(appraisals)))
