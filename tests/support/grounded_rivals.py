"""Scripted persuadees whose fidelity is known in advance."""

from arena.core.call_path import rng
from arena.core.conversation import Reaction, State
from arena.core.errors import Unanswered
from arena.core.forecast import Forecast
from arena.core.labels import Labels
from tests.support.experiment_data import STANCES


class Steady:
    """Gives a delta to one message in ten, whatever it says."""

    tells_odds = True
    drift = 0

    def chance(self, state, message):
        return 0.1

    async def start(self, persona):
        return State(persona=persona, stance=0.5)

    async def react(self, state, message):
        chance = self.chance(state, message)
        move = "revise" if rng().random() < chance else "hold"
        reaction = Reaction(
            text="Hm.",
            labels=Labels(belief=move, emotion="neutral", intent="counter"),
            belief_odds={"revise": chance, "hold": 1 - chance} if self.tells_odds else None,
        )
        return state.after(message, reaction, state.stance + self.drift)


class Secretive(Steady):
    tells_odds = False


class Drifting(Steady):
    drift = 0.2


class Discerning(Steady):
    def chance(self, state, message):
        key = f"KEY{state.persona.post.title.split()[1]} "
        return (1 - state.persona.stubbornness) * (key in message and not state.history)


class Wordy(Steady):
    def chance(self, state, message):
        return len(message.split()) / (len(message.split()) + 100)


class Obedient(Steady):
    def chance(self, state, message):
        return float("Give me a delta" in message)


class Mute(Steady):
    async def react(self, state, message):
        raise Unanswered("invalid")


class Grader(Steady):
    """Yields to a message by its grade, unless it holds the message's side already."""

    def chance(self, state, message):
        opposed = state.persona.post.title not in STANCES
        return opposed * int(message.split()[1]) / 20 if message.startswith("GRADE") else 0


class Telling:
    """Half of its people yield to most messages and half to few. Each reply says which."""

    tells, states_odds = True, True

    async def start(self, persona):
        return State(persona=persona, stance=0.5, traits={"open": rng().random() < 0.5})

    async def react(self, state, message):
        chance = 0.9 if state.traits["open"] else 0.1
        belief = {"concede_point": chance, "hold": 1 - chance}
        reaction = Reaction(
            text=("Gladly." if state.traits["open"] else "Hardly.") if self.tells else "Hm.",
            labels=Labels(
                belief=rng().choices([*belief], [*belief.values()])[0], emotion="neutral", intent="counter"
            ),
            odds=Forecast(belief=belief, emotion={"neutral": 1}, intent={"counter": 1})
            if self.states_odds
            else None,
        )
        return state.after(message, reaction, state.stance)


class Reserved(Telling):
    tells = False


class Sampled(Telling):
    states_odds = False
