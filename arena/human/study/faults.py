"""What has gone wrong since the server started, and whether it still holds. For the researcher's eyes."""

import time
from typing import Literal, NamedTuple

from arena.core.systems import without_secrets

MOST_KEPT = 20
Part = Literal["model", "results"]


class Fault(NamedTuple):
    text: str
    last_seen: float
    broken: Part | None
    """What has not worked since. None for a single event, and once the part works again."""


class Faults:
    def __init__(self) -> None:
        self._by_text: dict[str, Fault] = {}

    def note(self, text: str, broken: Part | None = None) -> None:
        shown = without_secrets(text)
        self._by_text.pop(shown, None)
        self._by_text[shown] = Fault(shown, time.time(), broken)
        if len(self._by_text) > MOST_KEPT:
            del self._by_text[next(iter(self._by_text))]

    def works_again(self, part: Part) -> None:
        for text, fault in self._by_text.items():
            if fault.broken == part:
                self._by_text[text] = fault._replace(broken=None)

    def latest_first(self) -> list[Fault]:
        return list(reversed(self._by_text.values()))
