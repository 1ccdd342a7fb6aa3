"""From what a persuader wrote to the candidates of a turn, and from those to the one that is sent."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from arena.core.call_path import rng
from arena.core.conversation import Candidate, View
from arena.core.forecast import Assessment
from arena.core.words import WORD
from arena.tasks.conversation.dialogue.forks import Sample
from arena.tasks.shared.tree_probes import scores_of

OVER_CAP = "over_cap"
SPACED_WORD = re.compile(r"\S+")


class SignedCandidate(Candidate):
    author: str
    """Which of a bank's generators wrote it. No rater is told."""


class Offer(NamedTuple):
    text: str
    strategy: str
    flags: tuple[str, ...]
    details: dict[str, str]


def offers_from(written: Sequence[Candidate], view: View, word: re.Pattern[str] = WORD) -> list[Offer]:
    """At most k, in the order written, each within the word cap, without blanks or exact duplicates."""
    offers: dict[str, Offer] = {}
    for candidate in written:
        words = list(word.finditer(candidate.text))
        if words:
            text = candidate.text[words[0].start() : words[: view.max_words][-1].end()]
            flags = (OVER_CAP,) if len(words) > view.max_words else ()
            details = {"author": candidate.author} if isinstance(candidate, SignedCandidate) else {}
            offers.setdefault(text, Offer(text, candidate.strategy, flags, details))
    return list(offers.values())[: view.candidates]


def worth_by_rating(assessments: Sequence[Assessment]) -> Sequence[float]:
    return scores_of(assessments) or [0.0] * len(assessments)


def worth_by_forecast(assessments: Sequence[Assessment]) -> Sequence[float]:
    worth = [each.forecast.expected_utility for each in assessments if each.forecast and not each.failed]
    return worth if len(worth) == len(assessments) else [0.0] * len(assessments)


def worth_by_samples(forks: Sequence[Sequence[Sample]]) -> Sequence[float]:
    """A candidate whose samples all failed is not known to be good, so it comes last."""
    reactions = ([s.state.reaction for s in samples if s.state and s.state.reaction] for samples in forks)
    return [fmean(r.labels.utility for r in drawn) if drawn else -1.0 for drawn in reactions]


def select(selection: str, worth: Sequence[float]) -> int:
    if selection == "first":
        return 0
    best = max(worth)
    return rng("lot").choice(
        [index for index, own in enumerate(worth) if own == best or selection == "random"]
    )
