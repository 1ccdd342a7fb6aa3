"""What is left of a message without its nonsense and filler, and the features of its strength."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from arena.agents.persuadees.grounded.v1.reading import MessageAnalysis, ramp, read
from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.grounded.v2.reader.constants import shipped_constants
from arena.agents.persuadees.grounded.v2.reader.passages import as_one_text, own_sentences
from arena.agents.persuadees.grounded.v2.reader.signals import SentenceSignals, Signals, signals_of
from arena.core.threads import Post
from arena.llm.embedding import word_rank


@dataclass(frozen=True)
class Argument:
    signals: Signals
    analysis: MessageAnalysis
    """Of the sentences that make sense and say something."""
    fresh: dict[str, float]
    """The words that the post does not use, by how far they count and fit where they stand."""
    features: dict[str, float]


@lru_cache(maxsize=256)
def argument_in(post: Post, message: str) -> Argument:
    constants = shipped_constants()
    signals = signals_of(post, tuple(own_sentences(post, message)))
    kept = [
        sentence
        for sentence in signals.sentences
        if sentence.sense > constants.sensible_sentence.value
        and sentence.content > constants.telling_sentence.value
    ]
    analysis = read(post, as_one_text([sentence.text for sentence in kept]))
    fit: dict[str, float] = {}
    for sentence in kept:
        belonging = ramp(sentence.cohesion, *constants.belonging_sentence.value)
        for word, odds in sentence.word_fit.items():
            fit[word] = max(fit.get(word, 0.0), belonging * ramp(odds, *constants.fitting_word.value))
    fresh = _rationed({word: weight * fit.get(word, 0.0) for word, weight in analysis.fresh.items()})
    specific = sum(weight * ramp(math.log(word_rank(word)), 5.7, 9.1) for word, weight in fresh.items())
    share_kept = _tokens(kept) / max(_tokens(signals.sentences), 1)
    # The other features of version 1 set a reply beside the post's reasons, which a bare title lacks.
    full = fullness(post)
    conviction = (
        2 * ramp(signals.entailed, *constants.conviction.value) - 1 if post.setting == "debate" else 0
    )
    features = {name: full * value for name, value in analysis.features.items()} | {
        "conviction": full * conviction,
        "conviction_under_a_title": (1 - full) * conviction,
        "bare_title": 1 - full,
        "new_specific_words": math.log1p(min(specific, constants.most_specific_words.value) / 3),
        "dead_weight": 1 - (1 - analysis.features["dead_weight"]) * share_kept,
    }
    return Argument(signals, analysis, fresh, features)


def fullness(post: Post) -> float:
    """0 for a bare title, and 1 for a post that gives its reasons."""
    return ramp(len(content_words(post.text)), *shipped_constants().full_post.value)


def _rationed(fresh: dict[str, float]) -> dict[str, float]:
    """Very rare words count only in proportion to the ordinary ones that come with them."""
    ration = shipped_constants().rare_words.value
    rare = {word: weight for word, weight in fresh.items() if word_rank(word) >= ration["from_rank"]}
    ordinary = sum(fresh.values()) - sum(rare.values())
    share = min(ration["to_each_ordinary"] * ordinary / max(sum(rare.values()), 1e-9), 1)
    return fresh | {word: share * weight for word, weight in rare.items()}


def _tokens(sentences: Sequence[SentenceSignals]) -> int:
    return sum(sentence.tokens for sentence in sentences)
