"""Writes a four-option question on what the OP's real answer shows."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from arena.agents.reply_features import words
from arena.agents.resources import Resources
from arena.core.call_path import rng
from arena.core.calls import Message, Request
from arena.core.labels import Dimension
from arena.core.systems import System
from arena.core.threads import Post
from arena.llm import schemas
from arena.llm.asking import ask

QUESTIONS: dict[Dimension, str] = {
    "belief": "After reading the challenge, what does the author believe about the view?",
    "emotion": "How does the author feel about the challenge?",
    "intent": "What does the author mean to do with their answer?",
}
_OPENINGS: dict[Dimension, str] = {
    "belief": "The author believes",
    "emotion": "The author feels",
    "intent": "The author wants to",
}
"""Without them, a writer drifts into beliefs on every dimension."""
OPTIONS = 4
MIN_WORDS, MAX_WORDS = 10, 18
TOKENS_PER_OPTION = 60
_WRONG_KEYS = tuple(f"wrong_{number}" for number in range(1, 6))
"""More than a question needs, so that there is a choice of lengths."""


class OptionWriter:
    def __init__(self, resources: Resources, system: System) -> None:
        self._model = resources.model(system, "writer")
        self._prompt = resources.prompt("write_options")

    async def write(
        self, post: Post, message: str, answer: str, dimension: Dimension
    ) -> tuple[list[str], int]:
        """The options, length-matched and shuffled, and the index of the right one. Raises Unanswered."""
        prompt = self._prompt(
            post=post,
            message=message,
            answer=answer,
            question=QUESTIONS[dimension],
            opening=_OPENINGS[dimension],
            wrong_keys=_WRONG_KEYS,
            min_words=MIN_WORDS,
            max_words=MAX_WORDS,
        )
        fields = dict.fromkeys(("right", *_WRONG_KEYS), schemas.text())
        request = Request(
            (Message("user", prompt),), len(fields) * TOKENS_PER_OPTION, 0.7, schemas.record(**fields)
        )
        right, *wrong = (await ask(self._model, request, _distinct_options)).value
        options = rng("order").sample([right, *length_matched(right, wrong)], OPTIONS)
        return options, options.index(right)


def _distinct_options(answer: Any) -> list[str]:
    """The right one first."""
    texts = [answer[key] for key in ("right", *_WRONG_KEYS)]
    if not all(isinstance(text, str) for text in texts) or not words(texts[0]):
        raise ValueError("every option must be a sentence")
    distinct: dict[tuple[str, ...], str] = {}
    for text in filter(words, texts):
        distinct.setdefault(tuple(words(text)), " ".join(text.split()))
    if len(distinct) < OPTIONS:
        raise ValueError("the options must all differ")
    return list(distinct.values())


def length_matched(right: str, wrong: Sequence[str]) -> tuple[str, ...]:
    """The wrong options that put the right one nearest a seeded rank by length; of those, the most alike.

    Taking the closest lengths alone would put the right one in the middle, which is a cue too.
    """
    goal, own = rng("rank").randrange(OPTIONS), len(right.split())

    def misfit(chosen: tuple[str, ...]) -> tuple[float, int]:
        lengths = [len(text.split()) for text in chosen]
        lowest, highest = sum(n < own for n in lengths), sum(n <= own for n in lengths)
        return max(lowest - goal, goal - highest, 0), max(*lengths, own) - min(*lengths, own)

    return min(combinations(wrong, OPTIONS - 1), key=misfit)
