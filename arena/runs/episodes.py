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
from arena.runs.release import EPISODES, is_release, line_starts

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


def _parse(model: type[ModelT], path: Path, fix: str, line_at: int | None = None) -> ModelT:
    try:
        with path.open("rb") as file:
            file.seek(line_at or 0)
            return model.model_validate_json(file.read() if line_at is None else file.readline())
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


_Places = dict[tuple[str, str], tuple[Path, str, int | None]]
"""By case and entrant: the folder, the file and, in a release, where the line starts."""


def _in_release(folder: Path) -> _Places:
    return {key: (folder, EPISODES, start) for key, start in line_starts(folder)}


def _in_run(folder: Path, manifest: Manifest) -> _Places:
    names = {case: episode_file(case, hashed) for case, hashed in manifest.cases.items()}
    places: _Places = {}
    for entrant in manifest.entrants:
        finished = finished_files(own := entrant_folder(folder, entrant))
        places |= {
            (case, entrant.name): (own, name, None) for case, name in names.items() if name in finished
        }
    return places


class StoredEpisodes(Sequence[Episode]):
    """A run's finished episodes, by case and then by entrant. Each is read from disk when asked for."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._label_set = manifest.label_set
        stored = _in_release(folder) if is_release(folder) else _in_run(folder, manifest)
        wanted = [(case, entrant) for case in manifest.cases for entrant in manifest.entrants]
        self._places = [place for case, entrant in wanted if (place := stored.get((case, entrant.name)))]
        self.cases = [case for case, entrant in wanted if (case, entrant.name) in stored]
        """Of each episode."""
        # A person is only ever given some of the cases, so the others are not waiting.
        self.pending = sum((case, e.name) not in stored for case, e in wanted if e.kind != "person")

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Episode: ...
    @overload
    def __getitem__(self, index: slice) -> list[Episode]: ...
    def __getitem__(self, index: int | slice) -> Episode | list[Episode]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        folder, name, line_at = self._places[index]
        fix = "Delete it and repeat the run's command, which replays it."
        with using(self._label_set):
            return _parse(
                Episode, folder / name, fix if line_at is None else "Get the release again.", line_at
            )

    def files(self) -> list[Path]:
        """Of each episode. In a release they all share one."""
        return [folder / name for folder, name, _ in self._places]

    def __iter__(self) -> Iterator[Episode]:
        return (self[index] for index in range(len(self)))
