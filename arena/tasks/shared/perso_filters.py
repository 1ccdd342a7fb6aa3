"""PerSo's filters on its items, as switches, with a funnel."""

import re
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from pydantic import Field

from arena.core.errors import InputError
from arena.core.summary import Cell, Table
from arena.core.threads import Dialogue, Pair
from arena.importers import Loaded, sample_by_post
from arena.tasks.protocol import Cases, CaseT
from arena.tasks.shared.lineup import ExamScenario

ItemT = TypeVar("ItemT", Pair, Dialogue)

_TOKEN = re.compile(r"\w+|[^\w\s]")


class PersoScenario(ExamScenario):
    min_answer_tokens: int = Field(default=0, ge=0)
    """Keep what the OP answered with at least this many words and marks. PerSo has 100."""


class Filter(NamedTuple, Generic[ItemT]):
    name: str
    on: bool
    keeps: Callable[[ItemT], bool]
    lacking: str = ""
    """Why the data does not allow it, if it doesn't."""


class Filtered(NamedTuple, Generic[ItemT]):
    items: list[ItemT]
    notes: list[str]
    tables: list[Table]
    hash: str

    def as_cases(self, cases: Sequence[CaseT]) -> Cases[CaseT]:
        return Cases(cases, self.notes, self.tables, hashes={"data": self.hash})


def answer_tokens(dialogue: Dialogue) -> int:
    """Of the OP's first answer."""
    return len(_TOKEN.findall(next((comment.text for comment in dialogue.comments if comment.by_op), "")))


def filtered(
    loaded: Loaded[ItemT], filters: Sequence[Filter[ItemT]], scenario: PersoScenario
) -> Filtered[ItemT]:
    """The limit comes last, so that it samples from what the filters leave."""
    items, notes = list(loaded.items), list(loaded.notes)
    rows: list[tuple[Cell, ...]] = []

    def record(name: str, state: str, left: list[ItemT]) -> list[ItemT]:
        rows.append((name, state, len(items) - len(left), len(left), len({item.post.id for item in left})))
        return left

    for each in filters:
        if not each.on:
            record(each.name, "off", items)
        elif each.lacking:
            record(each.name, "not applied", items)
            notes.append(f'The filter "{each.name}" was not applied: {each.lacking}.')
        elif not (items := record(each.name, "applied", list(filter(each.keeps, items)))):
            raise InputError(f'{scenario.data}: the filter "{each.name}" leaves no item.')
    if scenario.limit and scenario.limit > (posts := len({item.post.id for item in items})):
        notes.append(f"The limit is {scenario.limit} posts, and {posts} are left to sample from.")
    sample = sample_by_post(items, scenario.limit, scenario.seed)
    state = f"{scenario.limit} posts" if scenario.limit else "off"
    items = record("seeded sample", state, sample)
    table = Table(
        key="perso_filters",
        title="Filters",
        columns=("filter", "state", "dropped", "items left", "posts left"),
        rows=tuple(rows),
    )
    return Filtered(items, notes, [loaded.funnel, table], loaded.hash)
