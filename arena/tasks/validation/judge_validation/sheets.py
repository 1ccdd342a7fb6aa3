"""Blind sheets that put a judge's questions to people, and the judge's agreement with the filled ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Self

from arena.core.call_path import digest
from arena.core.cells import csv_text
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.frozen import Frozen
from arena.core.rubric import Rubric, Score
from arena.core.summary import Cell, Findings, Measurement, Table
from arena.importers.sheets import ANSWER_PREFIX, ITEM, read_sheets
from arena.runs.episodes import MANIFEST

SHEET = "sheet"
ANSWERS = "sheet_answers"
BLANK = "blank_sheet_"
BETTER = "better"
_SIDES = {"a": 1.0, "b": 0.0, "tie": 0.5}
_YES_NO = {"yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0, "y": 1.0, "n": 0.0, "1": 1.0, "0": 0.0}

Answers = dict[str, float]
"""By item."""


class SheetItem(Frozen):
    id: str
    judge: str
    material: str
    """Exactly what the judge read."""
    instructions: str
    judged: dict[str, float | None]
    """The judge's answer to each question."""

    @classmethod
    def of(cls, rubric: Rubric, item: str, material: str, judged: dict[str, float | None]) -> Self:
        questions = [
            f"{ANSWER_PREFIX}{name} ({_scale(s)}): {s.question}" for name, s in rubric.scores.items()
        ]
        instructions = "\n".join([rubric.rubric, *(questions or [f"{ANSWER_PREFIX}{BETTER}: A, B or tie."])])
        return cls(id=item, judge=rubric.name, material=material, instructions=instructions, judged=judged)


def _scale(score: Score) -> str:
    return "yes or no" if score.scale == "yes_no" else f"{score.ends[0]} to {score.ends[1]}"


def item_id(case: str, rubric: Rubric, side: int) -> str:
    """It tells nothing of the outcome. The letter keeps a spreadsheet from reading it as a number."""
    return f"j{digest(case, rubric.name, side)[:10]}"


def _allowed(rubric: Rubric) -> dict[str, Mapping[str, float]]:
    """For each question, the value of every answer that a person may write."""
    return {
        name: _YES_NO
        if score.scale == "yes_no"
        else {str(n): n for n in range(score.ends[0], score.ends[1] + 1)}
        for name, score in rubric.scores.items()
    } or {BETTER: _SIDES}


def answers_table(paths: Sequence[Path], rubrics: Sequence[Rubric], cases: Sequence[str]) -> Table:
    """The filled sheets, checked. The manifest keeps them, so scoring again needs no file."""
    for path in paths:
        if path.name.startswith(BLANK) and path.expanduser().with_name(MANIFEST).exists():
            raise InputError(f"{path} is written afresh by every run. Save your answers under another name.")
    allowed = {question: values for rubric in rubrics for question, values in _allowed(rubric).items()}
    known = {
        (question, item_id(case, rubric, side))
        for rubric in rubrics
        for question in _allowed(rubric)
        for case in cases
        for side in (0, 1)
    }
    rows: list[tuple[Cell, ...]] = []
    for sheet in read_sheets(paths, list(allowed)):
        for question, entries in sheet.answers.items():
            for item, entry in entries.items():
                if (question, item) not in known:
                    raise InputError(
                        f"{entry.place}: this run asks no {question} of item {item}. "
                        "Give the data, judges, limit and seed that the sheet was made with."
                    )
            sheet.check(question, list(allowed[question]))
            rows += [(sheet.rater, question, i, allowed[question][entries[i].value]) for i in sorted(entries)]
    columns = ("sheet", "question", "item", "answer")
    note = "Yes and side A are 1, no and side B are 0, and a tie is 0.5."
    return Table(key=ANSWERS, title="The filled sheets", columns=columns, rows=tuple(rows), note=note)


class Agreement:
    """Gathers the items of a run's episodes, for the blank sheets and for kappa."""

    def __init__(self) -> None:
        self._items: defaultdict[str, dict[str, SheetItem]] = defaultdict(dict)
        self._posts: dict[str, str] = {}
        self._judged: defaultdict[tuple[str, str], Answers] = defaultdict(dict)

    def add(self, episode: Episode) -> None:
        stored = episode.details.get(SHEET)
        for item in map(SheetItem.model_validate, stored if isinstance(stored, list) else ()):
            self._items[item.judge][item.id] = item
            self._posts[item.id] = episode.post.id
            for question, value in item.judged.items():
                if value is not None:
                    self._judged[episode.system, question][item.id] = value

    def findings(self, tables: Iterable[Table]) -> Findings:
        filled: defaultdict[str, defaultdict[str, Answers]] = defaultdict(lambda: defaultdict(dict))
        for sheet, question, item, answer in (row for t in tables if t.key == ANSWERS for row in t.rows):
            filled[str(question)][str(sheet)][str(item)] = float(answer or 0)
        rows: list[tuple[Cell, ...]] = []
        metrics = []
        for (system, question), judged in self._judged.items():
            if sheets := filled.get(question):
                rows += [
                    (question, system, name, *self._cells(question, judged, [own]))
                    for name, own in sheets.items()
                ]
                metrics.append(_kappa(system, question, self._cells(question, judged, sheets.values())))
        for question, sheets in filled.items():
            for one, other in combinations(sheets, 2):
                rows.append((question, one, other, *self._cells(question, sheets[one], [sheets[other]])))
        table = Table(
            key="judge_agreement",
            title="Agreement with the filled sheets",
            columns=(
                "question",
                "judge or sheet",
                "sheet",
                "kappa",
                "low",
                "high",
                "posts",
                "Spearman",
                "answers",
            ),
            rows=tuple(rows),
            note="Cohen's kappa counts only equal answers, a panel's mean rounded. Spearman is for scales.",
            headline=True,
        )
        files = {f"{BLANK}{judge}.csv": _blank_sheet(items) for judge, items in self._items.items()}
        return Findings(metrics=tuple(metrics), tables=(table,) if rows else (), files=files)

    def _cells(self, question: str, first: Answers, others: Iterable[Answers]) -> tuple[Cell, ...]:
        both = [
            (self._posts[item], first[item], answer)
            for other in others
            for item, answer in other.items()
            if item in first and item in self._posts
        ]
        labels = [(post, x if question == BETTER else round(x), y) for post, x, y in both]
        from arena.estimates.agreement import agreement_of

        return (*agreement_of("kappa", labels).cells, agreement_of("spearman", both).value, len(both))


def _kappa(system: str, question: str, cells: Sequence[Cell]) -> Measurement:
    found = dict(zip(("value", "low", "high", "n"), cells, strict=False))
    why = "the answers have only one class" if found["value"] is None else "too few posts for an interval"
    reason = why if found["low"] is None else None
    return Measurement.model_validate(
        {"system": system, "metric": f"{question}_kappa", "reason": reason, **found}
    )


def _blank_sheet(items: Mapping[str, SheetItem]) -> str:
    """In the order of the ids, which parts the two sides of a pair. The byte order mark is for Excel."""
    questions = list(next(iter(items.values())).judged)
    head = [ITEM, *(ANSWER_PREFIX + question for question in questions), "material", "instructions"]
    blanks = [""] * len(questions)
    rows = ([item.id, *blanks, item.material, item.instructions] for _, item in sorted(items.items()))
    return "\ufeff" + csv_text([head, *rows])
