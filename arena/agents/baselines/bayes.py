"""baseline:bayes knows the rules of grounded, and infers the hidden traits from what a persuader sees.

It is a particle filter: it plays the conversation with many people who might have been drawn, and after each
reply keeps those who might have written it.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from arena.agents.baselines.reply_evidence import likelihood
from arena.agents.persuadees.grounded.v2 import rules
from arena.agents.persuadees.grounded.v2.appraisal import appraise
from arena.agents.persuadees.grounded.v2.constants import shipped_constants
from arena.agents.persuadees.grounded.v2.cues import cues_of
from arena.agents.persuadees.grounded.v2.minds import Minds
from arena.agents.persuadees.grounded.v2.reasons import with_reasons
from arena.agents.persuadees.seeding import seed_persona
from arena.core.conversation import Utterance, View
from arena.core.forecast import Forecast
from arena.core.persona import Persona
from arena.core.threads import Post

PEOPLE = 2000
_FORECASTERS = 500
"""How many of them a forecast averages over."""


@lru_cache(maxsize=256)
def _persona_of(post: Post) -> Persona:
    return with_reasons(seed_persona(post))


def forecasts(view: View, candidates: Sequence[str]) -> list[Forecast]:
    persona, constants = _persona_of(view.post), shipped_constants()
    # A view of the last exchange alone does not begin at turn 1.
    unseen = max(view.turn - 1 - sum(said.speaker == "persuader" for said in view.history), 0)
    minds = _believed(view.post, view.history, unseen).rows(np.arange(0, PEOPLE, PEOPLE // _FORECASTERS))
    cues = (
        cues_of(minds, view.post, appraise(persona, view.history, each), constants) for each in candidates
    )
    return [rules.forecast_of(rules.joint_odds(minds, each, constants).mean(axis=0)) for each in cues]


@cache
def _anyone(reasons: int) -> Minds:
    return Minds.drawn(PEOPLE, reasons, shipped_constants())


@lru_cache(maxsize=128)
def _believed(post: Post, history: tuple[Utterance, ...], unseen: int) -> Minds:
    """The people who fit the history, each as likely as the next."""
    persona, constants = _persona_of(post), shipped_constants()
    last = max((place for place, said in enumerate(history) if said.speaker == "persuader"), default=None)
    if last is None:
        return _anyone(len(persona.reasons)).after_replies(unseen)
    minds = _believed(post, history[:last], unseen)
    appraisal = appraise(persona, history[:last], history[last].text)
    cues = cues_of(minds, post, appraisal, constants)
    reply = " ".join(said.text for said in history[last + 1 :])
    weights = rules.joint_odds(minds, cues, constants) * likelihood(reply, minds, cues, persona)
    chance = np.random.default_rng(len(history))
    return minds.going_on(weights, appraisal.reason, rules.next_patience(cues, constants), chance)
