"""Appraise the message, move the belief in code, and only then word a reply."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import JsonValue

from arena.agents.persuadees.grounded.v1 import belief
from arena.agents.persuadees.grounded.v1.appraisal import Appraisal, Appraiser, Voice
from arena.agents.persuadees.grounded.v1.belief import GroundedState
from arena.agents.persuadees.grounded.v1.disposition import disposition_of
from arena.agents.persuadees.grounded.v1.drafting import draft_appraisal
from arena.agents.persuadees.grounded.v1.expression import emotion_odds, intent_odds
from arena.agents.persuadees.seeding import reasons_of, starting_stance
from arena.core.call_path import rng, step
from arena.core.conversation import Reaction
from arena.core.labels import Labels
from arena.core.persona import Persona

_SPREAD_OF_RECEPTIVENESS = 0.7


class GroundedPersuadee:
    def __init__(self, voice: Voice, appraiser: Appraiser | None = None) -> None:
        self._voice = voice
        self._appraiser = appraiser

    async def start(self, persona: Persona) -> GroundedState:
        return GroundedState(
            persona=persona.model_copy(update={"reasons": persona.reasons or reasons_of(persona.held_post)}),
            stance=starting_stance(),
            receptiveness=round(rng("receptiveness").gauss(0, _SPREAD_OF_RECEPTIVENESS), 2),
        )

    async def react(self, state: GroundedState, message: str) -> GroundedState:
        # Embedding takes long enough to stall other episodes' calls.
        appraisal = await asyncio.to_thread(draft_appraisal, state, message)
        if self._appraiser:
            with step("appraise"):
                appraisal = await self._appraiser.appraise(state, message, appraisal)
        temper, setting = disposition_of(state.persona).temper, state.persona.held_post.setting
        odds = belief.belief_odds(state, appraisal)
        patience = belief.next_patience(state.patience, appraisal, temper)
        move = _draw("belief", odds)
        emotion = _draw("emotion", emotion_odds(move, appraisal, temper, patience, setting))
        intent = _draw("intent", intent_odds(move, emotion, appraisal, temper, patience))
        labels = Labels(belief=move, emotion=emotion, intent=intent)
        with step("speak"):
            text = await self._voice.speak(state, message, appraisal, labels)
        answered = belief.next_answered(state.answered, move, appraisal.reason)
        why = _explanation(state, appraisal) | {"patience": patience, "answered": list(answered)}
        reaction = Reaction(text=text, labels=labels, appraisal=why, belief_odds=odds)
        stance = belief.next_stance(state.stance, move, rng("step"))
        return state.after(message, reaction, stance, answered=answered, patience=patience)


def _draw(purpose: str, odds: Mapping[str, float]) -> Any:
    return rng(purpose).choices(list(odds), list(odds.values()))[0]


def _explanation(state: GroundedState, appraisal: Appraisal) -> dict[str, JsonValue]:
    forces = belief.forces(state, appraisal)
    found = dict(appraisal) | {"hearing": belief.hearing(appraisal), "force": sum(forces.values())}
    if appraisal.reason is not None:
        found["reason_text"] = state.persona.reasons[appraisal.reason]
    found |= {f"force_of_{name}": value for name, value in forces.items() if value}
    return {name: round(value, 3) if isinstance(value, float) else value for name, value in found.items()}
