"""Reading the rows of format=outcomes, before torch or an encoder is loaded."""

from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, Field, field_validator

from arena.agents.trained_forecaster.inputs import SCORES
from arena.catalog.validation import validate
from arena.core.conversation import Speaker, Utterance, View
from arena.core.errors import InputError
from arena.core.forecast import Forecast
from arena.core.frozen import Frozen
from arena.core.labels import Labels
from arena.core.threads import Post
from arena.files.records import Record
from arena.importers.splits import thread_key


class Said(Frozen):
    speaker: Speaker
    text: str
    labels: Labels | None = None
    """Of a reply. They are a target to learn from, and never an input."""


class Outcome(Frozen):
    text: str
    node: str = ""
    samples: tuple[Labels, ...] = ()
    odds: Forecast | None = None
    reading: dict[str, float] | None = None

    @field_validator("reading")
    @classmethod
    def _in_one_order(cls, given: dict[str, float] | None) -> dict[str, float] | None:
        if given and not all(0 <= given.get(name, -1) <= 1 for name in SCORES):
            raise ValueError(f"it should be null, or give {', '.join(SCORES)}, each from 0 to 1")
        return {name: given[name] for name in SCORES} if given else None


class TurnRow(Frozen):
    model_config = ConfigDict(extra="ignore")

    post: Post
    turn: int = Field(ge=1)
    history: tuple[Said, ...]
    candidates: tuple[Outcome, ...] = Field(min_length=1)
    reader: str = ""
    """The identity of the reader that gave the candidates' ``reading``."""

    @property
    def view(self) -> View:
        history = tuple(Utterance(speaker=said.speaker, text=said.text) for said in self.history)
        return View(post=self.post, history=history, turn=self.turn)


def checked_row(record: Record) -> dict[str, Any]:
    if "candidates" not in record:
        raise InputError(f'{record.place}: no "candidates". recipe=forecaster takes format=outcomes.')
    row = validate(TurnRow, record, lambda _: record.place, noun="field")
    for candidate in row.candidates:
        if not (candidate.samples or candidate.odds):
            raise InputError(f'{record.place}: a candidate has neither "samples" nor "odds" to learn from.')
    return row.model_dump(mode="json")


def thread_of(record: Record) -> str:
    """Rows that a user wrote may name none."""
    return str(record.get("thread") or thread_key(record["post"]["title"]))


def turn_rows(rows: Sequence[dict[str, Any]]) -> list[TurnRow]:
    return [TurnRow.model_validate(row) for row in rows]
