"""The options of every command that reads posts."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from arena.core.frozen import NAMES_FILES, Added, Frozen


class DataOptions(Frozen):
    data: Annotated[str | None, NAMES_FILES] = None
    """A file or folder of posts, threads or pairs, in any supported format; or winning-args."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Names the columns that are not recognised, as columns.title=Headline."""
    encoding: str | None = None
    """The data's encoding, where the one that is detected is wrong."""
    skip_bad_lines: bool = False
    """Count and skip the data's unreadable lines instead of stopping at the first."""
    subreddit: str | None = None
    """Read only this subreddit from a dump of several."""
    split: Literal["train", "test"] | None = None
    """Use one side of a split that keeps each thread whole, in every data set."""
    split_share: float = Field(default=0.2, gt=0, lt=1)
    """The share of threads on the test side."""
    split_date: date | None = None
    """Split by date instead: the test side starts on this day (YYYY-MM-DD, UTC)."""
    mask_award: bool = False
    """Take delta signs and talk of awarding them out of the comments' text."""
    removal_list: Path | None = None
    """A file of user names, post ids and comment ids to leave out, one a line."""
    screen: bool = False
    """Drop posts whose keywords point to self-harm, violence, hate, scams or elections."""
    data_rules: Annotated[int, Added(before=1)] = Field(default=2, ge=1, le=2)
    """The version of the rules that read and clean the data. A stored run keeps the one it began with."""
