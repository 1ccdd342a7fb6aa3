"""The numbers behind a reading: constants.yaml, and the heads in heads.npz that it describes."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v1.strength import Fit
from arena.agents.persuadees.grounded.v2.constants import Constant
from arena.catalog.yaml_files import read_yaml
from arena.core.call_path import digest
from arena.core.frozen import Frozen

CONSTANTS_FILE = Path(__file__).with_name("constants.yaml")
HEADS_FILE = Path(__file__).with_name("heads.npz")

Head = Literal["sense", "word_fit", "content", "cohesion", "side"]
HEADS: tuple[Head, ...] = get_args(Head)
Ramp = Constant[tuple[float, float]]


class Constants(Frozen):
    version: Literal[2]
    heads: dict[Head, Constant[str]]
    """What each gives the log odds of."""
    strength: Constant[tuple[Fit, ...]]
    """Fit i has seen no thread of fold i."""
    set_weights: Constant[dict[str, float]]
    sensible_sentence: Constant[float]
    telling_sentence: Constant[float]
    belonging_sentence: Ramp
    fitting_word: Ramp
    full_post: Ramp
    conviction: Ramp
    looping: Ramp
    rare_words: Constant[dict[str, float]]
    most_specific_words: Constant[float]
    sense: Ramp
    cohesion: Ramp
    opposition: Ramp
    wrong_aim: Constant[dict[str, str]]
    wrong_aim_entailed: Ramp
    relevance: Ramp
    relevance_to_a_title: Ramp
    most_strength: Ramp
    substance: Ramp
    short_message: Ramp
    pressure: Ramp
    civility_after_abuse: Constant[float]
    gates: Constant[dict[str, tuple[float, float]]]

    @property
    def identity(self) -> str:
        """Of the values alone, so that a note can be reworded."""
        values = self.model_dump(mode="json", exclude={"version", "heads"})
        weights = hashlib.sha256(b"".join(shipped_heads()[head].tobytes() for head in HEADS)).hexdigest()
        return digest({name: entry["value"] for name, entry in values.items()}, weights)


@cache
def shipped_constants() -> Constants:
    return Constants.model_validate(read_yaml(CONSTANTS_FILE).fields)


@cache
def shipped_heads() -> dict[str, Floats]:
    """A row of weights for each fold, with the intercept last. Row i has seen no thread of fold i."""
    with np.load(HEADS_FILE) as heads:
        return dict(heads)


def log_odds(head: Head, fold: int, vector: Floats) -> float:
    weights = shipped_heads()[head][fold]
    return float(weights[:-1] @ vector + weights[-1])
