"""A run folder: loading it, locking it and writing into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from arena.core.errors import InputError
from arena.core.manifest import Manifest
from arena.core.summary import Summary
from arena.runs.atomic import write_atomically
from arena.runs.episodes import MANIFEST, StoredEpisodes, read_manifest
from arena.runs.release import is_release
from arena.runs.usage import Usage, read_usage

if TYPE_CHECKING:
    from arena.tasks.protocol import AnyTask


EXAM = "exam"
"""The folder, inside a live run's, of the exam that followed it."""


@dataclass(frozen=True)
class Run:
    """A stored run: its ``folder``, ``manifest``, ``episodes`` and ``summary``."""

    folder: Path
    manifest: Manifest
    episodes: StoredEpisodes

    @property
    def pending(self) -> int:
        return self.episodes.pending

    @cached_property
    def usage(self) -> Usage:
        return read_usage(self.folder)

    @property
    def calls(self) -> dict[str, int]:
        if is_release(self.folder):  # it holds no log
            return self.summary.calls
        return {str(status): count for status, count in self.usage.calls.items()}

    @property
    def task(self) -> "AnyTask":
        from arena.tasks.registry import find_task

        return find_task(self.manifest.task)

    @property
    def headline(self) -> tuple[str, ...]:
        """The metrics that lead its results."""
        return self.summary.headline or tuple(dict.fromkeys((*self.manifest.leading, *self.task.headline)))

    @cached_property
    def summary(self) -> Summary:
        """The stored summary.json."""
        path = self.folder / "summary.json"
        try:
            return Summary.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            fix = f"python -m arena.score run={self.folder}"
            raise InputError(f"{path} is missing or damaged. Write it again with: {fix}") from None


def load_run(folder: str | Path) -> Run:
    """Open a stored run. It needs no key."""
    path = Path(folder).expanduser()
    manifest = read_manifest(path)
    return Run(path, manifest, StoredEpisodes(path, manifest))


def with_summary(run: Run, summary: Summary) -> Run:
    """The run with a summary that is not the stored one."""
    scored = replace(run)
    vars(scored)["summary"] = summary
    return scored


def with_exam(run: Run) -> list[Run]:
    """The run, and the exam that followed it if that has been scored."""
    scored = run.manifest.settings.get("exam") and (run.folder / EXAM / "summary.json").is_file()
    return [run, load_run(run.folder / EXAM)] if scored else [run]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=2) + "\n")


@contextmanager
def locked(folder: Path, wait: float = 0) -> Iterator[None]:
    """Hold the folder against other processes. The system lets go of the lock when its holder dies."""
    from filelock import FileLock, Timeout

    if is_release(folder):
        raise InputError(f"{folder} is a release, which is only ever read. Give another out=.")
    lock = FileLock(folder / ".lock", timeout=wait)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder} is in use by another run. Wait for it, or give another out=.") from None
    except OSError as error:
        raise InputError(f"{folder} can't be a run folder: {error.strerror}. Give another out=.") from None
    try:
        yield
    finally:
        lock.release()
