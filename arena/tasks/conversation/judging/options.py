"""The options of every task that applies judges to conversations."""

from typing import Annotated, Literal

from arena.core.frozen import COMMA_LIST, NAMES_FILES
from arena.core.scenario import Scenario


class JudgedScenario(Scenario):
    judges: Annotated[tuple[str, ...], COMMA_LIST, NAMES_FILES] = ()
    """Names or files of judges, which the judge= models apply."""
    judge_turns: Literal["last", "every"] = "last"
    """Judge a conversation once, after its last turn, or also as it stood after every turn."""
