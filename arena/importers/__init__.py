"""Reading users' data: any supported file in, clean posts, threads, pairs or dialogues out."""

from arena.importers.belief_traces import BeliefTrace, holds_belief_traces, load_belief_traces
from arena.importers.goemotions import EmotionExample, load_goemotions
from arena.importers.loading import (
    Loaded,
    load_challengers,
    load_dialogues,
    load_pairs,
    load_posts,
    load_threads,
)
from arena.importers.splits import sample_by_post, thread_key

__all__ = [
    "BeliefTrace",
    "EmotionExample",
    "Loaded",
    "holds_belief_traces",
    "load_belief_traces",
    "load_challengers",
    "load_dialogues",
    "load_goemotions",
    "load_pairs",
    "load_posts",
    "load_threads",
    "sample_by_post",
    "thread_key",
]
