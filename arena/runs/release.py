"""A release as a run folder that is only ever read."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.core.episode import Episode
from arena.core.errors import InputError

CHECKSUMS = "SHA256SUMS"
EPISODES = "episodes.jsonl"
WITHHELD = "withheld"


def is_release(folder: Path) -> bool:
    return (folder / EPISODES).is_file() and not (folder / "episodes").is_dir()


def line_starts(folder: Path) -> Iterator[tuple[tuple[str, str], int]]:
    """Each episode's case and system, with where its line starts."""
    start = 0
    with (folder / EPISODES).open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    episode = json.loads(line)
                    yield (episode["case"], episode["system"]), start
            except (ValueError, KeyError, TypeError):
                raise InputError(
                    f"{folder / EPISODES}, line {number}: damaged. Get the release again."
                ) from None
            start += len(line)


def lacks_text(episode: Episode) -> bool:
    """A release keeps the word count of each text that it withholds."""
    return (
        not episode.post.title
        and bool(episode.nodes)
        and all("words" in node.details and not node.text for node in episode.nodes)
    )


def require_text(folder: Path, episodes: Iterable[Episode], purpose: str) -> None:
    if is_release(folder) and any(map(lacks_text, episodes)):
        raise InputError(
            f"{folder} is a release without its text, so it can't {purpose}. If the posts are all that it "
            f"lacks, fill it in: python -m arena.export format=release run={folder} data=POSTS out=NEW"
        )
