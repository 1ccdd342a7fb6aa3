"""A forecaster's folder: arrays and JSON, so that opening one runs no code."""

import hashlib
import io
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, ValidationError

from arena.agents.persuadees.grounded.v2.reader import reader_identity
from arena.agents.trained_forecaster.network import LAYERS, Weights
from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.llm.hf.folders import ADAPTER_CONFIG, FORECASTER_CONFIG, RECORD_FILE, read_record
from arena.llm.local.checkpoint import read_json
from arena.runs.atomic import write_atomically

WEIGHTS_FILE = "weights.npz"
MOST_REMEMBERED = 8
_TRAIN = "python -m arena.train recipe=forecaster data=PATH out=FOLDER"
_DAMAGED = "Restore it, or train again into a new folder."


class Config(Frozen):
    version: Literal[1] = 1
    """Of the inputs and the network."""
    reader: str
    """The identity of the encoders that it was trained behind."""
    remembered: int = Field(ge=1, le=MOST_REMEMBERED)
    """How many of the latest exchanges it reads: as many as the longest history in its training."""


@dataclass(frozen=True)
class Stored:
    config: Config
    members: Sequence[Weights]
    """Networks that were trained apart. A forecast is the mean of theirs."""
    identity: str
    """Of the content, wherever the folder lies."""


def write_forecaster(folder: Path, config: Config, members: Sequence[Weights]) -> None:
    packed = io.BytesIO()
    stacked = {name: np.stack([each[name] for each in members]) for name in LAYERS}
    np.savez(packed, allow_pickle=False, **stacked)
    write_atomically(folder / WEIGHTS_FILE, packed.getvalue())
    write_atomically(folder / FORECASTER_CONFIG, config.model_dump_json(indent=2) + "\n")


def forecaster_folder(name: str) -> Path:
    """The folder that a SPEC names, or an InputError that says what it is instead."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    if not name or not folder.is_dir():
        raise InputError(f'trained-forecaster: takes a folder, and "{name}" is none. Make one with: {_TRAIN}')
    if (record := read_record(folder)) and not record.finished:
        raise InputError(f"{name}: its training is unfinished. Repeat the arena.train command.")
    if (folder / ADAPTER_CONFIG).is_file():
        raise InputError(f"{name} holds a language model's adapter. Play it as hf:{name}")
    if not (folder / FORECASTER_CONFIG).is_file():
        raise InputError(
            f"{name} holds no forecaster: it has no {FORECASTER_CONFIG}. Make one with: {_TRAIN}"
        )
    if record is None:
        raise InputError(
            f"{name} has no {RECORD_FILE}, which lists the posts that it was trained on. Copy the whole "
            "folder."
        )
    return folder


def read_forecaster(name: str) -> Stored:
    folder = forecaster_folder(name)
    config = _read_config(folder / FORECASTER_CONFIG)
    stacked = _read_weights(folder / WEIGHTS_FILE)
    members = [dict(zip(stacked, each, strict=True)) for each in zip(*stacked.values(), strict=True)]
    content = hashlib.sha256(b"".join(each.tobytes() for each in stacked.values())).hexdigest()
    return Stored(config, members, digest(config.model_dump(), content))


def _read_config(path: Path) -> Config:
    try:
        config = Config.model_validate(read_json(path))
    except ValidationError:
        raise InputError(f"{path}: damaged, or written by a later release. {_DAMAGED}") from None
    if config.reader != reader_identity():
        raise InputError(f"{path}: it was trained behind other encoders than this release's. Train it again.")
    return config


def _read_weights(path: Path) -> dict[str, np.ndarray]:
    if not path.is_file():
        raise InputError(f"{path} is missing. Copy the whole folder.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as packed:
            stacked = {name: np.asarray(packed[name], np.float32) for name in LAYERS}
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path}: it does not hold a forecaster's arrays of numbers. {_DAMAGED}") from None
    count = max(stacked["cues"].shape[:1], default=0)
    for name, (inputs, outputs) in LAYERS.items():
        if stacked[name].shape != (count or 1, inputs + 1, outputs) or not np.isfinite(stacked[name]).all():
            raise InputError(f'{path}: "{name}" has the wrong shape, or is not finite. {_DAMAGED}')
    return stacked
