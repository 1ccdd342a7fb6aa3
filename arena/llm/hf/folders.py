"""What can be known of a model's folder without torch: its identity, and what it was trained on."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import JsonValue, ValidationError

from arena.core.call_path import digest
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.llm.local.checkpoint import read_json

RECORD_FILE = "arena_training.json"
ADAPTER_CONFIG = "adapter_config.json"
FORECASTER_CONFIG = "forecaster.json"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_MODEL_FILES = ("*.safetensors", "*model*.bin", "*config.json", "tokenizer*", "chat_template.*")
_READ_WHOLE = 2**28


class TrainingRecord(Frozen):
    """Written before the first step, so that it covers the checkpoints too."""

    settings: dict[str, JsonValue]
    """All that shapes the weights. Training resumes only under the same."""
    posts: tuple[str, ...]
    threads: tuple[str, ...]
    versions: dict[str, str]
    finished: bool = False


def require_extra(user: str, libraries: Sequence[str]) -> None:
    if missing := [name for name in libraries if find_spec(name) is None]:
        fix = "pip install 'persuasion-arena[train]', or in a checkout: pip install '.[train]'"
        raise InputError(f"{user} needs the train extra ({missing[0]} is missing). Install it with {fix}")


def model_folder(name: str) -> Path | None:
    """The folder that a name points to, or None for a name on the hub. Anything else is an InputError."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on an unknown user)
    if not path.is_dir():
        if path.exists() or not _HUB_NAME.fullmatch(name):
            example = "HuggingFaceTB/SmolLM2-135M-Instruct"
            raise InputError(f"{name} is neither a folder nor a name on the hub, such as {example}.")
        return None
    if (path / RECORD_FILE).is_file() and not _parse_record(path / RECORD_FILE).finished:
        raise InputError(f"{name}: its training is unfinished. Repeat the arena.train command.")
    if (path / FORECASTER_CONFIG).is_file():
        raise InputError(
            f"{name} holds a forecaster, and no language model. It plays as trained-forecaster:{name}"
        )
    if not any((path / file).is_file() for file in (ADAPTER_CONFIG, "config.json")):
        raise InputError(f"{name} holds no model: it has neither config.json nor {ADAPTER_CONFIG}.")
    if not any(any(path.glob(pattern)) for pattern in _MODEL_FILES[:2]):
        raise InputError(f"{name} holds no weights, such as model.safetensors. Copy the whole folder.")
    return path.resolve()


def base_of(folder: Path) -> str | None:
    """The model that an adapter sits on; None for a whole model."""
    if not (path := folder / ADAPTER_CONFIG).is_file():
        return None
    base = read_json(path).get("base_model_name_or_path")
    if not isinstance(base, str) or (Path(base) / ADAPTER_CONFIG).is_file():
        raise InputError(f'{path}: "base_model_name_or_path" must name a whole model.')
    return base


def weights_hash(name: str) -> str | None:
    """Changes when the folder is trained again, or its base is. None for a name on the hub."""
    if (folder := model_folder(name)) is None:
        return None
    files = sorted({file for pattern in _MODEL_FILES for file in folder.glob(pattern) if file.is_file()})
    own = [(file.name, _file_hash(file, file.stat().st_size, file.stat().st_ctime_ns)) for file in files]
    base = base_of(folder)
    return digest(own, base and weights_hash(base))


@cache
def _file_hash(path: Path, size: int, changed: int) -> str:
    """A whole model's gigabytes count by size and date, as reading them would hold up every start."""
    if size > _READ_WHOLE:
        return digest(size, path.stat().st_mtime_ns)
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_record(folder: Path) -> TrainingRecord | None:
    """Of a folder that arena.train wrote, or of one of its checkpoints."""
    homes = [folder, folder.parent] if folder.name.startswith("checkpoint-") else [folder]
    found = (home / RECORD_FILE for home in homes if (home / RECORD_FILE).is_file())
    return next(map(_parse_record, found), None)


def _parse_record(path: Path) -> TrainingRecord:
    try:
        return TrainingRecord.model_validate(read_json(path))
    except ValidationError:
        raise InputError(f"{path}: damaged. Restore it, or train again into a new folder.") from None
