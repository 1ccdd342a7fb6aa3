"""A study's model calls: through the log, within each participant's cap, and deletable by participant."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from arena.core.call_path import current_path, digest, step
from arena.core.calls import Completion, Model, Request
from arena.llm.call_log import FILE_NAME, SETTLED
from arena.llm.identity import key_of, luck_of, served_identities
from arena.llm.registry import ModelRegistry

_OWNER = "participant"
_TURN = re.compile(r".*/turn/(\d+)")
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
    retries: Counter[int] = field(default_factory=Counter)
    """By turn: how often the participant has asked again after the model failed."""
    _calls: set[str] = field(default_factory=set)

    @property
    def used(self) -> int:
        """Calls that the log answers count too: a conversation is replayed from its start at every turn."""
        return len(self._calls)

    def spend(self, request: Request) -> None:
        call = digest(current_path(), request.messages, request.prefill, request.choices)
        if call not in self._calls and self.used >= self.most:
            raise Spent
        self._calls.add(call)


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
        turn = _TURN.match(current_path())
        retry = allowance.retries[int(turn[1])] if turn else 0
        # Last in the path, so that all chance before the call is what the bank's systems met.
        with step(*(("retry", retry) if retry else ()), _OWNER, allowance.number):
            allowance.spend(request)
            return await self.model.complete(request)


@contextmanager
def _log_in(folder: Path) -> Iterator[sqlite3.Connection | None]:
    """None before the first call."""
    if not (folder / FILE_NAME).exists():
        yield None
        return
    with closing(sqlite3.connect(folder / FILE_NAME, timeout=30, isolation_level=None)) as log:
        yield log if log.execute("SELECT 1 FROM sqlite_master WHERE name = 'calls'").fetchone() else None


def follow_models(folder: Path, models: ModelRegistry, reasoning_tokens: int) -> None:
    """File the logged calls under their models' present addresses, which are part of a call's key.

    What a participant has read must come back on replay, wherever the model is now.
    """
    answered = f"SELECT key, path, request FROM calls WHERE role = ? AND spec = ? AND {SETTLED}"
    owners = [(place.partition(" ")[0], each.system.parsed.public) for place, each in models.served.items()]
    with _log_in(folder) as log:
        for owner, (system, url) in zip(owners, models.served.values(), strict=True):
            if log is None or owners.count(owner) > 1:  # two models of one name can't be told apart
                continue
            today = next(served_identities(system, (url,), (reasoning_tokens,)))
            keys = [(key_of(today, luck_of(*call)), key) for key, *call in log.execute(answered, owner)]
            moved = [(new, old) for new, old in keys if new != old]
            with log:
                log.execute("BEGIN IMMEDIATE")
                log.executemany(f"DELETE FROM calls WHERE key = ? AND NOT {SETTLED}", [k[:1] for k in moved])
                log.executemany("UPDATE OR IGNORE calls SET key = ? WHERE key = ?", moved)


def forget_calls(folder: Path, numbers: Iterable[int]) -> None:
    """Delete these participants' calls, and every prompt that only they used, from the file itself."""
    with _log_in(folder) as log:
        if log is None:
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
