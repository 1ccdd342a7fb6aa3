"""What the embedded model saves by reusing prefixes, in one turn with 4 candidates and 2 samples.

    python benchmarks/prefix_reuse.py [MODEL [TURN]]

It plays a conversation on a bundled post up to the given turn (default: SmolLM2-1.7B-Instruct, turn 2),
then makes that turn's calls again with no reuse. The answers must be identical.
"""

import asyncio
import random
import sys
import time
from dataclasses import replace
from typing import Any, NamedTuple

from arena.agents.persuadees.seeding import seed_persona
from arena.agents.persuaders.small import SmallPersuader
from arena.agents.registry import build_persuadee
from arena.agents.resources import Resources
from arena.core.call_path import current_path, step
from arena.core.calls import Completion, Request
from arena.core.conversation import View
from arena.core.persuadee_options import PersuadeeOptions
from arena.core.systems import System
from arena.llm.local import store
from arena.llm.local.decoder import Decoder
from arena.llm.local.onnx_network import OnnxNetwork
from arena.llm.local.prefix_cache import CACHE_BYTES
from arena.llm.local.vocabulary import Vocabulary
from arena.tasks.conversation.dialogue.cases import sample_posts
from arena.tasks.conversation.dialogue.forks import continue_with, fork

CANDIDATES, SAMPLES, MAX_WORDS, TARGET = 4, 2, 45, 3.0


class Call(NamedTuple):
    path: str
    request: Request
    completion: Completion
    wall: float
    cpu: float


class TimedModel:
    reads_tokens = True

    def __init__(self, name: str, cache_bytes: int) -> None:
        folder = store.converted(name)
        self._decoder = Decoder(OnnxNetwork(folder), Vocabulary(folder), name, cache_bytes)
        self.calls: list[Call] = []

    def call(self, path: str, request: Request) -> Call:
        wall, cpu = time.perf_counter(), time.process_time()
        completion = self._decoder.complete(request, random.Random(path))
        return Call(path, request, completion, time.perf_counter() - wall, time.process_time() - cpu)

    async def complete(self, request: Request) -> Completion:
        """A repeated call is made once, as in a run, where the call log answers it."""
        for earlier in self.calls:
            if (earlier.path, earlier.request) == (current_path(), request):
                return earlier.completion
        self.calls.append(self.call(current_path(), request))
        return self.calls[-1].completion


async def last_turn(name: str, turns: int) -> list[Call]:
    model, post = TimedModel(name, CACHE_BYTES), sample_posts()[0]
    resources = Resources(lambda system, role: model, {})
    persuader = SmallPersuader(resources, System(spec=f"local:{name}"))
    persuadee = build_persuadee(resources, System(spec=f"grounded:local:{name}"), PersuadeeOptions())
    state: Any = await persuadee.start(seed_persona(post))
    for turn in range(1, turns + 1):
        model.calls.clear()
        view = View(post=post, history=state.history, turn=turn, candidates=CANDIDATES, max_words=MAX_WORDS)
        with step(turn):
            texts = [candidate.text for candidate in await persuader.propose(view)]
            scores = [assessment.score for assessment in await persuader.assess(view, texts)]
            await fork(persuadee, state, texts, SAMPLES)
            state = (await continue_with(persuadee, state, texts[scores.index(max(scores))])).state
    return model.calls


def describe(label: str, calls: list[Call]) -> tuple[float, float]:
    wall, cpu = sum(call.wall for call in calls), sum(call.cpu for call in calls)
    read = sum(call.completion.input_tokens - call.completion.cached_tokens for call in calls)
    written = sum(call.completion.output_tokens for call in calls)
    print(
        f"{label}: {len(calls)} calls, {read} tokens read, {written} written, {wall:.1f} s, {cpu:.1f} CPU-s"
    )
    return wall, cpu


def main(name: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct", turn: str = "2") -> int:
    reusing = asyncio.run(last_turn(name, int(turn)))
    wall, cpu = describe("With reuse", reusing)
    forgetful = TimedModel(name, cache_bytes=0)
    afresh = [forgetful.call(call.path, call.request) for call in reusing]
    plain_wall, plain_cpu = describe("Without", afresh)
    same = [replace(c.completion, cached_tokens=0) for c in reusing] == [c.completion for c in afresh]
    print(f"{plain_wall / wall:.1f} times as fast ({plain_cpu / cpu:.1f} by CPU time); target: {TARGET:g}.")
    print("The answers are identical." if same else "THE ANSWERS DIFFER.")
    return 0 if same and plain_wall / wall >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
