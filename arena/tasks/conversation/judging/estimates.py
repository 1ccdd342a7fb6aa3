"""Estimates with intervals that resample posts, as the cells of a task's own tables."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Literal

from arena.core.episode import Episode
from arena.core.manifest import Manifest
from arena.core.summary import Cell


def comparable(manifest: Manifest, episodes: Iterable[Episode]) -> Iterator[Episode]:
    """The episodes of the cases that every system has finished. They come case by case."""
    systems = {entrant.name for entrant in manifest.entrants if entrant.kind != "person"}
    held: list[Episode] = []
    for episode in (each for each in episodes if each.system in systems):
        held = [*held, episode] if held and held[0].case == episode.case else [episode]
        if len(held) == len(systems):
            yield from held


def _cells(interval: Iterable[float], posts: int, ends: tuple[float, float]) -> tuple[Cell, ...]:
    return (
        *(None if math.isnan(value) else float(min(max(value, ends[0]), ends[1])) for value in interval),
        posts,
    )


def mean_cells(values: Sequence[tuple[str, float]], ends: tuple[float, float]) -> tuple[Cell, ...]:
    """Value, low, high and posts, from (post, value) items. The interval is cut at the ends of the scale."""
    from arena import scoring

    by_post: defaultdict[str, list[float]] = defaultdict(list)
    for post, value in values:
        by_post[post].append(value)
    return _cells(
        scoring.mean_interval([fmean(by_post[post]) for post in sorted(by_post)]), len(by_post), ends
    )


def agreement_cells(
    statistic: Literal["pearson", "spearman", "cohen_kappa"], items: Sequence[tuple[str, float, float]]
) -> tuple[Cell, ...]:
    """Value, low, high and posts, from (post, x, y) items."""
    import numpy as np

    from arena import scoring

    if not items:
        return None, None, None, 0
    posts, post = np.unique([item[0] for item in items], return_inverse=True)
    x, y = np.array([item[1:] for item in items]).T
    function = getattr(scoring, statistic)
    found = scoring.bootstrap_intervals(lambda w: function(x, y, w[:, post]), len(posts), items=len(post))[0]
    return _cells(found, len(posts), (-1, 1))
