"""The options of a task that reads a table of likes."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from arena.core.data_options import DataOptions
from arena.core.frozen import Added


class LikesOptions(DataOptions):
    day_first: bool | None = None
    """In a table of likes, whether 01/02/2024 is in February. Needed only where no date tells."""
    max_days: float = Field(default=45, gt=0)
    """Two posts of a table of likes make a pair only if they are less than this many days apart."""
    min_gap: float = Field(default=20, gt=0, le=100)
    """The fewest percentile points between the likes of a pair's posts."""
    min_similarity: float = Field(default=0.6, ge=-1, le=1)
    """The lowest MiniLM cosine between a pair's posts."""
    outcome: Annotated[str | None, Added(before=None)] = Field(default=None, pattern=r"\w")
    """A column of numbers to use in place of likes, such as views or dwell time. Higher is better."""
    decimal_mark: Annotated[Literal["point", "comma"] | None, Added(before=None)] = None
    """In the outcome's column. Needed only where no number tells."""
    images: Annotated[bool, Added(before=False)] = True
    """Show the models the pictures that a table of likes names in its column image."""
    image_folder: Annotated[Path | None, Added(before=None)] = None
    """A folder of pictures that the table may name, though it lies elsewhere, and that rewrite picks from."""

    @property
    def table(self) -> Path:
        return Path(os.path.expanduser(self.data or "."))  # noqa: PTH111

    @property
    def outcome_name(self) -> str:
        """As prompts and notes say it."""
        return (self.outcome or "likes").replace("_", " ")

    @property
    def reads_pictures(self) -> bool:
        return self.images

    @property
    def named_columns(self) -> dict[str, str]:
        return self.columns | ({"likes": self.outcome} if self.outcome else {})
