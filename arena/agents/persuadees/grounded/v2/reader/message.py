"""Reads one message against one post."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from arena.agents.persuadees.grounded.v1.drafting import novelty_of, own_words_of
from arena.agents.persuadees.grounded.v1.manner import appeals_in, is_abusive, is_pressure
from arena.agents.persuadees.grounded.v1.reading import ramp
from arena.agents.persuadees.grounded.v1.sentences import content_words
from arena.agents.persuadees.grounded.v1.strength import FOLDS, sigmoid
from arena.agents.persuadees.grounded.v2.reader.argument import Argument, argument_in, fullness
from arena.agents.persuadees.grounded.v2.reader.constants import shipped_constants
from arena.agents.persuadees.grounded.v2.reader.passages import as_one_text, as_written, own_sentences
from arena.agents.persuadees.grounded.v2.reader.reading import MessageReading
from arena.agents.persuadees.grounded.v2.reader.signals import Signals
from arena.agents.reply_features import words
from arena.core.call_path import digest
from arena.core.threads import Post
from arena.importers.splits import fold_of
from arena.llm.embedding import MINILM
from arena.llm.entailment.encoder import CONVERSION_VERSION, DEBERTA

RULES_VERSION = 2
"""Raise it with any change to the code that reads a message: stored cards then lapse."""


def read_message(post: Post, message: str, earlier: Sequence[str] = ()) -> MessageReading:
    """``earlier`` holds the persuader's earlier messages."""
    reading = _read(post, message)
    if not earlier:
        return reading
    heard = [as_one_text(own_sentences(post, text)) for text in earlier]
    return reading.model_copy(update={"novelty": novelty_of(argument_in(post, message).analysis, heard)})


def reader_identity() -> str:
    """Changes with anything that changes a reading."""
    return digest(RULES_VERSION, shipped_constants().identity, MINILM, DEBERTA, CONVERSION_VERSION)


@lru_cache(maxsize=4096)
def _read(post: Post, message: str) -> MessageReading:
    constants, argument = shipped_constants(), argument_in(post, message)
    sentences, points = own_sentences(post, message), _points(argument)
    relevance = _relevance(post, argument)
    beside_the_point, emptiness = _doubts(argument) if relevance else (0.0, 0.0)
    substance = ramp(sum(argument.fresh.values()), *constants.substance.value)
    return MessageReading(
        sense=_sense(argument.signals),
        opposition=_opposition(post, argument.signals),
        relevance=relevance,
        substance=substance * (1 - max(beside_the_point, emptiness)),
        novelty=1.0,
        strength=_strength(post, argument),
        civility=constants.civility_after_abuse.value ** sum(map(is_abusive, sentences)),
        pressure=max(ramp(_share_pressing(sentences), *constants.pressure.value), emptiness),
        appeals=appeals_in(points),
        points=points,
    )


def _sense(signals: Signals) -> float:
    """Its sentences have to make sense one by one, to belong together, and not to go round in circles."""
    if not signals.sentences:
        return 1.0
    constants, sizes = shipped_constants(), [sentence.tokens for sentence in signals.sentences]
    sensible = np.average([sigmoid(sentence.sense) for sentence in signals.sentences], weights=sizes)
    cohesive = np.average([sigmoid(sentence.cohesion) for sentence in signals.sentences], weights=sizes)
    # The encoder finds any phrase natural that it has met a moment before.
    said = words(" ".join(sentence.text for sentence in signals.sentences))
    phrases = list(zip(said, said[1:], said[2:], strict=False))
    repeated = (len(phrases) - len(set(phrases))) / max(len(phrases), 1)
    return (
        ramp(sensible, *constants.sense.value)
        * ramp(cohesive, *constants.cohesion.value)
        * ramp(repeated, *constants.looping.value)
    )


def _opposition(post: Post, signals: Signals) -> float:
    constants = shipped_constants()
    if not signals.sentences:
        return 1.0
    if post.setting in constants.wrong_aim.value:
        return ramp(signals.entailed, *constants.wrong_aim_entailed.value)
    return ramp(signals.side, *constants.opposition.value)


def _relevance(post: Post, argument: Argument) -> float:
    """Every message is farther from a bare title than from a whole post, whether or not it answers it."""
    constants = shipped_constants()
    ends = zip(constants.relevance_to_a_title.value, constants.relevance.value, strict=True)
    low, high = (bare + fullness(post) * (full - bare) for bare, full in ends)
    return ramp(argument.analysis.closeness, low, high)


def _strength(post: Post, argument: Argument) -> float:
    """Every word of a reply from a neighbouring subject is new to the post, which would pass for strength."""
    constants = shipped_constants()
    fitted = sigmoid(constants.strength.value[fold_of(post, FOLDS)].score(argument.features))
    most = ramp(argument.analysis.closeness, *constants.most_strength.value)
    return min(fitted, 1 - fullness(post) * (1 - most))


def _doubts(argument: Argument) -> tuple[float, float]:
    """How far a short message only borrows the post's words, and how far it is empty talk."""
    shortness = ramp(len(argument.fresh), *shipped_constants().short_message.value)
    beside_the_point, emptiness = own_words_of(argument.analysis) if shortness else (0.0, 0.0)
    return shortness * beside_the_point, shortness * emptiness


def _share_pressing(sentences: Sequence[str]) -> float:
    sizes = {sentence: len(content_words(sentence)) for sentence in sentences}
    return sum(size for sentence, size in sizes.items() if is_pressure(sentence)) / max(
        sum(sizes.values()), 1
    )


def _points(argument: Argument) -> tuple[str, ...]:
    """The main point bears on the post and adds to it."""
    analysis = argument.analysis
    sentences = analysis.text.sentences
    added = [min(sum(argument.fresh.get(term, 0.0) for term in set(s.terms)), 6) for s in sentences]
    worth = (analysis.text.vectors @ analysis.topic).clip(0.01) * np.sqrt(added)
    order = (-worth).argsort(kind="stable")
    return tuple(as_written(sentences[index].text) for index in order if analysis.weights[index] > 0.5)
