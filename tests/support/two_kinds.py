"""A persuadee whose next move only its earlier replies can tell."""

from arena.core.call_path import rng
from arena.core.conversation import Reaction, State
from arena.core.labels import Labels

REPLIES = {
    "hold": ("I am not convinced at all.", "No, that does not persuade me."),
    "concede_point": ("You have a fair point there.", "Yes, I grant you that."),
}


class TwoKinds:
    """Half always hold and half always concede, whatever they are sent."""

    async def start(self, persona):
        return State(persona=persona, stance=0.0, traits={"move": rng("kind").choice(list(REPLIES))})

    async def react(self, state, message):
        move = state.traits["move"]
        labels = Labels(belief=move, emotion="neutral", intent="counter")
        return state.after(message, Reaction(text=rng("words").choice(REPLIES[move]), labels=labels), 0.0)
