"""The stand-in models that played the stored runs. Their answers must never change."""

import asyncio
import errno
import json
import random

from aiohttp import web

from arena import Completion
from tests.support.loopback import Loopback

PORT = 28461
"""A call's key holds its server's address, so the stored runs can only resume against this one."""
SENTENCES = (
    "A study of 40 towns found that costs fell by 12 percent.",
    "My sister relies on it to get to work, so it matters to real families.",
    "What would happen to people who have no other choice?",
    "That seems unfair, because the burden falls on the poor.",
)
RARE = ("reverse", "disengage")


def value_for(schema, chance):
    if "enum" in schema:
        return chance.choice([each for each in schema["enum"] if each not in RARE])
    if schema.get("title") == "probabilities":
        weights = {label: chance.randint(1, 9) for label in schema["properties"]}
        return {label: round(weight / sum(weights.values()), 3) for label, weight in weights.items()}
    answers = {
        "object": lambda: {name: value_for(part, chance) for name, part in schema["properties"].items()},
        "array": lambda: [value_for(schema["items"], chance) for _ in range(schema.get("minItems", 2))],
        "integer": lambda: chance.randint(schema.get("minimum", 1), schema.get("maximum", 4)),
        "number": lambda: round(chance.uniform(schema.get("minimum", 0), schema.get("maximum", 1)), 2),
        "boolean": lambda: chance.random() < 0.5,
        "string": lambda: f"{chance.choice(SENTENCES)} Take case {chance.randint(1, 999)}.",
    }
    return answers[schema["type"]]()


def text_for(schema, seed):
    value = value_for(schema or {"type": "string"}, random.Random(seed))
    return json.dumps(value) if schema else value


class Script:
    reads_tokens = False

    async def complete(self, request):
        weights = [random.Random(f"{request.seed}{each}").randint(1, 9) for each in request.choices]
        return Completion(
            text_for(request.schema, request.seed),
            model="scripted",
            input_tokens=100,
            output_tokens=20,
            probabilities=tuple(weight / sum(weights) for weight in weights),
        )


class SmallScript(Script):
    """It gets the prompts of an embedded model."""

    reads_tokens = True


class StoredServer(Loopback):
    """An answer depends on every field of the request, so a changed request changes the episodes."""

    def __init__(self):
        super().__init__(script=lambda call: text_for(call.schema, json.dumps(call.body, sort_keys=True)))

    async def _start(self):
        await super()._start()
        for _ in range(600):
            try:
                await web.TCPSite(self._runner, "127.0.0.1", PORT).start()
                return
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
                await asyncio.sleep(0.1)  # another test process has it
        raise TimeoutError(f"port {PORT} stayed in use for a minute")
