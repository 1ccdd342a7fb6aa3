"""The count of what was read, repaired and dropped."""

from collections import Counter
from typing import Literal

from arena.core.summary import Table

Step = Literal["read", "repaired", "deltas", "dropped", "kept"]
_ORDER = ("read", "repaired", "deltas", "dropped", "kept")
_MOST_NOTES = 20


class Funnel:
    def __init__(self) -> None:
        self._counts: Counter[tuple[Step, str]] = Counter()
        self._notes: dict[str, None] = {}
        self.replies: Counter[bool] = Counter()
        """The comments that name a parent, by whether it was found."""

    def add(self, step: Step, what: str, count: int = 1) -> None:
        self._counts[step, what] += count

    def count(self, step: Step, what: str) -> int:
        return self._counts[step, what]

    def note(self, text: str) -> None:
        self._notes[text] = None

    def notes(self) -> tuple[str, ...]:
        notes = tuple(self._notes)
        if len(notes) <= _MOST_NOTES:
            return notes
        half = _MOST_NOTES // 2
        return (*notes[:half], f"({len(notes) - _MOST_NOTES} more notes on the data.)", *notes[-half:])

    def dropped(self) -> str:
        """What was dropped, in a few words, to explain why nothing is left."""
        reasons = [f"{count} {what}" for (step, what), count in self._counts.items() if step == "dropped"]
        return f" Dropped: {'; '.join(sorted(reasons))}." if reasons else ""

    def table(self) -> Table:
        rows = [(step, what, count) for (step, what), count in self._counts.items() if count]
        rows.sort(key=lambda row: (_ORDER.index(row[0]), row[1]))
        return Table(key="funnel", title="Data funnel", columns=("step", "what", "count"), rows=tuple(rows))
