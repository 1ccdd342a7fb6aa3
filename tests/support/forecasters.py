"""A forecaster's folder with random weights, which needs no torch."""

import numpy as np

from arena.agents.persuadees.grounded.v2.reader import reader_identity
from arena.agents.trained_forecaster.folder import Config, write_forecaster
from arena.agents.trained_forecaster.inputs import SCORES
from arena.agents.trained_forecaster.network import LAYERS
from arena.llm.hf.folders import TrainingRecord
from arena.training.folder import write_record


def untrained_forecaster(folder, posts=(), threads=(), seed=0, finished=True):
    """Gives its SPEC."""
    chance = np.random.default_rng(seed)
    weights = {
        name: chance.normal(0, inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
        for name, (inputs, outputs) in LAYERS.items()
    }
    write_forecaster(folder, Config(reader=reader_identity(), remembered=2), [weights])
    write_record(
        folder, TrainingRecord(settings={}, posts=posts, threads=threads, versions={}, finished=finished)
    )
    return f"trained-forecaster:{folder}"


def read_by_length(post, message, earlier):
    """In place of the reader of grounded, where a test is not about that."""
    return dict.fromkeys(SCORES, 1.0) | {"strength": min(len(message) / 100, 1)}
