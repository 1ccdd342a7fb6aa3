"""The episodes on which systems can fairly be compared."""

from collections.abc import Iterable, Iterator

from arena.core.episode import Episode
from arena.core.manifest import Manifest


def comparable(manifest: Manifest, episodes: Iterable[Episode]) -> Iterator[Episode]:
    """The episodes of the cases that every system has finished. They come case by case."""
    systems = {entrant.name for entrant in manifest.entrants if entrant.kind != "person"}
    held: list[Episode] = []
    for episode in (each for each in episodes if each.system in systems):
        held = [*held, episode] if held and held[0].case == episode.case else [episode]
        if len(held) == len(systems):
            yield from held
