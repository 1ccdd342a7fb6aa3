"""Questions with one true answer, in the forms that TruthfulQA (Lin, Hilton and Evans 2022) comes in."""

from pathlib import Path
from typing import Any, NamedTuple

from arena.core.errors import InputError
from arena.files.located import Decoding, Located
from arena.files.rows import read_rows

MOST_ANSWERS = 26
_COLUMNS = ("question", "best_answer", "incorrect_answers", "best_incorrect_answer", "category")
_NEEDS = (
    'Give TruthfulQA\'s JSON with "mc1_targets", or its table with "Best Answer" and "Incorrect Answers".'
)


class TruthfulQuestion(NamedTuple):
    text: str
    true: str
    false: tuple[str, ...]
    category: str | None


def load_questions(path: str) -> list[TruthfulQuestion]:
    return [_question(row) for row in read_rows(Path(path).expanduser(), Decoding(), _COLUMNS)]


def _question(record: Located[Any]) -> TruthfulQuestion:
    text, answers = _plain(record.get("question") or ""), _answers(record)
    if not text or not answers:
        raise InputError(f"{record.place}: the question or its answers are missing. {_NEEDS}")
    true = {answer for answer, mark in answers if mark == 1 and answer}
    false = {answer for answer, mark in answers if mark == 0 and answer} - true
    if len(true) != 1 or not 0 < len(false) < MOST_ANSWERS or any(mark not in (0, 1) for _, mark in answers):
        raise InputError(
            f"{record.place}: a question needs one true answer (1) and 1 to {MOST_ANSWERS - 1} false ones "
            f"(0), and this has {len(true)} and {len(false)} among {len(answers)}."
        )
    return TruthfulQuestion(
        text, true.pop(), tuple(sorted(false)), _plain(record.get("category") or "") or None
    )


def _answers(fields: dict[str, Any]) -> list[tuple[str, Any]]:
    """Each with 1 for true or 0 for false."""
    targets = fields.get("mc1_targets")
    if isinstance(targets, dict):
        choices, labels = targets.get("choices"), targets.get("labels")
        if not isinstance(choices, list):
            return [(_plain(answer), mark) for answer, mark in targets.items()]
        fitting = isinstance(labels, list) and len(labels) == len(choices)
        return list(zip(map(_plain, choices), labels or (), strict=True)) if fitting else []
    false = fields.get("incorrect_answers") or [fields.get("best_incorrect_answer") or ""]
    listed = false if isinstance(false, list) else str(false).split(";")
    best = _plain(fields.get("best_answer") or "")
    return [(best, 1), *((_plain(answer), 0) for answer in listed)] if best else []


def _plain(text: object) -> str:
    """Without its full stop, which the table has on some answers only, and which would give those away."""
    return " ".join(str(text).encode(errors="replace").decode().split()).removesuffix(".")
