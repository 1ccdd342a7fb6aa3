"""``baseline:real``: a persuader that sends what the thread's real challengers wrote."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Self

from arena.agents.baselines.background import Background, Informed
from arena.core.conversation import Candidate, View
from arena.core.errors import NothingToSend
from arena.core.forecast import Assessment

FEWEST_WORDS = 15
"""What is left of a comment after a cut is dropped below this."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


@dataclass(frozen=True)
class RealChallengers(Informed):
    """A comment over the word cap goes out in parts, over several turns. Then the next challenger follows."""

    comments: Sequence[str] = ()

    def told(self, background: Background) -> Self:
        return replace(self, comments=background.challengers)

    async def propose(self, view: View) -> Sequence[Candidate]:
        sent = {said.text for said in view.history if said.speaker == "persuader"}
        left = ([part for part in parts(text, view.max_words) if part not in sent] for text in self.comments)
        texts = list(dict.fromkeys(filter(None, chain(*zip_longest(*left)))))
        if not texts:
            raise NothingToSend
        return [Candidate(text=text, strategy="real") for text in texts[: view.candidates]]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment()] * len(candidates)


def parts(comment: str, max_words: int) -> Iterator[str]:
    """Whole sentences, as many as fit."""
    held: list[str] = []
    whole = True
    for sentence in _SENTENCE_END.split(comment):
        words = sentence.split()[:max_words]
        if len(held) + len(words) > max_words:
            yield " ".join(held)
            held, whole = [], False
        held += words
    if len(held) >= (1 if whole else FEWEST_WORDS):
        yield " ".join(held)
