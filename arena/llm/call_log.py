"""calls.sqlite: every call of a run, committed as its answer arrives."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from arena.core.calls import Completion
from arena.core.errors import InputError, RunStopped
from arena.llm.limits import Meter
from arena.llm.prices import Price

FILE_NAME = "calls.sqlite"
MOUNTS = Path("/proc/self/mounts")
TABLE_NAMES = ("texts", "batches", "batched", "calls")
MOST_REMEMBERED = 2000
UNSETTLED = ("transport_error", "budget")
SETTLED = f"status NOT IN {UNSETTLED}"
"""The calls that a resumed run does not make again."""

_TABLES = """
CREATE TABLE IF NOT EXISTS calls (
    key TEXT PRIMARY KEY, path TEXT, role TEXT, spec TEXT, request TEXT, usd REAL,
    text TEXT, status TEXT, detail TEXT, model TEXT,
    input_tokens INTEGER, cached_tokens INTEGER, cache_write_tokens INTEGER, output_tokens INTEGER,
    retries INTEGER, shortened INTEGER, batched INTEGER, probabilities TEXT, adaptations TEXT
);
CREATE TABLE IF NOT EXISTS texts (id TEXT PRIMARY KEY, text TEXT);
CREATE TABLE IF NOT EXISTS batches (tag TEXT PRIMARY KEY, id TEXT, size INTEGER, submitted REAL);
CREATE TABLE IF NOT EXISTS batched (
    key TEXT PRIMARY KEY, tag TEXT, usd REAL, adaptations TEXT, shortened INTEGER, result TEXT
);
"""
_ADDED_COLUMNS = ("step", "temperature", "reasoning")
"""A log from the first release gets them when it is next written to."""
_NETWORK = ("nfs", "lustre", "gpfs", "beegfs", "ceph", "cifs", "smb", "panfs", "wekafs", "afs", "9p", "fuse.")
_PLAIN_FIELDS = (
    *("text", "status", "detail", "model", "input_tokens", "cached_tokens", "cache_write_tokens"),
    *("output_tokens", "retries", "shortened", "batched"),
)
_plain_fields = attrgetter(*_PLAIN_FIELDS)
_FIND = (
    f"SELECT {', '.join(_PLAIN_FIELDS)}, probabilities, adaptations FROM calls WHERE key = ? AND {SETTLED}"
)
_ADD = f"INSERT OR REPLACE INTO calls VALUES ({', '.join('?' * 22)})"


class PlannedCall(NamedTuple):
    """What is known of a call before it is made."""

    key: str
    path: str
    role: str
    spec: str
    request: str
    """JSON, in which each message and the schema is an id in the table of texts."""
    texts: dict[str, str]
    """By id. Forks share most of theirs, so each is stored once."""


class EndedCall(NamedTuple):
    entry: PlannedCall
    completion: Completion
    usd: float | None
    step: str = ""

    def row(self) -> tuple[object, ...]:
        said = self.completion
        lists = [json.dumps(each) if each else "[]" for each in (said.probabilities, said.adaptations)]
        return (
            *self.entry[:5],
            self.usd,
            *_plain_fields(said),
            *lists,
            self.step,
            said.temperature,
            said.reasoning,
        )


class CallLog:
    """The file is opened, or made, at first use. Without a folder it is a temporary one."""

    def __init__(self, folder: Path | None) -> None:
        self._file = folder / FILE_NAME if folder else None
        self._connection: sqlite3.Connection | None = None
        self._stored_texts: set[str] = set()

    @property
    def exists(self) -> bool:
        return self._connection is not None or bool(self._file and self._file.exists())

    def find(self, key: str) -> Completion | None:
        for *plain, probabilities, adaptations in self.read(_FIND, key):
            return Completion(
                **dict(zip(_PLAIN_FIELDS, plain, strict=True)),
                probabilities=tuple(json.loads(probabilities)),
                adaptations=tuple(json.loads(adaptations)),
            )
        return None

    def add(self, calls: Sequence[EndedCall]) -> None:
        """In one transaction, which costs little more for many calls than for one."""
        if len(self._stored_texts) > MOST_REMEMBERED:
            self._stored_texts.clear()
        texts = {name: text for call in calls for name, text in call.entry.texts.items()}
        settled = [(call.entry.key,) for call in calls if call.completion.status not in UNSETTLED]
        self.write(
            (
                "INSERT OR IGNORE INTO texts VALUES (?, ?)",
                [t for t in texts.items() if t[0] not in self._stored_texts],
            ),
            (_ADD, [call.row() for call in calls]),
            ("DELETE FROM batched WHERE key = ?", settled),
        )
        self._stored_texts.update(texts)

    def reprice(self, spec: str, price: Price) -> None:
        """Bring the stored costs of one model in line with the price file."""
        cost = "cost(input_tokens, output_tokens, cached_tokens, cache_write_tokens, batched)"
        # What a call cost on its day stays, whatever the published list says later.
        stale = "usd IS NULL" if price.listed else f"usd IS NOT {cost}"
        self.read("SELECT 1")  # opens the file, or says why it can't
        self._opened().create_function("cost", 5, price.usd, deterministic=True)
        self.write((f"UPDATE calls SET usd = {cost} WHERE spec = ? AND {stale}", [(spec,)]))

    def add_spending_to(self, meter: Meter) -> None:
        sums = "count(*), total(input_tokens + output_tokens), total(usd), count(*) - count(usd)"
        ((meter.calls, tokens, meter.known_usd, meter.unpriced),) = self.read(
            f"SELECT {sums} FROM calls WHERE {SETTLED}"
        )
        meter.tokens = int(tokens)

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            return self._opened().execute(query, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from None

    def write(self, *statements: tuple[str, Iterable[Sequence[Any]]]) -> None:
        """Each statement for each of its rows, in one transaction."""
        try:
            with self._opened() as connection:
                for statement, rows in statements:
                    if rows:
                        connection.executemany(statement, rows)
        except (sqlite3.Error, OSError) as error:
            raise self._failure(error) from None

    def absorb(self, other: Path) -> None:
        """Take in another log's calls. Of two with one key, an answered one stays."""
        with reading(other) as source:
            for table in TABLE_NAMES:
                rows = source.execute(f"SELECT * FROM {table}")
                columns = ", ".join(column[0] for column in rows.description)
                marks = ", ".join("?" * len(rows.description))
                if table == "calls":
                    answered = source.execute(f"SELECT key FROM calls WHERE {SETTLED}")
                    self.write((f"DELETE FROM calls WHERE key = ? AND NOT {SETTLED}", answered))
                self.write((f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", rows))
        self.write((f"DELETE FROM batched WHERE key IN (SELECT key FROM calls WHERE {SETTLED})", [()]))

    def close(self) -> None:
        if self._connection is not None:
            # One plain file can be copied, and read where nothing may be written.
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA busy_timeout = 0")
                self._connection.execute("PRAGMA journal_mode = DELETE")
            self._connection.close()
            self._connection = None

    def _opened(self) -> sqlite3.Connection:
        self._connection = self._connection or self._connect()
        return self._connection

    def _failure(self, error: Exception) -> RunStopped:
        return RunStopped(f"{self._file or FILE_NAME} can't be written: {error}.")

    def _connect(self) -> sqlite3.Connection:
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self._file or "", timeout=30, check_same_thread=False)
        # Either commit survives the death of the process. WAL waits for no disk, but needs shared memory.
        journal = "TRUNCATE" if self._file and on_a_network(self._file) else "WAL"
        connection.executescript(
            f"PRAGMA journal_mode = {journal}; PRAGMA synchronous = NORMAL; BEGIN; {_TABLES} COMMIT;"
        )
        present = columns_of(connection)
        for column in (name for name in _ADDED_COLUMNS if name not in present):
            connection.execute(f"ALTER TABLE calls ADD COLUMN {column}")
        return connection


def columns_of(log: sqlite3.Connection) -> list[str]:
    return [name for _, name, *_ in log.execute("PRAGMA table_info(calls)")]


def is_of_first_release(folder: Path) -> bool:
    """Whether the folder has a log, and no later release has written to it."""
    with reading(folder) as log:
        return (folder / FILE_NAME).exists() and _ADDED_COLUMNS[0] not in columns_of(log)


def on_a_network(file: Path) -> bool:
    """Whether Linux has the file on a file system that several machines share."""
    mounts = (
        [line.split() for line in MOUNTS.read_text(errors="replace").splitlines()] if MOUNTS.exists() else []
    )
    kinds = {Path(place.replace(r"\040", " ")): kind for _, place, kind, *_ in mounts}
    return next((kinds[folder] for folder in file.resolve().parents if folder in kinds), "").startswith(
        _NETWORK
    )


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """A folder's log, read-only. A missing log reads as an empty one."""
    file = folder / FILE_NAME
    try:
        with closing(_read_only(file)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise InputError(
            f"{file}: the call log can't be read ({error}). Repeat the run's command to recover it."
        ) from None


def _read_only(file: Path) -> sqlite3.Connection:
    if file.exists():
        connection = sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True, timeout=30)
        try:
            if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'calls'").fetchone():
                return connection
        except sqlite3.OperationalError as error:
            # A kill during the first transaction leaves a journal that only a writer can undo.
            if error.sqlite_errorname != "SQLITE_READONLY_ROLLBACK":
                raise
            connection.close()
            return _recovered(file)
        connection.close()
    empty = sqlite3.connect(":memory:")
    empty.executescript(_TABLES)
    return empty


def _recovered(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file)
    connection.executescript(_TABLES)
    return connection


def merge_logs(into: Path, others: Iterable[Path]) -> None:
    """Add the calls of other run folders to this one's log. Doing so twice changes nothing."""
    with closing(CallLog(into)) as log:
        for other in others:
            if (other / FILE_NAME).exists() and other.resolve() != into.resolve():
                log.absorb(other)
