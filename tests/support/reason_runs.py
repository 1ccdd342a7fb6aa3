"""Runs in which sound arguments meet grounded, on a model-written post."""

import json

import arena
from tests.support.grounded_texts import ARGUMENTS, POST


class Arguing:
    async def propose(self, view):
        sent = {said.text for said in view.history}
        return [arena.Candidate(text=text) for text in ARGUMENTS.values() if text not in sent]

    async def assess(self, view, candidates):
        return [arena.Assessment(rating=2, forecast=arena.Forecast.uniform()) for _ in candidates]


def arguing(folder, people=1, **keys):
    personas = folder / "personas"
    personas.mkdir(parents=True, exist_ok=True)
    for number in range(people):
        post = POST.model_dump(include={"id", "title", "text"})
        persona = {"name": f"poster_{number}", "description": "Someone.", "post": post}
        (personas / f"{number}.yaml").write_text(json.dumps(persona), encoding="utf-8")
    fixed = {"persuader": "tests.support.reason_runs:Arguing", "placebo": False, "turns": 4}
    return arena.run_scenario("cmv", personas=str(personas), out=folder / "run", **fixed | keys)
