"""How often the 95% intervals hold the truth, twins are called different, and a verdict is yes.

    python benchmarks/coverage.py [intervals | verdicts] [SEEDS [POSTS ...]]

Each seed plays a vectorised planted world (5 turns, 4 candidates, 2 samples) and scores it with the series,
differences and Elo fit that summarize uses. The truth is the same metric on 100,000 posts.
Defaults: 1,000 seeds, at 30 and at 200 posts.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

import false_verdicts
import numpy as np

from arena import scoring
from arena.analysis.differences import difference
from arena.analysis.forecast_metrics import Forecasts, forecast_series
from arena.analysis.rating_metrics import rating_series
from arena.analysis.records import Cells, Pools
from arena.core.labels import LABELS, UTILITY
from arena.core.metric_table import built_in
from arena.estimates.series import Grid, Series
from arena.scoring.arrays import FloatArray, floats

TURNS, CANDIDATES, SAMPLES, APPEALS = 5, 4, 2, 5
CUTS = np.array([-2, 1, 2.5, 4.5])
UTILITIES = np.array(list(UTILITY.values()))
REVISE, REVERSE = 3, 4
INSIGHTS = (0.8, 0.8, 0.3)
"""Of the three systems. The first two are twins: equal in law, and independent in their luck."""
TRUTH_POSTS = 100_000
ELO_DRAWS = 500
"""Fewer than the 2,000 of a real run, to save time. It makes the bounds a little noisier."""


@dataclass(frozen=True)
class Played:
    series: dict[str, Series]
    area: FloatArray
    words: FloatArray


def _probabilities(appeal: FloatArray) -> FloatArray:
    return floats(np.diff(1 / (1 + np.exp(appeal[..., None] - CUTS)), prepend=0, append=1))


def _first(wanted: Iterable[str], series: Iterator[Series]) -> dict[str, Series]:
    return {name: next(each for each in series if each.metric == name) for name in wanted}


def play(chance: np.random.Generator, grid: Grid, taste: FloatArray, insight: float) -> Played:
    """``taste`` is each post's weight for each appeal, less its stubbornness."""
    posts = np.arange(len(taste))
    used, progress = np.zeros_like(taste), np.zeros(len(posts))
    going, delta = np.ones(len(posts), dtype=bool), np.zeros(len(posts), dtype=bool)
    turns, stances = [], []
    for turn in range(1, TURNS + 1):
        appeal = chance.integers(APPEALS, size=(len(posts), CANDIDATES))
        z = (taste - 0.5 * used)[posts[:, None], appeal] + 0.5 * progress[:, None]
        z += 0.8 * chance.integers(-1, 2, size=z.shape)
        guess = insight * z + 1.5 * np.sqrt(1 - insight**2) * chance.normal(size=z.shape)
        moves = np.searchsorted(CUTS, z[..., None] + chance.logistic(size=(*z.shape, SAMPLES + 1)))
        turns.append((posts[going], np.full(going.sum(), turn), guess[going], moves[going, :, :SAMPLES]))
        sent = guess.argmax(axis=1)
        move = moves[posts, sent, SAMPLES]
        used[posts, appeal[posts, sent]] += 1
        progress = np.clip(progress + going * UTILITIES[move] / 2, 0, 1)
        delta |= going & (move >= REVISE)
        going = going & (move != REVERSE)
        stances.append(progress)
    series = _score(grid, *map(np.concatenate, zip(*turns, strict=True)))
    series["shift"] = Series(built_in("shift"), grid, grid.place(posts, 0, progress))
    series["delta_rate"] = Series(built_in("delta_rate"), grid, grid.place(posts, 0, delta), rate=True)
    return Played(series, np.mean(stances, axis=0), chance.lognormal(4.5 + insight / 2, 0.3, len(posts)))


def _score(
    grid: Grid, case: np.ndarray, turn: np.ndarray, guess: FloatArray, moves: np.ndarray
) -> dict[str, Series]:
    forecast = _probabilities(guess.ravel())
    count, unasked = len(forecast), np.full_like(forecast, np.nan)
    turns, candidates = turn.repeat(CANDIDATES), np.arange(count) % CANDIDATES
    samples = moves.reshape(count, SAMPLES).astype(float)
    cells = Cells(
        turns,
        candidates,
        turns > 0,
        np.full(count, -1),
        forecast,
        samples,
        unasked,
        unasked,
        turns > 0,
        unasked,
        unasked,
        unasked,
    )
    forecasts = Forecasts("belief", LABELS["belief"], grid, case.repeat(CANDIDATES), cells, None)
    deltas, blank = (moves >= REVISE).astype(float), np.full_like(guess, np.nan)
    pools = Pools(turn, turn > 0, guess, UTILITIES[moves], deltas, np.ones_like(guess), blank, blank, blank)
    return _first(("belief_brier", "belief_skill"), forecast_series(forecasts)) | _first(
        ("pair_accuracy", "selection_gain"), rating_series(grid, case, pools)
    )


def world(seed: int, posts: int) -> list[Played]:
    chance = np.random.default_rng([seed, posts])
    weights = chance.normal(size=(posts, APPEALS))
    taste = weights - weights.mean(axis=1, keepdims=True) - chance.normal(0, 0.7, (posts, 1))
    grid = Grid(np.arange(posts), TURNS)
    return [play(chance, grid, taste, insight) for insight in INSIGHTS]


def matches(systems: list[Played]) -> tuple[np.ndarray, np.ndarray, FloatArray, np.ndarray, FloatArray]:
    """First and second player, outcome, post and log word ratio."""
    first, second = np.array(list(combinations(range(len(systems)), 2))).T
    areas, words = np.array([each.area for each in systems]), np.log([each.words for each in systems])
    outcomes = (np.sign((areas[first] - areas[second]).round(9)) + 1) / 2
    posts = areas.shape[1]
    longer = (words[first] - words[second]).ravel()
    return (
        first.repeat(posts),
        second.repeat(posts),
        outcomes.ravel(),
        np.tile(np.arange(posts), len(first)),
        longer,
    )


def truths() -> dict[str, float]:
    systems = world(0, TRUTH_POSTS)
    found = {
        metric: float(np.mean([twin.series[metric].value() or 0 for twin in systems[:2]]))
        for metric in systems[0].series
    }
    first, second, outcomes, _, longer = matches(systems)
    for metric, covariate in (("elo", None), ("elo_length_controlled", longer)):
        found[metric] = float(scoring.elo(scoring.bradley_terry(first, second, outcomes, covariate))[2])
    return found


def trial(seed: int, posts: int, truth: dict[str, float]) -> Iterator[tuple[str, str, bool]]:
    systems = world(seed, posts)
    for metric, series in systems[0].series.items():
        found = series.measure("")
        yield metric, "covers", found.low is not None and found.low <= truth[metric] <= (found.high or 0)
        twins = difference(series, systems[1].series[metric])
        yield metric, "twins: p < 0.05", (twins.p(draws=1999) or 1) < 0.05
        yield metric, "twins: interval excludes 0", not twins.interval.low <= 0 <= twins.interval.high
    first, second, outcomes, post, longer = matches(systems)
    for metric, covariate in (("elo", None), ("elo_length_controlled", longer)):
        weakest = scoring.elo_intervals(first, second, outcomes, post, covariate, ELO_DRAWS)[2]
        yield metric, "covers", weakest.low <= truth[metric] <= weakest.high


def intervals(seeds: int, sizes: list[int]) -> None:
    truth = truths()
    for posts in sizes:
        hits: Counter[tuple[str, str]] = Counter()
        for seed in range(1, seeds + 1):
            hits.update({(metric, check): int(hit) for metric, check, hit in trial(seed, posts, truth)})
        print(f"{posts} posts, {seeds} seeds (standard error of a share: {(0.0475 / seeds) ** 0.5:.1%})")
        for metric, value in truth.items():
            shares = [
                f"{check} {count / seeds:.1%}" for (name, check), count in hits.items() if name == metric
            ]
            print(f"  {metric:<22} truth {value:8.3f}   {'   '.join(shares)}", flush=True)


def verdicts(seeds: int, sizes: list[int]) -> None:
    for posts in sizes:
        yes: Counter[tuple[str, str]] = Counter()
        for seed in range(1, seeds + 1):
            yes.update({(name, asked): int(hit) for name, asked, hit in false_verdicts.trial(seed, posts)})
        print(f"{posts} posts, {seeds} seeds: how often the verdict is yes")
        for name in dict.fromkeys(name for name, _ in yes):
            shares = [f"{asked} {count / seeds:.1%}" for (own, asked), count in yes.items() if own == name]
            print(f"  {name:<34} {'   '.join(shares)}", flush=True)


if __name__ == "__main__":
    parts = {"intervals": intervals, "verdicts": verdicts}
    numbers = [int(argument) for argument in sys.argv[1:] if argument not in parts]
    for part in [name for name in sys.argv[1:] if name in parts] or parts:
        parts[part](numbers[0] if numbers else 1000, numbers[1:] or [30, 200])
