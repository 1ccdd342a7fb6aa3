"""From the options to a finished adapter."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from arena.core.errors import InputError
from arena.llm.hf.folders import require_extra
from arena.llm.hf.loading import silence_telemetry
from arena.runs.atomic import write_atomically
from arena.runs.folder import locked
from arena.training.examples import read_examples
from arena.training.folder import LOG_FILE, is_finished, last_checkpoint, planned_record, write_record
from arena.training.options import TrainingOptions

LIBRARIES = ("torch", "transformers", "peft", "trl", "datasets")


def train_adapter(options: TrainingOptions, tell: Callable[[str], None]) -> Path:
    require_extra("arena.train", LIBRARIES)
    if options.recipe == "grpo" and options.batch_size < 2:
        raise InputError("grpo compares the answers in a batch, so batch_size must be 2 or more.")
    out = options.out.expanduser()
    examples = read_examples(options.data, options.recipe)
    record = planned_record(options, examples, LIBRARIES)
    if examples.unplaced:
        tell(f"warning: {examples.unplaced:,} rows have no post_id, so no run can refuse their posts.")
    if is_finished(out, record):
        tell("This training is finished already.")
        return out
    with locked(out):
        write_record(out, record)
        silence_telemetry()
        from arena.training.recipes import build_trainer

        trainer = build_trainer(options, examples.rows, out, tell)
        if checkpoint := last_checkpoint(out):
            tell(f"Resuming from {checkpoint}.")
        trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
        trainer.save_model()
        log = trainer.state.log_history
        write_atomically(out / LOG_FILE, json.dumps(log, indent=1) + "\n")
        write_record(out, record.model_copy(update={"finished": True}))
        for folder in out.glob("checkpoint-*"):
            shutil.rmtree(folder)
    if options.recipe == "grpo" and not any(line.get("reward_std") for line in log):
        tell(
            "warning: all answers earned the same, so nothing was learnt. Start from recipe=sft on this data."
        )
    return out
