"""resume.json: what a run folder remembers, so that it outlives the loss of its manifest or its log."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.manifest import Entrant, Manifest
from arena.llm.call_log import SETTLED, UNSETTLED, reading
from arena.llm.identity import Earlier
from arena.runs.atomic import write_atomically
from arena.runs.episodes import MANIFEST, read_manifest

RECORD = "resume.json"


class Spending(Frozen):
    calls: int = 0
    usd: float = 0.0
    """Of the calls whose price is known."""

    def __add__(self, other: "Spending") -> "Spending":
        return Spending(calls=self.calls + other.calls, usd=self.usd + other.usd)

    def beyond(self, other: "Spending") -> "Spending":
        calls = max(self.calls - other.calls, 0)
        return Spending(calls=calls, usd=max(self.usd - other.usd, 0.0) if calls else 0.0)


class Record(Frozen):
    manifest: Manifest
    addresses: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Where each served model has been, by role and name. The latest is first."""
    entrants: tuple[Entrant, ...] = ()
    """Those of every sitting."""
    reasoning_tokens: tuple[int, ...] = ()
    spent: Spending = Spending()
    """In all, when the last sitting ended."""
    lost: Spending = Spending()
    """The part of that which no log holds any more."""

    @property
    def earlier(self) -> Earlier:
        return Earlier(self.addresses, self.reasoning_tokens, self.lost.calls, self.lost.usd)


def read_record(folder: Path) -> Record | None:
    """None for a new folder, and for one of the first release."""
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes())
    except (OSError, ValueError):
        return None


def write_record(folder: Path, record: Record) -> None:
    write_atomically(folder / RECORD, record.model_dump_json())


def stored_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, or else the copy of it. A damaged one without a copy is an error."""
    try:
        return read_manifest(folder)
    except InputError as error:
        if (record := read_record(folder)) and "Upgrade arena" not in str(error):
            return record.manifest
        if (folder / MANIFEST).exists():
            raise
        return None


def logged_spending(folders: Iterable[Path]) -> Spending:
    """A call that is in several of the logs counts once."""
    costs: dict[str, float | None] = {}
    for folder in folders:
        with reading(folder) as log:
            costs.update(log.execute(f"SELECT key, usd FROM calls WHERE {SETTLED}"))
    return Spending(calls=len(costs), usd=sum(filter(None, costs.values())))


def summarised_spending(folder: Path) -> Spending:
    """All that a folder of the first release remembers of it outside the log."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        calls = json.loads((folder / "summary.json").read_bytes())["calls"]
        return Spending(calls=sum(count for status, count in calls.items() if status not in UNSETTLED))
    return Spending()
