"""Appraise the message once, draw the reaction from exact odds, and only then word a reply."""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np
from pydantic import JsonValue

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2 import rules
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal, appraise
from arena.agents.persuadees.grounded.v2.blind_odds import BlindOdds
from arena.agents.persuadees.grounded.v2.constants import Constants
from arena.agents.persuadees.grounded.v2.cues import cues_of
from arena.agents.persuadees.grounded.v2.minds import EMOTIONS, INTENTS, MOVES
from arena.agents.persuadees.grounded.v2.reasons import with_reasons
from arena.agents.persuadees.grounded.v2.state import Appraiser, Decision, MindState, Voice
from arena.agents.persuadees.grounded.v2.traits import draw_traits, with_own_fields
from arena.agents.persuadees.seeding import starting_stance
from arena.core.call_path import rng, step
from arena.core.conversation import Reaction
from arena.core.forecast import Forecast
from arena.core.labels import APPEALS, Labels
from arena.core.persona import Persona
from arena.core.two_step import TwoStepPersuadee


class GroundedPersuadee(TwoStepPersuadee[MindState, Appraisal]):
    _draft = staticmethod(appraise)

    def __init__(
        self, constants: Constants, voice: Voice, appraiser: Appraiser | None = None, word_forks: bool = True
    ) -> None:
        self._constants = constants
        self._voice = voice
        self._appraiser = appraiser
        self._word_forks = word_forks
        self._blind_odds = BlindOdds(constants)

    async def start(self, persona: Persona) -> MindState:
        persona = with_reasons(persona)
        person = with_own_fields(draw_traits(len(persona.reasons), rng("traits"), self._constants), persona)
        return MindState(
            persona=persona,
            stance=starting_stance(),
            person=person,
            traits=person.flat(),
        )

    async def react(self, state: MindState, message: str) -> MindState:
        with step("appraise"):
            appraisal = await self.appraise(state, message)
        return await self.respond(state, message, appraisal, continuing=True)

    async def appraise(self, state: MindState, message: str) -> Appraisal:
        # Reading takes long enough to stall other episodes' calls.
        draft = await asyncio.to_thread(self._draft, state.persona, state.history, message)
        return await self._appraiser.appraise(state, message, draft) if self._appraiser else draft

    async def respond(
        self, state: MindState, message: str, appraisal: Appraisal, continuing: bool
    ) -> MindState:
        minds = state.as_row()
        cues = cues_of(minds, state.persona.held_post, appraisal, self._constants)
        (joint,) = rules.joint_odds(minds, cues, self._constants)
        move = _draw("belief", joint.sum(axis=(1, 2)))
        emotion = _draw("emotion", joint[move].sum(axis=1))
        intent = _draw("intent", joint[move, emotion])
        labels = Labels.model_validate(
            {"belief": MOVES[move], "emotion": EMOTIONS[emotion], "intent": INTENTS[intent]}
        )
        patience = rules.next_patience(cues, self._constants)
        (order,) = minds.after(appraisal.reason, np.array([move]), np.array([intent]), patience).conceded
        conceded = tuple(int(reason) for reason in order.argsort() if order[reason])
        decision = Decision(state, message, appraisal, cues, labels, conceded)
        appraisals = (*state.appraisals, appraisal)
        blind_odds = self._blind(state.persona, appraisals)
        with step("speak"):
            text = await self._voice.speak(decision) if continuing or self._word_forks else ""
        why = self._explanation(decision) | {"patience": round(patience.item(), 3)}
        reaction = Reaction(
            text=text, labels=labels, appraisal=why, odds=rules.forecast_of(joint), blind_odds=blind_odds
        )
        before, luck = np.array([[state.stance], [rng("step").random()]])
        stance = round(rules.next_stance(before, np.array([move]), cues, luck, self._constants).item(), 4)
        return state.after(
            message, reaction, stance, conceded=conceded, patience=patience.item(), appraisals=appraisals
        )

    def _blind(self, persona: Persona, appraisals: Sequence[Appraisal]) -> Forecast | None:
        return self._blind_odds.of(persona.held_post, len(persona.reasons), appraisals)

    def _explanation(self, decision: Decision) -> dict[str, JsonValue]:
        reading, reason = decision.appraisal.reading, decision.appraisal.reason
        cues = {name: value.item() for name, value in decision.cues.items()}
        forces = {name: weight * cues[name] for name, weight in rules.force_weights(self._constants).items()}
        appeal = max(APPEALS, key=cues.__getitem__)
        found: dict[str, Any] = {
            **reading.model_dump(exclude={"appeals", "points"}),
            "appeal": appeal if cues[appeal] else None,
            "affinity": cues["liking"],
            "aversion": cues["annoyance"],
            "hearing": 1 - cues["unheard"],
            "reason": reason,
            **({} if reason is None else {"reason_text": decision.state.persona.reasons[reason]}),
            "answered": list(decision.conceded),
            "force": sum(forces.values()),
            **{f"force_of_{name}": force for name, force in forces.items() if force},
        }
        return {name: round(value, 3) if isinstance(value, float) else value for name, value in found.items()}


def _draw(purpose: str, odds: Floats) -> int:
    weights: Sequence[float] = odds.tolist()
    return rng(purpose).choices(range(len(weights)), weights)[0]
