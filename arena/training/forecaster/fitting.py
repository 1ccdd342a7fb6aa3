"""The training loop. Importing this loads torch."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch

from arena.agents.trained_forecaster.inputs import Inputs
from arena.agents.trained_forecaster.network import LAYERS, Weights, forward
from arena.core.labels import DIMENSIONS, LABELS
from arena.training.forecaster.table import HIDDEN, Table

HIDDEN_SHARE = 0.15
"""Of the turns, which are shown with their replies hidden, as a run does to measure reply gain.

Without them a hidden reply would be a shock, and that gain would be too high.
"""
LAST_ONLY_SHARE = 0.05
"""Likewise for history gain: these are shown only their last exchange."""
SENTENCE_DROPOUT = 0.5
WEIGHT_DECAY = 0.5
EMPHASIS = {"belief": 8, "emotion": 1, "intent": 1}
"""Replies tell less of belief, so at equal weights the other two would shape the network."""
_EMPHASIS = np.array([EMPHASIS[name] for name in DIMENSIONS for _ in LABELS[name]], np.float32)
_LEAST = 1e-7


class Fitted(NamedTuple):
    weights: Weights
    losses: list[float]
    """The log loss of the forecasts, summed over the dimensions by their emphasis, at each step."""


def initial_weights(chance: np.random.Generator) -> Weights:
    return {
        name: np.vstack([chance.normal(0, 0.5 * inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]).astype(
            np.float32
        )
        for name, (inputs, outputs) in LAYERS.items()
    }


def fit(
    table: Table, steps: int, batch_size: int, learning_rate: float, chance: np.random.Generator
) -> Fitted:
    weights = {name: torch.tensor(each, requires_grad=True) for name, each in initial_weights(chance).items()}
    optimiser = torch.optim.AdamW(weights.values(), learning_rate, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    losses = []
    for rows in islice(_batches(len(table.targets), batch_size, chance), steps):
        inputs, reply_labels = _shown(table, rows, chance)
        outputs = forward(torch, weights, inputs)
        loss = _log_loss(outputs.forecasts, table.targets[rows] * _EMPHASIS)
        optimiser.zero_grad()
        (loss + _log_loss(outputs.reply_labels, reply_labels)).backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
    return Fitted({name: each.detach().numpy() for name, each in weights.items()}, losses)


def _batches(size: int, batch_size: int, chance: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(chance.permutation(size), math.ceil(size / batch_size))


def _shown(table: Table, rows: np.ndarray, chance: np.random.Generator) -> tuple[Inputs, np.ndarray]:
    """The network's inputs, and the labels of the replies among them."""
    places, present, lot = table.reply_places[rows], table.present[rows], chance.random(len(rows))
    places[lot < HIDDEN_SHARE] = HIDDEN
    present[lot > 1 - LAST_ONLY_SHARE, 1:] = 0
    used, among_used = np.unique(places, return_inverse=True)
    replies = table.replies[used]
    replies = replies[:, : max(replies.any(axis=(0, 2)).sum(), 1)]
    replies *= (chance.random(replies.shape, np.float32) > SENTENCE_DROPOUT) / np.float32(
        1 - SENTENCE_DROPOUT
    )
    messages, among_used = table.messages[rows], among_used.reshape(places.shape)
    arrays = (table.candidates[rows], messages, replies, among_used, present, table.progress[rows])
    return Inputs(*map(torch.from_numpy, arrays)), table.reply_labels[places] * present


def _log_loss(probabilities: Any, targets: np.ndarray) -> Any:
    """A mean over the rows whose target is not all zeros."""
    known = max(int(targets.any(axis=-1).sum()), 1)
    return -(torch.from_numpy(targets) * (probabilities + _LEAST).log()).sum() / known
