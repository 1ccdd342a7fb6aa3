"""Sorting what ``data=`` lists into CMV data and the three kinds of experiment on people."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from arena.core.data_options import DataOptions
from arena.core.errors import InputError
from arena.importers import donations, rated_messages
from arena.importers.belief_traces import holds_belief_traces
from arena.importers.public_sets import BELIEF_TRACES, PERSUASION_FOR_GOOD, SCALING_PERSUASION, public_set


class DataKind(Enum):
    CMV = "CMV data"
    TRACES = "belief traces"
    DONATIONS = "PersuasionForGood"
    MESSAGES = "rated messages"


_OF_SETS = {
    BELIEF_TRACES: DataKind.TRACES,
    PERSUASION_FOR_GOOD: DataKind.DONATIONS,
    SCALING_PERSUASION: DataKind.MESSAGES,
}
_CMV_ONLY = ("columns", "subreddit", "split", "removal_list", "screen")


@dataclass(frozen=True)
class DataSource:
    """All the entries of one kind."""

    kind: DataKind
    entries: tuple[str, ...]

    def paths(self) -> list[Path]:
        """A public set is downloaded here, if it has not been."""
        return [named.fetch() if (named := public_set(each)) else _path(each) for each in self.entries]

    @property
    def credits(self) -> list[str]:
        return [named.credit for named in map(public_set, self.entries) if named]

    @property
    def label(self) -> str:
        """Without the user's folders."""
        return ", ".join(_path(each).name for each in self.entries)


def data_sources(data: str) -> dict[DataKind, DataSource]:
    """Nothing is downloaded yet. What is of no other kind is CMV data, whose reader names any fault."""
    entries = [data] if os.path.exists(_path(data)) else [*filter(None, map(str.strip, data.split(",")))]  # noqa: PTH110
    by_kind: dict[DataKind, list[str]] = {}
    for entry in entries:
        by_kind.setdefault(_kind(entry), []).append(entry)
    return {kind: DataSource(kind, tuple(own)) for kind, own in by_kind.items()}


def refuse_cmv_options(options: DataOptions, kinds: Iterable[DataKind]) -> None:
    """A split or a removal list that silently did nothing would be worse than none."""
    if DataKind.CMV not in kinds and (given := [key for key in _CMV_ONLY if getattr(options, key)]):
        raise InputError(f"{options.data}: {given[0]} applies only to CMV data. Leave it out.")


def _path(entry: str) -> Path:
    return Path(os.path.expanduser(entry))  # noqa: PTH111


def _kind(entry: str) -> DataKind:
    if named := public_set(entry):
        return _OF_SETS[named.name]
    if holds_belief_traces(path := _path(entry)):
        return DataKind.TRACES
    if donations.holds_donations(path):
        return DataKind.DONATIONS
    return DataKind.MESSAGES if rated_messages.holds_rated_messages(path) else DataKind.CMV
