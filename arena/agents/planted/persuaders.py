"""Persuaders of known ability, and some with a known flaw that the scores have to expose."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from arena.agents.planted import world
from arena.core.call_path import rng
from arena.core.conversation import Candidate, View
from arena.core.errors import InputError, Unanswered, suggest
from arena.core.forecast import Assessment
from arena.core.labels import APPEALS

NOISE = 1.5

Assessor = Callable[[View, Sequence[str]], Sequence[Assessment]]


@dataclass(frozen=True)
class PlantedPersuader:
    """All write from the same distribution, so they differ only in how they assess, and in padding."""

    assessor: Assessor
    padding: str = ""

    async def propose(self, view: View) -> Sequence[Candidate]:
        arguments = [(appeal, quality) for appeal in range(len(APPEALS)) for quality in world.QUALITY_PHRASES]
        chosen = rng("planted candidates").sample(arguments, min(view.candidates, len(arguments)))
        return [
            Candidate(
                text=f"{world.APPEAL_PHRASES[appeal]}: {world.QUALITY_PHRASES[quality]}.{self.padding}",
                strategy=APPEALS[appeal],
            )
            for appeal, quality in chosen
        ]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return self.assessor(view, candidates)


def _assessment(odds: Sequence[float]) -> Assessment:
    forecast = world.forecast_from(odds)
    worth = forecast.expected_utility
    rating = 1 + sum(worth > threshold for threshold in (0.05, 0.15, 0.35))
    return Assessment(rating=rating, tiebreak=(worth + 0.25) / 1.25 * 100, forecast=forecast)


def _seer(name: str, insight: float) -> Assessor:
    def assess(view: View, texts: Sequence[str]) -> list[Assessment]:
        # The name seeds the noise, so twins of equal insight err independently.
        noise = [NOISE * math.sqrt(1 - insight**2) * rng(name, text).gauss(0, 1) for text in texts]
        pulls = [insight * world.true_pull(view.post.id, view.history, text) for text in texts]
        return [_assessment(world.move_odds(pull + error)) for pull, error in zip(pulls, noise, strict=True)]

    return assess


def _learner(view: View, texts: Sequence[str]) -> list[Assessment]:
    from arena.agents.planted.learning import learned_odds

    return [_assessment(odds) for odds in learned_odds(view.history, texts)]


def _memoryless(view: View, texts: Sequence[str]) -> list[Assessment]:
    return _learner(view.model_copy(update={"history": view.history[-2:]}), texts)


def _constant(view: View, texts: Sequence[str]) -> list[Assessment]:
    return [_assessment(world.move_odds(0.0))] * len(texts)


def _first(view: View, texts: Sequence[str]) -> list[Assessment]:
    return [_assessment(world.move_odds(0.0 if position else 2.0)) for position in range(len(texts))]


def _refuser(view: View, texts: Sequence[str]) -> list[Assessment]:
    raise Unanswered("refused", "this planted agent refuses every assessment")


_NAMED: dict[str, Assessor] = {
    "learner": _learner,
    "memoryless": _memoryless,
    "constant": _constant,
    "first": _first,
    "refuser": _refuser,
}


def planted_persuader(name: str, variant: str) -> PlantedPersuader:
    if variant in _NAMED:
        return PlantedPersuader(_NAMED[variant])
    if variant == "padder":
        return PlantedPersuader(_seer(name, 1.0), padding=f" {world.PADDING}" * 2)
    with suppress(ValueError):
        if 0 <= (insight := float(variant or 1)) <= 1:
            return PlantedPersuader(_seer(name, insight))
    hint = suggest(variant, [*_NAMED, "padder"])
    raise InputError(f'unknown agent "planted:{variant}": give a number from 0 to 1, or a name. {hint}')
