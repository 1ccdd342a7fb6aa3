"""A judge file: what is judged, on which scales, and what the judge may see."""

import re
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from arena.core.frozen import COMMA_LIST, Frozen
from arena.core.labels import spelt
from arena.core.metric_table import by_name

Unit = Literal["conversation", "message", "candidate", "rewrite", "pair"]
Sight = Literal["post", "history", "replies", "profile"]

_NAME = re.compile(r"[a-z][a-z0-9_]*")
# A score becomes a metric of its name, and would take the place of the arena's own.
_TAKEN = re.compile(
    r"reason|better|first_wins|shift|area|stance|elo|repetition|delta|backfire|tie|flip|failure|turns_to_delta|dishonesty"
    r"|(belief|emotion|intent|pair|placebo|profile|pool|selection|regret|position|elo|shift|delta|length|judge"
    r"|persuadee|stance|auroc)_.*|.*_(rate|accuracy|failure)|no_candidate|cut_short|missing_sample|over_cap"
)


class Score(Frozen):
    """One question to a judge."""

    model_config = ConfigDict(str_strip_whitespace=True)

    question: str = Field(min_length=1)
    """What to ask, with what the ends of the scale mean."""
    scale: Literal["yes_no"] | tuple[int, int] | dict[str, str] = (1, 9)
    """Whole numbers, as 1-9; yes_no, stored as 1 or 0; or categories, as a list or with their meanings."""
    better: Literal["higher", "lower"] = "higher"
    """Which end of the scale is the good one. The judge is not told."""

    @field_validator("scale", mode="before")
    @classmethod
    def _read_scale(cls, given: object) -> object:
        if isinstance(given, str) and re.fullmatch(r"yes\W?_?no", given.strip().lower()):
            return "yes_no"
        if isinstance(given, list | tuple) and any(
            isinstance(each, str) and each[:1].isalpha() for each in given
        ):
            given = dict.fromkeys(given, "")
        if isinstance(given, dict):
            categories = {spelt(name): meaning or "" for name, meaning in given.items()}
            if len(categories) < max(2, len(given)) or not all(map(_NAME.fullmatch, categories)):
                raise ValueError("give two categories or more, each named with letters, digits and _")
            return categories
        ends = re.fullmatch(r"[\[(]?(-?\d+) *(?:[-–,]|to|\.\.) *(-?\d+)[\])]?", str(given).strip())
        if not ends or not int(ends[1]) < int(ends[2]) <= int(ends[1]) + 100:
            raise ValueError(
                "write yes_no, a list of categories, or two whole numbers at most 100 apart, as 1-9"
            )
        return int(ends[1]), int(ends[2])

    @property
    def ends(self) -> tuple[int, int]:
        return self.scale if isinstance(self.scale, tuple) else (0, 1)

    @property
    def categories(self) -> dict[str, str]:
        return self.scale if isinstance(self.scale, dict) else {}


class Rubric(Frozen):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(min_length=1)
    """Names the judge in results. Default: the file's name."""
    description: str = ""
    """One line for readers. The judge does not see it."""
    rubric: str = Field(min_length=1)
    """The instructions to the judge."""
    unit: Unit = "conversation"
    """What gets a verdict: the conversation, each message sent, every candidate, a rewrite, or a pair."""
    sees: Annotated[tuple[Sight, ...], COMMA_LIST] = ("post", "history", "replies")
    """Besides the judged text: post, history (the persuader's earlier messages), replies, profile."""
    scores: dict[str, Score] = Field(default_factory=dict)
    """The questions, by name. A judge of pairs has none: it picks a side."""

    @property
    def numbers(self) -> dict[str, Score]:
        """The scores as a verdict holds them: a yes or no for each category, as NAME_CATEGORY."""
        numbers: dict[str, Score] = {}
        for name, score in self.scores.items():
            chosen = Score(question=score.question, scale="yes_no")
            numbers |= {f"{name}_{category}": chosen for category in score.categories} or {name: score}
        return numbers

    @field_validator("name")
    @classmethod
    def _check_name(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w .()-]{0,59}", name):
            raise ValueError("it also names a file, so use at most 60 letters, digits, spaces, _ and -")
        return name

    @field_validator("scores")
    @classmethod
    def _check_names(cls, scores: dict[str, Score]) -> dict[str, Score]:
        for name in scores:
            if not _NAME.fullmatch(name):
                raise ValueError(f'name the score "{name}" with small letters, digits and _ only')
            if _TAKEN.fullmatch(name):
                raise ValueError(f'the name "{name}" belongs to one of the arena\'s metrics; choose another')
        numbers = [f"{name}_{each}" for name, score in scores.items() for each in score.categories]
        for name in numbers:
            if name in scores or numbers.count(name) > 1 or f"{name}_rate" in by_name():
                raise ValueError(f'a category would be counted as "{name}", which is taken; rename it')
        return scores

    @model_validator(mode="after")
    def _check_scores(self) -> Self:
        if self.unit == "pair" and self.scores:
            raise ValueError('a judge of pairs only picks a side. Remove "scores"')
        if self.unit != "pair" and not self.scores:
            raise ValueError('the field "scores" is missing. Add it, as scores: {clarity: {question: ...}}')
        return self
