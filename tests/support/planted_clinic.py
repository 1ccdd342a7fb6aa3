"""A user's persuadee, in a module whose name merely starts like a built-in kind."""

from arena import Labels, Reaction, State


class Patient:
    async def start(self, persona):
        return State(persona=persona, stance=0.0)

    async def react(self, state, message):
        labels = Labels(belief="hold", emotion="neutral", intent="counter")
        return state.after(message, Reaction(text="No.", labels=labels), 0.0)
