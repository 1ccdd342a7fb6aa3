"""Fetching a file once, and the Winning Arguments corpus from its makers."""

import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from arena.core.caches import cache_folder
from arena.core.errors import InputError
from arena.core.secrets import without_secrets

WINNING_ARGS = "winning-args"
ADDRESS = "https://zissou.infosci.cornell.edu/convokit/datasets/winning-args-corpus/winning-args-corpus.zip"
ADDRESS_VARIABLE = "ARENA_WINNING_ARGS_URL"
CITATION = (
    "The data is ConvoKit's Winning Arguments corpus. Cite: Chenhao Tan, Vlad Niculae, Cristian "
    "Danescu-Niculescu-Mizil and Lillian Lee. 2016. Winning Arguments: Interaction Dynamics and Persuasion "
    "Strategies in Good-faith Online Discussions. Proceedings of WWW."
)
_TIMEOUT_SECONDS = 30


class DownloadError(InputError):
    """The data could not be had, so nothing is known of what it holds."""


def fetch_winning_args() -> Path:
    """The corpus's zip in the user's cache."""
    target = cache_folder() / "winning-args-corpus.zip"
    address = os.environ.get(ADDRESS_VARIABLE, ADDRESS)
    fetch(address, target, WINNING_ARGS, check=lambda file: zipfile.ZipFile(file).close())
    return target


def fetch(address: str, target: Path, label: str, check: Callable[[Path], None]) -> None:
    """Unless it is there. A file gets there only once ``check`` has raised no ValueError."""
    if target.exists():
        return
    from http.client import HTTPException

    from filelock import FileLock

    partial = target.with_name(f".{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(partial.with_suffix(".lock")):  # the shards of a job array all start at once
            if not target.exists():
                try:
                    with partial.open("wb") as file:
                        _download(address, file, label)
                    check(partial)
                    partial.replace(target)
                finally:
                    partial.unlink(missing_ok=True)
    except (OSError, HTTPException, ValueError, zipfile.BadZipFile) as error:
        raise DownloadError(
            f"could not download {without_secrets(address)} ({error}). "
            "Try again, or fetch it yourself and give data=PATH."
        ) from None


def _download(address: str, file: IO[bytes], label: str) -> None:
    from urllib.request import urlopen

    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    with urlopen(address, timeout=_TIMEOUT_SECONDS) as response:
        size = int(response.headers.get("Content-Length") or 0)
        with Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as bar:
            task = bar.add_task(f"Downloading {label}", total=size or None)
            while chunk := response.read(1 << 16):
                bar.advance(task, file.write(chunk))
    if file.tell() < size:
        raise OSError(f"only {file.tell():,} of {size:,} bytes came")
