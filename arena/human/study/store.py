"""study.sqlite: who joined and what they answered. Every result can be written again from it."""

import hmac
import json
import secrets
import sqlite3
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from arena.core.errors import InputError
from arena.human.study.steps import Answer, Answers, Form

FORMAT_VERSION = 1
PRIVATE = "study"
"""The folder, inside the run folder, that holds the store and so the secret links."""
STORE = f"{PRIVATE}/study.sqlite"

_TABLES = f"""
BEGIN;
CREATE TABLE study (secret TEXT, started REAL, settings TEXT);
CREATE TABLE participants (
    number INTEGER PRIMARY KEY, token TEXT UNIQUE, platform_id TEXT UNIQUE, pilot INTEGER, items TEXT,
    joined REAL, finished REAL, withdrawn INTEGER DEFAULT 0
);
CREATE TABLE answers (
    number INTEGER, step TEXT, answer TEXT, at REAL, seconds REAL, passed INTEGER, PRIMARY KEY (number, step)
);
CREATE TABLE work (
    number INTEGER, item TEXT, done INTEGER, calls INTEGER, case_id TEXT, episode TEXT,
    PRIMARY KEY (number, item)
);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
# A store from the first release gets these when it is opened. That release also ended a conversation
# as if nobody had moved when the model wrote nothing.
_ADDED = """
BEGIN;
CREATE TABLE IF NOT EXISTS drafts (number INTEGER PRIMARY KEY, stamp TEXT, form TEXT);
CREATE TABLE IF NOT EXISTS cut_short (number INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS withdrawn_ids (hash TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO cut_short SELECT number FROM work
    WHERE done AND json_extract(episode, '$.ending') IN ('no_candidate', 'cut_short');
UPDATE work SET episode = json_set(episode, '$.ending', 'cut_short')
    WHERE json_extract(episode, '$.ending') = 'no_candidate';
COMMIT;
"""
_PARTICIPANTS = """
SELECT participants.*, count(step), count(passed), total(passed = 0), coalesce(max(at), joined),
    number IN cut_short
FROM participants LEFT JOIN answers USING (number) WHERE {} GROUP BY number ORDER BY number
"""
_PRESENT = "EXISTS (SELECT 1 FROM participants WHERE number = ?1 AND NOT withdrawn)"


class Participant(NamedTuple):
    number: int
    token: str
    platform_id: str | None
    pilot: bool
    items: tuple[str, ...]
    joined: float
    finished: float | None
    withdrawn: bool
    answers: int
    checks: int
    failed_checks: int
    last_answer: float
    cut_short: bool
    """Whether a failure or the cap on calls ended a conversation of theirs."""

    @property
    def kind(self) -> str:
        return "pilot" if self.pilot else "person"

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number:03}"


class Work(NamedTuple):
    """How far a participant is with one item."""

    done: bool
    calls: int
    case: str | None
    episode: str | None
    """As JSON."""


class StoredAnswer(NamedTuple):
    number: int
    step: str
    answer: Answer
    seconds: float


def settings_at_start(folder: Path) -> dict[str, JsonValue]:
    """What the study in this folder last started with. Empty for a new one."""
    address = f"{(folder / STORE).resolve().as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as store:
        for (settings,) in store.execute("SELECT settings FROM study"):
            return dict(json.loads(settings))
    return {}  # opening the store itself names any damage


class StudyStore:
    """A write is on the disk when its method returns. Nothing is written for one who has withdrawn."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / STORE
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        try:
            self._db = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
            self._prepare()
            self.secret, self.started = self._db.execute("SELECT secret, started FROM study").fetchone()
        except sqlite3.Error as error:
            raise InputError(f"{self._path} can't be read: {error}. Restore it from a copy.") from None

    def _prepare(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(f"{self._path}: format {version} is newer than this arena reads. Upgrade arena.")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete=1")
        if version == 0:
            self._db.executescript(_TABLES)
        self._db.executescript(_ADDED)
        first = secrets.token_hex(32), time.time()
        self._db.execute("INSERT INTO study SELECT ?, ?, '{}' WHERE NOT EXISTS (SELECT 1 FROM study)", first)

    def fix(self, settings: Mapping[str, JsonValue]) -> None:
        """Keep the settings, or refuse them if people have already answered under others."""
        stored = json.loads(self._db.execute("SELECT settings FROM study").fetchone()[0])
        changed = [key for key in stored if key in settings and stored[key] != settings[key]]
        if changed and self.participants():
            was, now = ("not given" if v is None else v for v in (stored[changed[0]], settings[changed[0]]))
            raise InputError(
                f"{self._path.parents[1]} has participants, and {changed[0]} was {was} and is now {now}. "
                "Put it back, or give another out=."
            )
        self._db.execute("UPDATE study SET settings = ?", (json.dumps(settings),))

    def participants(self) -> list[Participant]:
        return self._participants("1")

    def participant(self, token: str) -> Participant | None:
        return next(iter(self._participants("token = ?", token)), None)

    def _participants(self, condition: str, *values: str) -> list[Participant]:
        rows = map(Participant._make, self._db.execute(_PARTICIPANTS.format(condition), values))
        return [
            row._replace(items=tuple(json.loads(str(row.items))), failed_checks=int(row.failed_checks))
            for row in rows
        ]

    def enrol(self, token: str, platform_id: str | None, pilot: bool, items: Sequence[str]) -> None:
        self._db.execute(
            "INSERT INTO participants (token, platform_id, pilot, items, joined) VALUES (?,?,?,?,?)",
            (token, platform_id, pilot, json.dumps(items), time.time()),
        )

    def _hashed(self, platform_id: str) -> str:
        return hmac.new(self.secret.encode(), f"id {platform_id}".encode(), "sha256").hexdigest()

    def has_joined(self, platform_id: str) -> bool:
        query = "SELECT 1 FROM participants WHERE platform_id = ?"
        return bool(self._db.execute(query, (platform_id,)).fetchone())

    def has_withdrawn(self, platform_id: str) -> bool:
        query = "SELECT 1 FROM withdrawn_ids WHERE hash = ?"
        return bool(self._db.execute(query, (self._hashed(platform_id),)).fetchone())

    def name_by_id(self, number: int, platform_id: str) -> bool:
        """Give an unused id to a participant who has none."""
        if self.has_joined(platform_id) or self.has_withdrawn(platform_id):
            return False
        update = "UPDATE participants SET platform_id = ? WHERE number = ? AND platform_id IS NULL"
        return bool(self._db.execute(f"{update} AND NOT withdrawn", (platform_id, number)).rowcount)

    def keep_draft(self, number: int, stamp: str, form: Form) -> None:
        insert = f"INSERT OR REPLACE INTO drafts SELECT ?1, ?2, ?3 WHERE {_PRESENT}"
        self._db.execute(insert, (number, stamp, json.dumps(form, ensure_ascii=False)))

    def draft(self, number: int, stamp: str) -> Form:
        rows = self._db.execute("SELECT form FROM drafts WHERE number = ? AND stamp = ?", (number, stamp))
        return next((json.loads(form) for (form,) in rows), {})

    def add_answer(self, number: int, step: str, answer: Answer, seconds: float, passed: bool | None) -> None:
        """The first answer to a step stands."""
        self._db.execute(
            f"INSERT OR IGNORE INTO answers SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE {_PRESENT}",
            (number, step, json.dumps(answer, ensure_ascii=False), time.time(), seconds, passed),
        )
        self._db.execute("DELETE FROM drafts WHERE number = ?", (number,))

    def answers(self, number: int) -> Answers:
        rows = self._db.execute("SELECT step, answer FROM answers WHERE number = ?", (number,))
        return {step: json.loads(answer) for step, answer in rows}

    def every_answer(self) -> list[StoredAnswer]:
        rows = self._db.execute("SELECT number, step, answer, seconds FROM answers ORDER BY number, rowid")
        return [StoredAnswer(number, step, json.loads(text), seconds) for number, step, text, seconds in rows]

    def keep_work(self, number: int, item: str, work: Work) -> bool:
        insert = f"INSERT OR REPLACE INTO work SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE {_PRESENT}"
        return bool(self._db.execute(insert, (number, item, *work)).rowcount)

    def work(self, number: int) -> dict[str, Work]:
        rows = self._db.execute("SELECT * FROM work WHERE number = ?", (number,))
        return {item: Work(*rest) for _, item, *rest in rows}

    def played(self) -> list[tuple[int, str]]:
        """The participant and the case of each episode."""
        query = "SELECT number, case_id FROM work WHERE case_id IS NOT NULL ORDER BY number, item"
        return self._db.execute(query).fetchall()

    def cut_short(self, number: int) -> None:
        self._db.execute(f"INSERT OR IGNORE INTO cut_short SELECT ?1 WHERE {_PRESENT}", (number,))

    def finish(self, number: int) -> None:
        update = (
            "UPDATE participants SET finished = ? WHERE number = ? AND finished IS NULL AND NOT withdrawn"
        )
        self._db.execute(update, (time.time(), number))

    def withdraw(self, who: Participant) -> None:
        """What stays is that somebody withdrew, their link, and a hash by which their id can't join again."""
        number = who.number
        with self._db:
            self._db.execute("BEGIN")
            if who.platform_id:
                barred = (self._hashed(who.platform_id),)
                self._db.execute("INSERT OR IGNORE INTO withdrawn_ids VALUES (?)", barred)
            for table in ("answers", "work", "drafts", "cut_short"):
                self._db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))
            blank = "withdrawn = 1, platform_id = NULL, items = '[]', joined = 0, finished = NULL"
            self._db.execute(f"UPDATE participants SET {blank} WHERE number = ?", (number,))
        self.scrub()

    def scrub(self) -> None:
        """Deleted rows linger in the write-ahead log until it is emptied."""
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._db.close()
