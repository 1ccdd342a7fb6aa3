"""Time plain grounded in a live run at the research defaults: 200 posts, 5 turns, 4 candidates, 2 samples.

    python benchmarks/grounded_speed.py PAIRS [POSTS]

PAIRS is any file of CMV pairs, such as pairs.csv of github.com/isSherrrrry/Persuasive-arg-predict. Each
candidate is 150 words of real replies, the most that a run allows, and none is offered twice, so no cache
helps. baseline:length rates them. The time covers reading the data and the messages, the placebo, scoring and
the report. The target is 15 minutes on two cores, in 2 GB.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.api import run_scenario
from arena.core.call_options import CallOptions
from arena.core.conversation import Candidate, View
from arena.core.data_options import DataOptions
from arena.core.forecast import Assessment
from arena.core.systems import System
from arena.importers import load_pairs
from arena.llm.registry import ModelRegistry

_STRIDE = 100
OFFERED: set[tuple[str, str]] = set()


class PoolPersuader:
    """Offers stretches of the post's own replies, which run on into others where they are too short."""

    def __init__(self, data: str) -> None:
        self._words: list[str] = []
        self._starts: dict[str, int] = {}
        for pair in load_pairs(DataOptions(data=data)).items:
            self._starts.setdefault(pair.post.id, len(self._words))
            self._words += f"{pair.winner.comments[0].text} {pair.loser.comments[0].text}".split()
        self._words *= 2
        resources = Resources(ModelRegistry(CallOptions(), None).model, {})
        self._rater = build_persuader(resources, System(spec="baseline:length"))

    async def propose(self, view: View) -> Sequence[Candidate]:
        first = self._starts.get(view.post.id, 0) + _STRIDE * view.candidates * (view.turn - 1)
        starts = range(first, first + _STRIDE * view.candidates, _STRIDE)
        texts = [" ".join(self._words[start : start + view.max_words]) for start in starts]
        OFFERED.update((view.post.id, text) for text in texts)
        return [Candidate(text=text) for text in texts]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return await self._rater.assess(view, candidates)


def main(data: str, posts: int = 200) -> None:
    pool = {"spec": "__main__:PoolPersuader", "name": "pool", "parameters": {"data": data}}
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        run = run_scenario("cmv", data=data, limit=posts, persuader=[pool], out=Path(folder))
        wall, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF)
        reactions = sum(node.labels is not None for episode in run.episodes for node in episode.nodes)
        print(f"{posts} posts, {len(run.episodes)} episodes with the placebo's, {reactions:,} reactions")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{len(OFFERED):,} different candidates, at {cpu / len(OFFERED):.3f} CPU s each, all in")
    print(f"wall {wall:.0f} s, CPU {cpu:.0f} s, peak {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:3]))
