"""A study's model calls: through the log, within each participant's cap, and deletable by participant."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from arena.core.call_path import step
from arena.core.calls import Completion, Model, Request
from arena.llm.call_log import FILE_NAME

_OWNER = "participant"
_UNUSED_TEXTS = """
DELETE FROM texts WHERE id NOT IN (SELECT part.atom FROM calls, json_tree(calls.request) AS part
WHERE part.type = 'text')
"""


class Spent(Exception):
    """The participant has had all the calls that one may have."""


@dataclass
class Allowance:
    number: int
    most: int
    used: int = 0
    """Calls that the log answers count too: a conversation is replayed from its start at every turn."""


_allowance: ContextVar[Allowance] = ContextVar("allowance")


@contextmanager
def charged_to(allowance: Allowance) -> Iterator[None]:
    token = _allowance.set(allowance)
    try:
        yield
    finally:
        _allowance.reset(token)


@dataclass(frozen=True)
class CappedModel:
    model: Model

    @property
    def reads_tokens(self) -> bool:
        return self.model.reads_tokens

    async def complete(self, request: Request) -> Completion:
        allowance = _allowance.get()
        if allowance.used >= allowance.most:
            raise Spent
        allowance.used += 1
        # Last in the path, so that all chance before the call is what the bank's systems met.
        with step(_OWNER, allowance.number):
            return await self.model.complete(request)


def forget_calls(folder: Path, numbers: Iterable[int]) -> None:
    """Delete these participants' calls, and every prompt that only they used, from the file itself."""
    if not (folder / FILE_NAME).exists():
        return
    with closing(sqlite3.connect(folder / FILE_NAME, timeout=30, isolation_level=None)) as log:
        if not log.execute("SELECT 1 FROM sqlite_master WHERE name = 'calls'").fetchone():
            return
        log.execute("PRAGMA secure_delete = 1")
        with log:
            log.execute("BEGIN IMMEDIATE")
            paths = [(f"%/{_OWNER}/{number}",) for number in numbers]
            if deleted := log.executemany("DELETE FROM calls WHERE path LIKE ?", paths).rowcount > 0:
                log.execute(_UNUSED_TEXTS)
        if deleted:
            log.execute("VACUUM")  # pages that the log freed earlier were not overwritten
        log.execute("PRAGMA wal_checkpoint(TRUNCATE)")
