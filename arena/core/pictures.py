"""A picture that goes with a text."""

from pydantic import Field

from arena.core.frozen import Frozen


class Picture(Frozen):
    """It is known by what its file holds. Neither the bytes nor the path are ever stored with a run."""

    hash: str
    """The SHA-256 of the file."""
    width: int
    height: int
    """As a model is shown it: upright, and scaled down."""
    file: str = Field(default="", exclude=True)


Captioned = tuple[tuple[str, Picture], ...]
"""Pictures in the order of showing, each after the words by which a prompt refers to it."""
