"""Who took part: who is scored, what a reader is told of the rest, and the two tables for the researcher."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from arena.core.cells import csv_text
from arena.core.summary import Cell, Table
from arena.human.study.endings import FAILURE
from arena.human.study.store import Participant, StoredAnswer

PILOT = "PILOT: these answers come from scripts or trial runs. No number here describes people."
COLUMNS = (
    "participant",
    "status",
    "scored",
    "pages",
    "checks",
    "checks failed",
    "median seconds",
    "even share",
)
_UNTIMED = ("instructions", "practice", "feedback", "questionnaire", "check ", FAILURE)


@dataclass(frozen=True)
class Roster:
    everyone: Sequence[Participant]
    drop_inattentive: bool

    @cached_property
    def _present(self) -> list[Participant]:
        return [who for who in self.everyone if not who.withdrawn]

    @cached_property
    def _considered(self) -> list[Participant]:
        """Pilots are scored only while no person has joined, so the two are never pooled."""
        people = any(not who.pilot for who in self.everyone)
        return [who for who in self._present if not (people and who.pilot)]

    @cached_property
    def scored(self) -> dict[int, Participant]:
        return {w.number: w for w in self._considered if not (self.drop_inattentive and w.failed_checks)}

    def notes(self) -> Iterator[str]:
        kept, withdrew = self._considered, len(self.everyone) - len(self._present)
        if any(who.pilot for who in kept):
            yield PILOT
        elif pilots := len(self._present) - len(kept):
            yield f"Pilots who are left out of every score: {pilots}."
        if unfinished := sum(who.finished is None for who in kept):
            yield f"{unfinished} of {len(kept)} participants have not finished. What they answered is scored."
        if cut := sum(who.cut_short for who in kept):
            yield (
                f"{cut} of {len(kept)} participants had a conversation cut short by a failure or the cap on "
                "calls. Its answered turns are scored, and it has no shift."
            )
        if failed := sum(bool(who.failed_checks) for who in kept):
            fate = "left out" if self.drop_inattentive else "scored all the same (see drop_inattentive)"
            yield f"{failed} of {len(kept)} participants failed an attention check, and are {fate}."
        if withdrew:
            yield f"Participants who withdrew, and whose answers were deleted: {withdrew}."

    def table(self, answers: Iterable[StoredAnswer]) -> Table:
        own: defaultdict[int, list[StoredAnswer]] = defaultdict(list)
        for answer in answers:
            if not answer.step.startswith(_UNTIMED):
                own[answer.number].append(answer)
        note = (
            "Pages and seconds count items only. The even share is of probability questions that were "
            "answered with the same weight on every option, as they start out."
        )
        rows = tuple(self._row(who, own[who.number]) for who in self.everyone)
        return Table(key="participants", title="Participants", columns=COLUMNS, rows=rows, note=note)

    def _row(self, who: Participant, answers: Sequence[StoredAnswer]) -> tuple[Cell, ...]:
        ended = "cut short" if who.cut_short else "finished"
        status = "withdrew" if who.withdrawn else ended if who.finished else "started"
        unheard = who.cut_short and not any("/turn " in each.step for each in answers)
        spreads = [value for each in answers for value in each.answer.values() if isinstance(value, dict)]
        even = sum(len(set(spread.values())) == 1 for spread in spreads) / len(spreads) if spreads else None
        seconds = round(median(each.seconds for each in answers), 1) if answers else None
        counts = len(answers), who.checks, who.failed_checks
        return who.name, status, who.number in self.scored and not unheard, *counts, seconds, even

    def answer_rows(self, answers: Iterable[StoredAnswer]) -> Iterator[Sequence[Cell]]:
        yield "participant", "step", "question", "answer", "seconds"
        names = {who.number: who.name for who in self.everyone}
        for number, step, answer, seconds in answers:
            for question, value in (answer or {"": None}).items():
                parts = value if isinstance(value, dict) else {"": value}
                for option, part in parts.items():
                    yield names[number], step, f"{question}.{option}".rstrip("."), part, round(seconds, 2)


def as_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    return csv_text(rows).encode("utf-8-sig", errors="replace")  # without the mark, Excel misreads UTF-8
