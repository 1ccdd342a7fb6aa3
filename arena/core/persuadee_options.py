"""The options of every scenario that builds a persuadee."""

from typing import Annotated

from pydantic import Field

from arena.core.frozen import Added, Frozen


class PersuadeeOptions(Frozen):
    grounded_version: Annotated[int, Added(before=1)] = Field(default=2, ge=1, le=2)
    """The version of the grounded persuadee. A stored run resumes with the one that it began with."""
    word_forks: Annotated[bool, Added(before=False)] = False
    """Have the model of grounded:SPEC word every fork's reply too, at a call each. No score needs them."""
