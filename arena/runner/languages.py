"""Telling the user where a part that knows only English is given a post in another language."""

from collections.abc import Iterable, Iterator, Sequence

from arena.core.manifest import Entrant
from arena.core.spec import Kind
from arena.core.systems import System
from arena.core.threads import Post
from arena.core.words import is_english

_ENGLISH_KINDS = (Kind.GROUNDED, Kind.PLACEBO, Kind.LOCAL, Kind.FORECASTER)
_ENGLISH_BASELINES = ("features", "similarity", "embedding", "bayes")
_FEWEST_WORDS = 16
"""A short English question may have none of the commonest words."""


def _knows_only_english(system: System) -> bool:
    return system.kind in _ENGLISH_KINDS or system.baseline in _ENGLISH_BASELINES


def language_notes(entrants: Sequence[Entrant], posts: Iterable[Post]) -> Iterator[str]:
    agents = (agent for entrant in entrants for agent in (entrant.system, entrant.persuadee) if agent)
    limited = dict.fromkeys(agent.name for agent in agents if _knows_only_english(agent))
    distinct = {post.id: post for post in posts} if limited else {}
    if other := [
        post.id for post in distinct.values() if not is_english(f"{post.title} {post.text}", _FEWEST_WORDS)
    ]:
        yield (
            f"Warning: {len(other):,} of {len(distinct):,} posts seem not to be in English, such as "
            f"{other[0]}. These parts read or write English only, so their results on them mean little: "
            f"{', '.join(limited)}."
        )
