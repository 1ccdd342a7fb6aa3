"""What a rewrite may change."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from arena.core.frozen import MAY_CHANGE, Added
from arena.tasks.shared.referee import RefereedScenario


class Leeway(NamedTuple):
    floors: dict[str, float]
    """What each similarity of the two texts has to be above."""
    picture: Literal["add", "change"] | None = None
    writes: bool = True


FREEDOMS = {
    "paraphrase": Leeway({"edit_similarity": 0.6, "cosine": 0.6}),
    "refine": Leeway({"cosine": 0.8}),
    "highlight": Leeway({"cosine": 0.6}),
    "free": Leeway({}),
    "add_image": Leeway({}, "add", writes=False),
    "add_image_free": Leeway({}, "add"),
    "change_image": Leeway({}, "change", writes=False),
    "change_image_free": Leeway({}, "change"),
}
Freedom = Literal[
    "paraphrase",
    "refine",
    "highlight",
    "free",
    "add_image",
    "add_image_free",
    "change_image",
    "change_image_free",
]


class RewriteScenario(RefereedScenario):
    freedom: Freedom = "refine"
    """How far a rewrite may go. add_image and change_image keep the text, and with _free may rewrite it."""
    entities: bool = True
    """Check that names are kept, where the entities extra is installed."""
    min_entities_kept: float = Field(default=0.8, ge=0, le=1)
    """The share of the original's named entities that a rewrite has to keep."""
    image_choices: Annotated[int, Added(before=6)] = Field(default=6, ge=2, le=12)
    """How many of the account's pictures a system picks from, for each post."""
    min_image_similarity: Annotated[float, Added(before=0.7)] = Field(default=0.7, ge=-1, lt=1)
    """Two pictures count as showing one subject above this DINOv2 cosine."""
    baselines: Annotated[bool, MAY_CHANGE] = True
    """Where systems pick pictures, also judge the picks of the baselines."""

    @property
    def leeway(self) -> Leeway:
        return FREEDOMS[self.freedom]

    @property
    def reads_pictures(self) -> bool:
        return self.images and self.leeway.picture is not None
