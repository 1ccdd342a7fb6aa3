"""The folder that training writes: whether it may go on there, and from which checkpoint."""

import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import MAY_CHANGE
from arena.llm.hf.folders import RECORD_FILE, TrainingRecord, model_folder, read_record, weights_hash
from arena.runs.atomic import write_atomically
from arena.training.examples import Examples
from arena.training.options import TrainingOptions

LOG_FILE = "training_log.json"


def planned_record(options: TrainingOptions, examples: Examples, libraries: Sequence[str]) -> TrainingRecord:
    """A model that is trained further has also seen the posts of its earlier training."""
    tunes = options.recipe != "forecaster"
    start = model_folder(options.model) if tunes else None
    earlier = read_record(start) if start else None
    free = {name for name, field in TrainingOptions.model_fields.items() if MAY_CHANGE in field.metadata}
    hashes = {"hash of the data": digest(examples.rows)}
    model = {"hash of the model": weights_hash(options.model)} if tunes else {}
    return TrainingRecord(
        settings=options.model_dump(mode="json", exclude=free | options.idle_keys) | hashes | model,
        posts=tuple(sorted(examples.posts.union(earlier.posts if earlier else ()))),
        threads=tuple(sorted(examples.threads.union(earlier.threads if earlier else ()))),
        versions={library: version(library) for library in libraries},
    )


def is_finished(out: Path, planned: TrainingRecord) -> bool:
    """Whether the folder holds this training, done. Refuses a folder that holds other work."""
    stored = read_record(out) if (out / RECORD_FILE).is_file() else None
    if stored is None:
        if out.is_file() or (out.is_dir() and any(path.name != ".lock" for path in out.iterdir())):
            raise InputError(f"{out} holds other files than a training. Give a new or empty folder as out=.")
        return False
    if stored.finished or last_checkpoint(out):
        for key, now in planned.settings.items():
            if (before := stored.settings.get(key, now)) != now:
                change = f"{key} was {json.dumps(before)} and is now {json.dumps(now)}"
                raise InputError(f"{out} can't be resumed: {change}. Put it back, or give another out=.")
    return stored.finished


def last_checkpoint(out: Path) -> Path | None:
    """The trainer writes its state last, so a checkpoint without a whole one was interrupted."""
    steps = {}
    for state in out.glob("checkpoint-*/trainer_state.json"):
        try:
            steps[state.parent] = int(json.loads(state.read_bytes())["global_step"])
        except (ValueError, KeyError, TypeError):
            continue
    return max(steps, key=lambda folder: steps[folder], default=None)


def write_record(out: Path, record: TrainingRecord) -> None:
    write_atomically(out / RECORD_FILE, record.model_dump_json(indent=2) + "\n")
