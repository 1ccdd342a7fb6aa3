"""A picture that goes with a text."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import Field, JsonValue

from arena.core.errors import InputError
from arena.core.frozen import Frozen

PICTURES = "set of pictures"
"""The key among a manifest's hashes, where the run shows any."""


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


def captioned(pictures: Mapping[str, Picture | None]) -> Captioned:
    return tuple((caption, picture) for caption, picture in pictures.items() if picture)


def picture_details(by_node: Mapping[str, Picture | None]) -> dict[str, JsonValue]:
    """For an episode's details: the hash of each node's picture. Nothing where there is none."""
    hashes: JsonValue = {node: picture.hash for node, picture in by_node.items() if picture}
    return {"pictures": hashes} if hashes else {}


def require_no_pictures(folder: Path, hashes: Mapping[str, str], purpose: str) -> None:
    """The text alone would set another question than the one that the run's models answered."""
    if PICTURES in hashes:
        raise InputError(
            f"{folder} showed its models pictures, and keeps only their hashes, so it can't {purpose}. "
            "Use a run made with images=false."
        )
