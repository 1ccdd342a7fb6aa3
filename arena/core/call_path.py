"""The call path: where in a run some work happens. It seeds all chance and keys the call log.

A path names the seed, case, turn, role, candidate and sample, and never the system or the clock.
So concurrency can't change a result, and systems meet the same luck.
"""

import hashlib
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_path: ContextVar[str] = ContextVar("call_path", default="")


@contextmanager
def step(*parts: str | int) -> Iterator[None]:
    """Extend the call path for the work inside. Equal requests at two paths are two samples."""
    token = _path.set("/".join([_path.get(), *map(str, parts)]))
    try:
        yield
    finally:
        _path.reset(token)


@contextmanager
def once_for_the_run(name: str) -> Iterator[None]:
    """A path outside every case, so that equal calls inside it are paid for once."""
    token = _path.set(name)
    try:
        yield
    finally:
        _path.reset(token)


def current_path() -> str:
    return _path.get()


def rng(*purpose: str | int) -> random.Random:
    """A generator fixed by the call path and the purpose. Asking twice gives the same numbers."""
    return random.Random("/".join([_path.get(), *map(str, purpose)]))


def digest(*values: object) -> str:
    """A short, stable hash of JSON values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]
