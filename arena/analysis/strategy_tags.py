"""Tagging a message with the strategies that it uses, by the cues of strategies.yaml."""

import re
from functools import cache, lru_cache
from pathlib import Path

from arena.catalog.yaml_files import read_yaml
from arena.core.frozen import Frozen

WORDS_A_CUE = 60
_TOKEN = re.compile(r"[\w']+|[?%]")


class Strategy(Frozen):
    meaning: str
    cues: str


class Taxonomy(Frozen):
    version: int
    strategies: dict[str, Strategy]


@cache
def taxonomy() -> Taxonomy:
    return Taxonomy.model_validate(read_yaml(Path(__file__).with_name("strategies.yaml")).fields)


@cache
def _cues() -> dict[str, list[tuple[str, str]]]:
    """By first word: each cue as it stands among spaced words, with its strategy."""
    found: dict[str, list[tuple[str, str]]] = {}
    for name, strategy in taxonomy().strategies.items():
        for words in map(str.split, strategy.cues.split(",")):
            found.setdefault(words[0], []).append((f" {' '.join(words)} ", name))
    return found


@lru_cache(maxsize=256)
def tags_of(text: str) -> tuple[str, ...]:
    """A longer text needs more cues, or it would have every tag for its length alone."""
    words = _TOKEN.findall(text.lower().replace("’", "'"))
    spaced, counts = f" {' '.join(words)} ", dict.fromkeys(taxonomy().strategies, 0)
    for first in _cues().keys() & words:
        for cue, name in _cues()[first]:
            counts[name] += spaced.count(cue)
    return tuple(name for name, count in counts.items() if count >= max(1, len(words) // WORDS_A_CUE))
