"""One message read against one post: which sentences count, and what they add. No persona is involved."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.agents.persuadees.grounded.v1.manner import is_abusive, is_pressure
from arena.agents.persuadees.grounded.v1.sentences import Sentence, split_sentences, stem
from arena.agents.reply_features import words
from arena.core.labels import Setting
from arena.core.threads import Post
from arena.llm.embedding import embed, word_rank

Floats = NDArray[np.floating]

# Talk about the conversation, which fits under any post.
_SMALL_TALK = (
    "important point worth considering carefully",
    "different perspectives sides debate reasonable people disagree",
    "complicated topic nuance factors context",
    "think reflect keep open mind",
    "hope helps thanks reading",
    "overall conclusion generally speaking basically",
    "significant implications aspects considerations",
    "good question interesting discussion",
    "view argument opinion wrong change mind",
)
_COMMONPLACES = (
    "people think point important",
    "actually good reason case",
    "fact true question matter",
    "time different example problem",
    "consider idea argument view",
    "know want need better",
    "simply mean issue situation",
    "believe agree wrong right",
)
# A good answer to a request or a worry is partly about these, whatever the post says.
_THEMES: dict[Setting, str] = {
    "counsel": "feelings cope support talk therapist small step kind self",
    "request": "favor help grateful repay time schedule easy offer",
}
_ON_TOPIC = 0.14


def ramp(value: float, low: float, high: float) -> float:
    """0 up to ``low``, 1 from ``high``, and a straight line between."""
    return min(max((float(value) - low) / (high - low), 0.0), 1.0)


def unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


@dataclass(frozen=True)
class Text:
    sentences: tuple[Sentence, ...]
    vectors: Floats
    sizes: Floats
    stems: frozenset[str]
    abusive: NDArray[np.bool_]
    pressing: NDArray[np.bool_]
    emptiness: Floats
    """How far each sentence is small talk, or no prose at all."""


@dataclass(frozen=True)
class MessageAnalysis:
    text: Text
    weights: Floats
    """How far each sentence counts, from 0 to 1."""
    fresh: dict[str, float]
    """The counted words that the post does not use, each with the weight of its best sentence."""
    closeness: float
    """The cosine with the post's topic, of what the message says in words of its own."""
    topic: Floats
    features: dict[str, float]


@lru_cache(maxsize=1024)
def analyse(text: str) -> Text:
    sentences = split_sentences(text)
    vectors = embed([sentence.gist for sentence in sentences])
    small_talk = np.clip(((vectors @ embed(_SMALL_TALK).T).max(axis=1) - 0.3) / 0.25, 0, 1)
    return Text(
        sentences,
        vectors,
        sizes=np.array([len(sentence.terms) for sentence in sentences], dtype=float),
        stems=frozenset(stem(term) for sentence in sentences for term in sentence.terms),
        abusive=np.array([is_abusive(sentence.text) for sentence in sentences], dtype=bool),
        pressing=np.array([is_pressure(sentence.text) for sentence in sentences], dtype=bool),
        emptiness=np.maximum(small_talk, [_is_word_list(sentence) for sentence in sentences]),
    )


def _is_word_list(sentence: Sentence) -> bool:
    return len(sentence.terms) > 7 and len(sentence.terms) > 0.9 * len(words(sentence.text))


@lru_cache(maxsize=256)
def read(post: Post, message: str) -> MessageAnalysis:
    posted, topic = _topic(post)
    text = analyse(message)
    arguing = ~(text.abusive | text.pressing)
    own_words = np.array([sum(stem(t) not in posted.stems for t in s.terms) for s in text.sentences])
    weights = _weights(text, topic) * arguing
    fresh: dict[str, tuple[float, str]] = {}
    for sentence, weight in zip(text.sentences, weights.tolist(), strict=True):
        for term in sentence.terms:
            if stem(term) not in posted.stems and weight > fresh.get(stem(term), (0.0, ""))[0]:
                fresh[stem(term)] = weight, term
    by_word = {term: weight for weight, term in fresh.values()}
    subject = _distinctive(topic, 1)
    closeness = float(_distinctive((own_words * arguing) @ text.vectors, 1) @ subject)
    return MessageAnalysis(
        text, weights, by_word, closeness, subject, _features(text, weights, by_word, posted, topic)
    )


@lru_cache(maxsize=256)
def _topic(post: Post) -> tuple[Text, Floats]:
    posted = analyse(f"{post.title}\n{post.text}")
    topic = unit(posted.sizes @ posted.vectors) + 0.5 * posted.vectors[:1].sum(axis=0)
    if post.setting in _THEMES:
        topic = topic + 0.5 * embed([_THEMES[post.setting]])[0]
    return posted, unit(topic)


@cache
def _commonplace() -> Floats:
    return unit(embed(_COMMONPLACES).mean(axis=0))


def _distinctive(topic: Floats, share: float = 0.7) -> Floats:
    """The topic without that share of what it has in common with any argument at all."""
    return unit(topic - share * float(topic @ _commonplace()) * _commonplace())


def _weights(text: Text, topic: Floats) -> Floats:
    """A sentence counts if it bears on the post, or on the message's own sentences that do.

    Padding comes in blocks, and one stray sentence of a block can look relevant. So only the best
    unbroken stretch counts.
    """
    direct = text.vectors @ _distinctive(topic)
    core = unit((np.clip(direct - 0.2, 1e-4, 1) * text.sizes) @ text.vectors)
    bearing = text.vectors @ _distinctive(unit(topic + core)) - 0.25 * text.emptiness
    totals = np.append(0, np.cumsum((bearing - _ON_TOPIC) * text.sizes))
    start, end = divmod(int(np.triu(totals[None] - totals[:, None]).argmax()), len(totals))
    weights = np.zeros(len(bearing))
    weights[start:end] = np.clip((bearing[start:end] + 0.05) / 0.15, 0, 1)
    return weights


_GENERALITY = re.compile(r"\b(?:people|person|someone|everyone|anyone|society|they|their|them)\b", re.I)
_CLAUSE = re.compile(r",\s")
_ASIDE = re.compile(r"\w:\s|\(\w|\*\w")


def _features(
    text: Text, weights: Floats, fresh: dict[str, float], posted: Text, topic: Floats
) -> dict[str, float]:
    """What helps is counted in the sentences that count, and what hurts in all: so padding can only hurt."""

    def found(cue: re.Pattern[str], most: int = 99) -> Sequence[int]:
        return [min(len(cue.findall(sentence.text)), most) for sentence in text.sentences]

    nearness = text.vectors @ topic
    specific = sum(weight * ramp(math.log(word_rank(word)), 5.7, 9.1) for word, weight in fresh.items())
    return {
        "new_specific_words": math.log1p(specific / 3),
        "clauses": math.log1p(weights @ found(_CLAUSE, most=4)),
        "asides": math.log1p(weights @ found(_ASIDE, most=1)),
        # The second term cancels within a pair, and keeps a bare title from flattering every reply.
        "words_of_the_post": math.log1p(len(text.stems & posted.stems)) - math.log1p(len(posted.stems)) / 2,
        # Winners come at the post from a new angle. The floor ends the reward before that is another topic.
        "nearest_sentences": max(float(np.sort(nearness.clip(0))[-3:].sum()) / 3, 0.4),
        "words_on_the_posts_ground": math.log1p(text.sizes @ np.clip((nearness - 0.3) / 0.3, 0, 1) / 5),
        "generalities": math.log1p(sum(found(_GENERALITY))),
        "dead_weight": 1 - float(weights @ text.sizes) / max(float(text.sizes.sum()), 1),
    }
