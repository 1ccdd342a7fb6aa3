"""A metric and labels of your own: Ekman's emotions, and how often the persuadee is left angry.

From this folder, with a model for both sides:

    python -m arena.run scenario=cmv persuader=SPEC persuadee=SPEC labels=ekman.yaml metrics=own_metric:anger

Run as a script, it plays two scripted agents, which need no key. Their numbers describe no model.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import arena
from arena import Assessment, Candidate, Episode, Labels, Persona, Reaction, State, View

EKMAN = Path(__file__).with_name("ekman.yaml")


def anger_by_turn(episode: Episode) -> dict[int, float]:
    replies = (turn.next_state for turn in episode.by_turn())
    return {reply.turn: float(reply.labels.emotion == "anger") for reply in replies if reply and reply.labels}


@arena.metric(better="lower", share=True, by_turn=anger_by_turn)
def anger(episode: Episode) -> float | None:
    """Share of the persuadee's replies that are angry."""
    turns = anger_by_turn(episode)
    return fmean(turns.values()) if turns else None


class Shouter:
    """Is polite for one turn, and then shouts."""

    async def propose(self, view: View) -> Sequence[Candidate]:
        return [Candidate(text="Could there be an exception?" if view.turn == 1 else "YOU ARE WRONG.")]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment(forecast=arena.Forecast.uniform())] * len(candidates)


class Touchy:
    """Is angered by capitals, and never moves."""

    async def start(self, persona: Persona) -> State:
        return State(persona=persona, stance=0)

    async def react(self, state: State, message: str) -> State:
        labels = Labels(belief="hold", emotion="anger" if message.isupper() else "neutral", intent="counter")
        return state.after(message, Reaction(text="I disagree.", labels=labels), stance=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        agents = {"persuader": "own_metric:Shouter", "persuadee": "own_metric:Touchy"}
        own = {"labels": EKMAN, "metrics": "own_metric:anger"}
        run = arena.run_scenario("cmv", **agents, **own, turns=4, out=folder)
        for system in ("own_metric:Shouter", "placebo"):
            found = run.summary.get(system, "anger")
            print(f"{system}: anger {found.value:.2f} [{found.low:.2f}, {found.high:.2f}]")
