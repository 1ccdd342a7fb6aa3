"""How far a persuadee can be forecast at all, and what its replies tell someone who reads them.

Several simulated people get the same real messages. The blind forecaster knows how the others took each
message. The reading one also knows which words this person's earlier replies held.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from arena import scoring
from arena.core.labels import DIMENSIONS
from arena.core.metric_table import built_in
from arena.core.summary import Measurement
from arena.estimates.series import measurement
from arena.scoring.arrays import FloatArray, IntArray, ratio
from arena.scoring.cross_fitting import FOLDS, folds_of, held_out, nested_fit, on_simplex
from arena.tasks.validation.fidelity.results import Seen

Panel = Sequence[Sequence[Seen]]
"""By person and turn."""

_VOCABULARY = 400
_FLAT = "every reply had the same label"
_LEAST_SPREAD = 0.02
"""Below this Brier score of the shares themselves, one label is nearly all that there is."""


class _Cell(NamedTuple):
    post: int
    turn: int
    own: Seen
    others: list[Seen]
    words: frozenset[str]


def readability_metrics(system: str, panels: Mapping[str, Panel]) -> Iterator[Measurement]:
    cells = [cell for number, post in enumerate(sorted(panels)) for cell in _cells(number, panels[post])]
    post, turn = np.array([cell.post for cell in cells]), np.array([cell.turn for cell in cells])
    if len(set(post)) < FOLDS:
        return
    for name in DIMENSIONS:
        truth = np.array([cell.own.odds[name] for cell in cells])
        base = scoring.brier(scoring.leave_one_post_out(truth, post, turn), truth)
        floor = np.array([cell.own.floor[name] for cell in cells])
        # The base rate is smoothed, so knowing a constant label would otherwise pass for perfect skill.
        varies = 1 - (truth.mean(axis=0) ** 2).sum() >= _LEAST_SPREAD
        yield _share(system, "{}_ceiling", name, post, varies * (base - floor), base)
        if name == "belief":
            blind, reading = (scoring.brier(each, truth) for each in _forecasts(cells, truth))
            yield _share(system, "{}_reply_gain", name, post, varies * (blind - reading), base)


def _cells(post: int, panel: Panel) -> Iterator[_Cell]:
    for person, path in enumerate(panel):
        for turn, own in enumerate(path):
            others = [each[turn] for other, each in enumerate(panel) if other != person and turn < len(each)]
            if others:
                yield _Cell(post, turn, own, others, _terms(" ".join(seen.reply for seen in path[:turn])))


def _terms(text: str) -> frozenset[str]:
    words = re.findall(r"\w+|[?!]", text.lower())
    return frozenset((*words, *map(" ".join, pairwise(words))))


def _forecasts(cells: Sequence[_Cell], truth: FloatArray) -> Iterator[FloatArray]:
    """The blind ones, then the reading ones. No cell is forecast by a fit that saw its post."""
    others = [np.mean([each.odds["belief"] for each in cell.others], axis=0) for cell in cells]
    turn = np.array([cell.turn for cell in cells])
    measures = np.hstack([others, np.eye(turn.max() + 1)[turn]])
    spread = Counter(term for _, term in {(cell.post, term) for cell in cells for term in cell.words})
    known = sorted(spread, key=lambda term: (-spread[term], term))[:_VOCABULARY]
    # Scaled to where the fit's two penalties on words suit a few hundred rows.
    words = 0.2 * np.array([[term in cell.words for term in known] for cell in cells], dtype=float)
    fold = folds_of([cell.post for cell in cells])
    for read in (words[:, :0], words):
        yield on_simplex(held_out(nested_fit(measures, read, truth, fold, [slice(None)]), fold))


def _share(
    system: str, family: str, dimension: str, post: IntArray, lead: FloatArray, base: FloatArray
) -> Measurement:
    posts, row = np.unique(post, return_inverse=True)
    parts = np.column_stack([scoring.group_mean(each, row, len(posts)) for each in (lead, base)])
    interval = scoring.combined_interval(parts, ratio)
    return measurement(system, built_in(family, dimension), interval, len(posts), _FLAT)
