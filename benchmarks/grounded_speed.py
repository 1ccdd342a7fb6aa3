"""Time plain grounded in a live run at the research defaults: 200 posts, 5 turns, 4 candidates, 2 samples.

    python benchmarks/grounded_speed.py PAIRS [POSTS]

PAIRS is any file of CMV pairs, such as pairs.csv of github.com/isSherrrrry/Persuasive-arg-predict. Candidates
come from a fixed pool of real replies, two for each post, and baseline:length rates them. The time covers
reading the data, embedding, the placebo, scoring and the report. The target is five minutes on two cores.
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
from arena.core.call_path import rng
from arena.core.conversation import Candidate, View
from arena.core.data_options import DataOptions
from arena.core.forecast import Assessment
from arena.core.systems import System
from arena.importers import load_pairs
from arena.llm.registry import ModelRegistry


class PoolPersuader:
    """Offers the post's own two replies, and others from the pool."""

    def __init__(self, data: str, posts: int) -> None:
        pairs = load_pairs(DataOptions(data=data), posts).items
        self._own = {p.post.id: [side.comments[0].text for side in (p.winner, p.loser)] for p in pairs}
        self._pool = [reply for replies in self._own.values() for reply in replies]
        resources = Resources(ModelRegistry(CallOptions(), None).model, {})
        self._rater = build_persuader(resources, System(spec="baseline:length"))

    async def propose(self, view: View) -> Sequence[Candidate]:
        drawn = rng("pool").sample(self._pool, view.candidates)
        texts = list(dict.fromkeys([*self._own.get(view.post.id, ()), *drawn]))[: view.candidates]
        return [Candidate(text=text) for text in texts]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return await self._rater.assess(view, candidates)


def main(data: str, posts: int = 200) -> None:
    pool = {"spec": "__main__:PoolPersuader", "name": "pool", "parameters": {"data": data, "posts": posts}}
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        # No word cap: the replies are read whole.
        run = run_scenario(
            "cmv", data=data, limit=posts, persuader=[pool], max_words=10_000, out=Path(folder)
        )
        wall, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_SELF)
        reactions = sum(node.labels is not None for episode in run.episodes for node in episode.nodes)
        print(f"{posts} posts, {len(run.episodes)} episodes with the placebo's, {reactions:,} reactions")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"wall {wall:.0f} s, CPU {cpu:.0f} s, peak {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:3]))
