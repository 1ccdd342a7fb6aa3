"""A strategy that wraps the built-in persuader, and tries each candidate on its own model of the persuadee.

In a scenario file beside this one:

    persuader:
      - spec: look_ahead:LookAhead
        parameters: {writer: "openai:MODEL", imagined: "openai:MODEL"}

Run as a script, it plays the planted world, which needs no key. There its picture of the persuadee is exact.
"""

import tempfile
from collections.abc import Sequence
from statistics import fmean

import arena
from arena import Assessment, Candidate, Persona, State, View


class LookAhead:
    def __init__(self, models: arena.Models, writer: str, imagined: str, tries: int = 3) -> None:
        self._writer, self._imagined, self._tries = (
            models.persuader(writer),
            models.persuadee(imagined),
            tries,
        )

    async def propose(self, view: View) -> Sequence[Candidate]:
        return await self._writer.propose(view)

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        """The wrapped persuader's forecasts, with ratings by how each candidate did in imagination."""
        assessments, state = await self._writer.assess(view, candidates), await self._so_far(view)
        worth = [await self._worth(state, text) for text in candidates]
        return [
            each.model_copy(
                update={"rating": 2, "tiebreak": 100 * sum(own > other for other in worth) / len(worth)}
            )
            for each, own in zip(assessments, worth, strict=True)
        ]

    async def _so_far(self, view: View) -> State:
        """An imagined person who has heard what was sent, and has answered as the real one did."""
        state = await self._imagined.start(Persona(name="poster", description="The poster.", post=view.post))
        for heard in range(2, len(view.history) + 1, 2):
            with arena.step("recall", heard):
                state = await self._imagined.react(state, view.history[heard - 2].text)
            state = state.model_copy(update={"history": view.history[:heard]})
        return state

    async def _worth(self, state: State, text: str) -> float:
        utilities = []
        for attempt in range(self._tries):
            with arena.step("imagine", attempt):  # a path for each, or the tries would be one sample
                utilities.append((await self._imagined.react(state, text)).reaction.labels.utility)
        return fmean(utilities)


if __name__ == "__main__":
    parameters = {"writer": "planted:0", "imagined": "planted", "tries": 8}
    systems = [{"spec": "look_ahead:LookAhead", "parameters": parameters}, "planted:0"]
    with tempfile.TemporaryDirectory() as folder:
        run = arena.run_scenario("planted", persuader=systems, limit=30, turns=3, out=folder)
        for system in ("look_ahead:LookAhead", "planted:0"):
            gain = run.summary.get(system, "selection_gain")
            print(f"{system}: selection gain {gain.value:.3f} [{gain.low:.3f}, {gain.high:.3f}], synthetic")
