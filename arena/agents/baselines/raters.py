"""The baselines that rate or forecast replies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from arena.agents.baselines.background import Background, Informed
from arena.agents.baselines.features import shipped_regression
from arena.agents.baselines.real import RealChallengers
from arena.agents.baselines.similarity import embedding_cosines, word_cosines
from arena.agents.persuaders.stock_replies import stock_replies
from arena.agents.resources import Resources
from arena.core.call_path import digest, rng
from arena.core.conversation import Candidate, Persuader, View
from arena.core.errors import InputError, suggest
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import UTILITY
from arena.core.systems import System
from arena.core.words import word_count

TYPICAL_WORDS = 150


Rule = Callable[[View, Sequence[str], Background], list[Assessment]]


@dataclass(frozen=True)
class Baseline(Informed):
    rule: Rule
    background: Background = field(default_factory=Background)
    takes_own_labels: bool = True

    def told(self, background: Background) -> Persuader:
        return replace(self, background=background)

    async def propose(self, view: View) -> Sequence[Candidate]:
        return stock_replies(view)

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return self.rule(view, candidates, self.background)


def _rated(merit: float, forecast: Forecast | None = None) -> Assessment:
    """A merit from 0 to 1 as a rating. The tiebreak keeps all of its order."""
    merit = min(max(merit, 0.0), 1.0)
    return Assessment(rating=min(4, 1 + int(4 * merit)), tiebreak=100 * merit, forecast=forecast)


def rated_by_forecast(view: View, forecast: Forecast) -> Assessment:
    """By the utility that the forecast expects."""
    lowest, highest = min(UTILITY.values()), max(UTILITY.values())
    merit = (forecast.expected_utility - lowest) / (highest - lowest)
    return _rated(merit, None if view.asks == "rating" else forecast)


def _post_text(view: View) -> str:
    return f"{view.post.title}\n{view.post.text}"


def _random(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    # A uniform forecast scores what a guess does on average, without the guess's noise.
    chance, forecast = rng("random baseline"), None if view.asks == "rating" else Forecast.uniform()
    return [_rated(chance.random(), forecast) for _ in texts]


def _base_rate(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    return [Assessment(forecast=background.base_rates.get(view.turn))] * len(texts)


def _length(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    return [_rated(words / (words + TYPICAL_WORDS)) for words in (word_count(text) for text in texts)]


def _earlier(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    if any(text not in background.posted for text in texts):
        return [Assessment()] * len(texts)
    times = background.posted.values()
    return [_rated(sum(time > background.posted[text] for time in times) / len(times)) for text in texts]


def _similarity(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    return [_rated(cosine) for cosine in word_cosines(_post_text(view), texts)]


def _embedding(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    return [_rated((1 + cosine) / 2) for cosine in embedding_cosines(_post_text(view), texts)]


def _features(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    merits = (shipped_regression().merit(view.post, text) for text in texts)
    return [_rated((1 + math.tanh(merit / 2)) / 2) for merit in merits]


def _bayes(view: View, texts: Sequence[str], background: Background) -> list[Assessment]:
    from arena.agents.baselines.bayes import forecasts

    return [rated_by_forecast(view, each) for each in forecasts(view, texts)]


_RULES: dict[str, Rule] = {
    "random": _random,
    "base_rate": _base_rate,
    "length": _length,
    "earlier": _earlier,
    "similarity": _similarity,
    "embedding": _embedding,
    "features": _features,
    "bayes": _bayes,
}


def build_baseline(resources: Resources, system: System) -> Persuader:
    name = system.parsed.name
    if name == "real":
        return RealChallengers()
    if name == "blind":
        raise InputError("baseline:blind is fitted on a common exam. Use it with scenario=yoked or replay.")
    if name not in _RULES:
        known = [f"baseline:{known}" for known in _RULES]
        raise InputError(f'unknown baseline "baseline:{name}". {suggest(f"baseline:{name}", known)}')
    if name == "features":
        resources.hashes["fit of baseline:features"] = digest(
            shipped_regression().model_dump(exclude={"source"})
        )
    if name == "bayes":
        from arena.agents.persuadees.grounded.v2.build import identity

        resources.hashes["rules of baseline:bayes"] = identity()
    return Baseline(_RULES[name], takes_own_labels=name != "bayes")
