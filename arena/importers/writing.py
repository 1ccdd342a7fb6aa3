"""Writing clean threads as JSON Lines."""

import os
from collections.abc import Iterable
from pathlib import Path

from arena.core.errors import InputError
from arena.core.threads import Thread
from arena.files.archives import files_at

_OTHER_SUFFIXES = {".bz2", ".csv", ".gz", ".tar", ".tsv", ".xlsx", ".xz", ".zip", ".zst"}


def thread_line(thread: Thread) -> str:
    """The fixed fields always, and the optional ones where they are known."""
    line = thread.model_dump_json(exclude_defaults=True)
    if not thread.comments:
        line = line.removesuffix("}") + ',"comments":[]}'
    for separator in "\x85\u2028\u2029":  # some readers end a line at these
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def check_destination(out: Path, inputs: Iterable[Path]) -> None:
    if out.suffix.lower() in _OTHER_SUFFIXES:
        raise InputError(f"{out}: the output is plain JSON Lines. Give a name that ends in .jsonl.")
    if not out.exists():
        return
    if not out.is_file():
        raise InputError(f"{out}: this is not a file. Give a name such as {out / 'threads.jsonl'}.")
    if any(out.samefile(file) for path in inputs for file in files_at(path)):
        raise InputError(f"{out}: this file is part of the input. Give out= another place.")


def write_threads(threads: Iterable[Thread], out: Path) -> None:
    """The file appears whole or not at all, and an earlier one stays until then."""
    target = out.resolve()
    partial = target.with_name(f".arena-{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = partial.open("w", encoding="utf-8", newline="\n")
        try:
            with file:
                file.writelines(map(thread_line, threads))
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{out}: cannot write here ({error.strerror}). Give out= another place.") from None
