"""The network, written once for two array libraries: torch trains it, and numpy plays it."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any, NamedTuple

from arena.agents.trained_forecaster.inputs import MESSAGE_SIZE, Inputs
from arena.core.labels import DIMENSIONS, LABELS
from arena.llm import embedding

_ENDS = [0, *accumulate(len(LABELS[name]) for name in DIMENSIONS)]
COLUMNS = {name: slice(*ends) for name, ends in zip(DIMENSIONS, pairwise(_ENDS), strict=True)}
"""Where each dimension's labels lie among all."""
LABEL_COUNT = _ENDS[-1]
_CUES, _MANNER, _EVIDENCE, _HIDDEN = 96, 8, 32, 64

LAYERS = {
    "cues": (embedding.DIMENSIONS, _CUES),
    "reply_labels": (_CUES, LABEL_COUNT),
    "manner": (_CUES, _MANNER),
    "exchange": (MESSAGE_SIZE + LABEL_COUNT + _MANNER, _HIDDEN),
    "evidence": (_HIDDEN, _EVIDENCE),
    "person": (3 * _EVIDENCE + 2, _HIDDEN),
    "candidate": (MESSAGE_SIZE, _HIDDEN),
    "hidden": (_HIDDEN, _HIDDEN),
    "forecast": (_HIDDEN, LABEL_COUNT),
}
"""The inputs and outputs of each. Its weights have one more row, which is the bias."""
_SENTENCE_SCALE = embedding.DIMENSIONS**0.5
"""Brings the features of a unit vector to a size of about 1."""

Weights = Mapping[str, Any]


class Outputs(NamedTuple):
    """Probabilities, with the labels of all dimensions side by side in the last axis."""

    forecasts: Any
    """By turn and candidate."""
    reply_labels: Any
    """By turn and exchange: what it takes each earlier reply to have been."""


def forward(arrays: ModuleType, weights: Weights, inputs: Inputs) -> Outputs:
    """``arrays`` is numpy or torch.

    A reply tells of the person only beside the message that it answered: to yield to a weak message is not
    to yield to a strong one. So the two are read together, and the exchanges are then pooled.
    """

    def layer(name: str, *parts: Any) -> Any:
        return arrays.concatenate(parts, -1) @ weights[name][:-1] + weights[name][-1]

    def probabilities(scores: Any) -> Any:
        parts = (scores[..., columns] for columns in COLUMNS.values())
        raised = (arrays.exp(part - arrays.amax(part, -1)[..., None]) for part in parts)
        return arrays.concatenate([part / part.sum(-1)[..., None] for part in raised], -1)

    is_sentence = (inputs.replies != 0).any(-1)[..., None]
    cues = arrays.amax(layer("cues", _SENTENCE_SCALE * inputs.replies).clip(0) * is_sentence, -2)
    cues = cues[inputs.reply_places]
    reply_labels = probabilities(layer("reply_labels", cues))
    exchange = layer("exchange", inputs.messages, 2 * reply_labels, arrays.tanh(layer("manner", cues)))
    evidence = layer("evidence", exchange.clip(0)) * inputs.present
    total, count = evidence.sum(1), inputs.present.sum(1).clip(1)
    person = layer("person", total / 2, total / count, evidence[:, 0], inputs.progress)
    hidden = (person[:, None] + layer("candidate", inputs.candidates)).clip(0)
    return Outputs(probabilities(layer("forecast", hidden + layer("hidden", hidden).clip(0))), reply_labels)
