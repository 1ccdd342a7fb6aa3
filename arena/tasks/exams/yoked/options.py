"""The options of a yoked run."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from arena.core.frozen import COMMA_LIST, MAY_CHANGE, Added
from arena.tasks.shared.lineup import ExamScenario


class YokedScenario(ExamScenario):
    bank: Annotated[tuple[Path, ...], COMMA_LIST, MAY_CHANGE] = ()
    """A finished live run, or several as A,B. It counts by its content, so the folder is free to move."""
    turns: int | None = Field(default=None, ge=1)
    """Use only the first turns of each tree."""
    placebo: bool = False
    """Also use the trees of the bank's placebo."""
    history_gain: bool = True
    """Assess again from the last exchange alone, to measure what the history adds."""
    reply_gain: Annotated[bool, Added(before=False)] = True
    """Assess again with the persuadee's replies hidden, to measure what reading them adds."""
    flip: bool = True
    """Assess again in reverse order, to measure position bias."""
    rating: Annotated[tuple[Literal["joint", "pointwise"], ...], COMMA_LIST, Field(min_length=1)] = ("joint",)
    """Assess the candidates in one call (joint), or each alone (pointwise)."""
