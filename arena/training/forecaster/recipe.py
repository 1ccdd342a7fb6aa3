"""From the options to a finished forecaster."""

import json
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from arena.agents.persuadees.grounded.v2.reader import reader_identity
from arena.agents.trained_forecaster.folder import Config, write_forecaster
from arena.core.errors import InputError
from arena.llm.hf.folders import require_extra
from arena.runs.atomic import write_atomically
from arena.runs.folder import locked
from arena.training.examples import read_examples
from arena.training.folder import LOG_FILE, is_finished, planned_record, write_record
from arena.training.forecaster.table import table_of
from arena.training.forecaster.turns import turn_rows
from arena.training.options import TrainingOptions

LIBRARIES = ("torch",)
MEMBERS = 5
LEARNING_RATE = 5e-3
LOG_LINES = 20


def train_forecaster(options: TrainingOptions, tell: Callable[[str], None]) -> Path:
    """It takes minutes, so it keeps no checkpoints: an interrupted training starts again."""
    require_extra("arena.train", LIBRARIES)
    out, examples = options.out.expanduser(), read_examples(options.data, options.recipe)
    record, rows = planned_record(options, examples, LIBRARIES), turn_rows(examples.rows)
    if is_finished(out, record):
        tell("This training is finished already.")
        return out
    if not any(said.speaker == "persuadee" for row in rows for said in row.history):
        tell("warning: no row holds an earlier reply, so it can't learn to read one. Use turns=2 or more.")
    with locked(out):
        write_record(out, record)
        table = table_of(rows, tell)
        if options.shuffle_replies:
            table = table.with_shuffled_replies(options.seed)
        from arena.training.forecaster.fitting import fit

        steps = options.steps or math.ceil(options.epochs * math.ceil(len(rows) / options.batch_size))
        tell(f"Training {MEMBERS} networks on {len(rows):,} turns of {len(examples.posts):,} posts.")
        members, log = [], []
        for member, chance in enumerate(np.random.default_rng(options.seed).spawn(MEMBERS), 1):
            # Such small steps gain nothing from threads, and their sums would depend on how many there are.
            with threadpool_limits(1):
                fitted = fit(table, steps, options.batch_size, options.learning_rate or LEARNING_RATE, chance)
            if not all(np.isfinite(each).all() for each in fitted.weights.values()):
                raise InputError("the training diverged. Give a lower learning_rate.")
            parts = np.array_split(np.arange(steps), min(steps, LOG_LINES))
            losses = {int(part[-1]) + 1: float(np.mean(np.take(fitted.losses, part))) for part in parts}
            log += [{"network": member, "step": step, "loss": loss} for step, loss in losses.items()]
            tell(
                f"Network {member}: loss {fitted.losses[0]:.2f} at first, {losses[steps]:.2f} after "
                f"{steps:,} steps."
            )
            members.append(fitted.weights)
        write_forecaster(out, Config(reader=reader_identity(), remembered=table.remembered), members)
        write_atomically(out / LOG_FILE, json.dumps(log, indent=1) + "\n")
        write_record(out, record.model_copy(update={"finished": True}))
    return out
