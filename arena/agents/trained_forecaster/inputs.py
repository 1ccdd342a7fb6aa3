"""From what a persuader sees to the network's arrays. Training and play share it, so they can't drift."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.agents.persuadees.grounded.v1.manner import appeals_in
from arena.agents.persuadees.grounded.v2.reader import hearing, read_message
from arena.agents.persuadees.seeding import sentences
from arena.core.conversation import View
from arena.core.labels import APPEALS
from arena.core.threads import Post
from arena.core.words import word_count
from arena.llm import embedding

SCORES = (
    "strength",
    "hearing",
    "sense",
    "opposition",
    "relevance",
    "substance",
    "novelty",
    "civility",
    "pressure",
)
"""What the reader of grounded makes of a message. They depend on public text alone, and on no person."""
MESSAGE_SIZE = len(SCORES) + len(APPEALS) + 1
REPLY_SENTENCES = 12
"""How many of a reply's sentences are read."""
_QUOTATION = re.compile(r'“[^“”]*”|"[^"\n]*"|^ *>.*\n', re.MULTILINE)

Scores = Mapping[str, float]
Reader = Callable[[Post, str, tuple[str, ...]], Scores]
"""From the post, a message and the persuader's earlier messages."""


class Inputs(NamedTuple):
    """Arrays of numpy or of torch. Exchanges, a message and its reply each, run from the latest back."""

    candidates: Any
    """By turn, candidate and feature."""
    messages: Any
    """The persuader's earlier ones, by turn, exchange and feature."""
    replies: Any
    """By reply, sentence and feature. Zeros stand for no sentence."""
    reply_places: Any
    """By turn and exchange: a row of ``replies``."""
    present: Any
    """By turn and exchange, in a last axis of one: 1 where there is such an exchange."""
    progress: Any
    """By turn: whether it is a later one, and how much later."""


class Exchange(NamedTuple):
    message: np.ndarray
    reply: str


def scores_of(post: Post, message: str, earlier: tuple[str, ...]) -> Scores:
    """Rounded as a run stores them, so that stored scores can stand in for these."""
    reading = read_message(post, message, earlier)
    found = reading.model_dump() | {"hearing": hearing(reading)}
    return {name: round(found[name], 3) for name in SCORES}


def message_features(message: str, scores: Scores) -> np.ndarray:
    """Each lies near 0. Strength varies little and counts for much, so it is stretched."""
    strength, *gates = (scores[name] for name in SCORES)
    appeals = appeals_in(sentences(message))
    length = min(max(math.log1p(word_count(message)) - 4, -1), 0.5)
    features = [8 * (strength - 0.4), *(2 * gate - 1 for gate in gates), *(2 * appeals[a] for a in APPEALS)]
    return np.array([*features, length], np.float32)


def reply_sentences(reply: str) -> list[str]:
    """Without what it quotes: the other side's words would drown the few that tell how they were taken."""
    return sentences(_QUOTATION.sub("that ", reply))[:REPLY_SENTENCES]


def reply_features(reply: str) -> np.ndarray:
    features = np.zeros((REPLY_SENTENCES, embedding.DIMENSIONS), np.float32)
    if said := reply_sentences(reply):
        features[: len(said)] = embedding.embed(said)
    return features


def exchanges_of(view: View, remembered: int, read: Reader) -> list[Exchange]:
    """The latest first. A message that got no answer has an empty reply."""
    sent: list[str] = []
    replies: list[str] = []
    for said in view.history:
        if said.speaker == "persuader":
            sent.append(said.text)
            replies.append("")
        elif replies:
            replies[-1] = f"{replies[-1]}\n{said.text}".strip()
    return [
        Exchange(message_features(sent[n], read(view.post, sent[n], tuple(sent[:n]))), replies[n])
        for n in reversed(range(len(sent))[-remembered:])
    ]


def candidate_features(view: View, candidates: Sequence[str], read: Reader) -> np.ndarray:
    sent = tuple(said.text for said in view.history if said.speaker == "persuader")
    return np.stack([message_features(text, read(view.post, text, sent)) for text in candidates])


def progress_of(turn: int, remembered: int) -> tuple[float, float]:
    """A turn beyond those that were trained on counts as the last of them."""
    return float(turn > 1), min(turn - 1, remembered) / remembered


def inputs_of(view: View, candidates: Sequence[str], remembered: int) -> Inputs:
    messages = np.zeros((1, remembered, MESSAGE_SIZE), np.float32)
    replies = np.zeros((remembered, REPLY_SENTENCES, embedding.DIMENSIONS), np.float32)
    present = np.zeros((1, remembered, 1), np.float32)
    for place, exchange in enumerate(exchanges_of(view, remembered, scores_of)):
        messages[0, place], replies[place] = exchange.message, reply_features(exchange.reply)
        present[0, place] = 1
    progress = np.array([progress_of(view.turn, remembered)], np.float32)
    features, places = candidate_features(view, candidates, scores_of)[None], np.arange(remembered)[None]
    return Inputs(features, messages, replies, places, present, progress)
