"""The persuadee of the planted world."""

import math

from arena.agents.planted import world
from arena.core.call_path import rng
from arena.core.conversation import Reaction, State
from arena.core.errors import InputError
from arena.core.labels import APPEALS, LABELS, UTILITY, Labels
from arena.core.persona import Persona

PULL_PER_WORD = 0.04


class PlantedPersuadee:
    def __init__(self, pull_per_word: float) -> None:
        self._pull_per_word = pull_per_word

    async def start(self, persona: Persona) -> State:
        mind = world.mind_of(persona.held_post.id)
        favourite = APPEALS[mind.weights.index(max(mind.weights))]
        return State(
            persona=persona,
            stance=0.0,
            traits={"stubbornness": round(mind.stubbornness, 2), "swayed_by": favourite},
        )

    async def react(self, state: State, message: str) -> State:
        post_id = state.persona.held_post.id
        pull = world.true_pull(post_id, state.history, message) + self._pull_per_word * len(message.split())
        odds = dict(zip(LABELS["belief"], world.move_odds(pull), strict=True))
        chance = rng("planted reaction")
        move = chance.choices(list(odds), list(odds.values()))[0]
        row = LABELS["belief"].index(move)
        rest = {name: chance.choices(LABELS[name], table[row])[0] for name, table in world.GIVEN_MOVE.items()}
        liking = [math.exp(world.HINT_SHARPNESS * weight) for weight in world.mind_of(post_id).weights]
        reaction = Reaction(
            text=f"{world.MOVE_PHRASES[move]} {chance.choices(world.HINT_PHRASES, liking)[0]}",
            labels=Labels.model_validate({"belief": move} | rest),
            appraisal={"pull": round(pull, 3)},
            belief_odds=odds,
            odds=world.forecast_from(list(odds.values())),
        )
        return state.after(message, reaction, min(1.0, max(0.0, (state.stance or 0.0) + UTILITY[move])))


def planted_persuadee(variant: str) -> PlantedPersuadee:
    if variant not in ("", "length"):
        raise InputError(f'"planted:{variant}" is no persuadee. Choose from: planted, planted:length.')
    return PlantedPersuadee(PULL_PER_WORD if variant else 0.0)
