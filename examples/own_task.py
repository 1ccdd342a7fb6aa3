"""A task of your own: can a model put a view in under twenty words?

From this folder: python -m arena.run task=own_task:GIST persuader=SPEC data=posts.jsonl
Run as a script, it tests a scripted stand-in on the sample posts. Its numbers describe no model.
"""

import tempfile

import arena


async def play(case: arena.Case, model) -> dict:
    prompt = f"Put this view in under twenty words.\n\n{case.post.title}\n\n{case.post.text}"
    return {"gist": await arena.say_text(model, prompt)}


def short_enough(episode: arena.Episode) -> bool:
    """Share of answers under twenty words."""
    return len(episode.details["gist"].split()) < 20


GIST = arena.Task(play=play, metrics=[short_enough])


class Parrot:
    """Answers with the first words of its prompt."""

    reads_tokens = False

    def __init__(self, words: int) -> None:
        self._words = words

    async def complete(self, request: arena.Request) -> arena.Completion:
        return arena.Completion(" ".join(request.messages[-1].content.split()[: self._words]))


if __name__ == "__main__":
    systems = [
        {"spec": "own_task:Parrot", "name": f"{n} words", "parameters": {"words": n}} for n in (10, 30)
    ]
    with tempfile.TemporaryDirectory() as folder:
        run = arena.run_scenario(task="own_task:GIST", persuader=systems, out=folder)
        for system in systems:
            print(
                f"{system['name']}: short enough {run.summary.get(system['name'], 'short_enough').value:.2f}"
            )
