"""Reading a run folder's manifest and episodes."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar, overload

from pydantic import BaseModel, ValidationError

from arena.core.call_path import digest
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.labels import using
from arena.core.manifest import FORMAT_VERSION, Entrant, Manifest

MANIFEST = "manifest.json"

ModelT = TypeVar("ModelT", bound=BaseModel)


def _slug(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:48] or "x"


def entrant_folder(run_folder: Path, entrant: Entrant) -> Path:
    return run_folder / "episodes" / f"{_slug(entrant.name)}-{entrant.identity[:8]}"


def episode_file(case_id: str, case_hash: str) -> str:
    """The hashes in the path keep an episode from ever standing in for a changed case or system."""
    return f"{_slug(case_id)}-{digest(case_id, case_hash)[:12]}.json"


def finished_files(folder: Path) -> set[str]:
    # A power cut can leave a renamed file empty; that episode is simply played again from the log.
    return {path.name for path in folder.glob("*.json") if path.stat().st_size}


def _parse(model: type[ModelT], path: Path, fix: str) -> ModelT:
    try:
        return model.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: damaged ({field + ': ' if field else ''}{first['msg']}). {fix}") from None


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder} is not a run folder: {cause}. Give the folder that a run printed.")
    try:
        version = json.loads(path.read_bytes())["format_version"]
    except (OSError, ValueError, KeyError, TypeError):
        version = FORMAT_VERSION  # the parse below names the damage
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{path}: format {version} is newer than this arena reads. Upgrade arena.")
    return _parse(Manifest, path, "Restore it, or delete it and repeat the run's command.")


class StoredEpisodes(Sequence[Episode]):
    """A run's finished episodes, by case and then by entrant. Each is read from disk when asked for."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._label_set = manifest.label_set
        folders = [entrant_folder(folder, entrant) for entrant in manifest.entrants]
        finished = {path: finished_files(path) for path in folders}
        names = [episode_file(*case) for case in manifest.cases.items()]
        self._files = [(path, name) for name in names for path in folders if name in finished[path]]
        people = {
            path for path, entrant in zip(folders, manifest.entrants, strict=True) if entrant.kind == "person"
        }
        # A person is only ever given some of the cases, so the others are not waiting.
        self.pending = sum(name not in finished[path] for name in names for path in set(folders) - people)

    def __len__(self) -> int:
        return len(self._files)

    @overload
    def __getitem__(self, index: int) -> Episode: ...
    @overload
    def __getitem__(self, index: slice) -> list[Episode]: ...
    def __getitem__(self, index: int | slice) -> Episode | list[Episode]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        folder, name = self._files[index]
        with using(self._label_set):
            return _parse(Episode, folder / name, "Delete it and repeat the run's command, which replays it.")

    def __iter__(self) -> Iterator[Episode]:
        return (self[index] for index in range(len(self)))
