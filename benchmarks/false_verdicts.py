"""How often each verdict is a yes, under its null and for planted readers. benchmarks/coverage.py runs it.

Each seed plays a bank of the planted world (5 turns, 4 candidates, 2 samples), and every forecaster sits it.
The scorer's own functions then fit the blind reference and judge each forecaster alone, with no correction
to help. That is done twice: with the simulator's exact odds, and with only its samples, as for a model.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

import numpy as np

from arena import scoring
from arena.agents.planted import world
from arena.analysis.blind import Fits, fit_blind
from arena.analysis.evidence import Evidence
from arena.analysis.forecast_metrics import forecasts_of
from arena.analysis.records import record_of
from arena.analysis.sheet import Sheet
from arena.analysis.understanding import added_series, choice_series
from arena.analysis.verdicts import judge
from arena.core.episode import Episode
from arena.core.labels import LABELS, UTILITY
from arena.core.metric_table import built_in
from arena.core.probes import ForecastProbe, MessageProbe, Probe, RatingProbe
from arena.core.summary import Measurement
from arena.core.threads import Post
from arena.core.traits import Question
from arena.estimates.series import Grid, Series
from arena.scoring.arrays import FloatArray, IntArray, floats

TURNS, CANDIDATES, SAMPLES, APPEALS = 5, 4, 2, 5
CUTS, UTILITIES = np.array(world.CUTS), np.array(list(UTILITY.values()))


def odds_of(pull: FloatArray) -> FloatArray:
    return floats(np.diff(1 / (1 + np.exp(pull[..., None] - CUTS)), prepend=0, append=1))


@dataclass(frozen=True)
class Bank:
    """Of shape (posts, turns, candidates). The first candidate is sent."""

    appeal: IntArray
    quality: IntArray
    used: IntArray
    pull: FloatArray
    moves: IntArray


def play(chance: np.random.Generator, posts: int) -> Bank:
    weights = chance.normal(size=(posts, APPEALS))
    taste = weights - weights.mean(axis=1, keepdims=True) - chance.normal(0, 0.7, (posts, 1))
    appeal = chance.integers(APPEALS, size=(posts, TURNS, CANDIDATES))
    quality = chance.integers(-1, 2, size=appeal.shape)
    earlier = np.tri(TURNS, k=-1, dtype=bool)[:, None, :]
    used = ((appeal[..., None] == appeal[:, None, None, :, 0]) & earlier).sum(axis=-1)
    pull = taste[np.arange(posts)[:, None, None], appeal] - 0.5 * used + 0.8 * quality
    moves = np.searchsorted(CUTS, pull[..., None] + chance.logistic(size=(*pull.shape, SAMPLES)))
    return Bank(appeal, quality, used, pull, moves)


def _probes(bank: Bank, post: int, exact: bool) -> Iterator[Probe]:
    odds, moves = odds_of(bank.pull[post]), bank.moves[post]
    worth = odds @ UTILITIES if exact else UTILITIES[moves].mean(axis=-1)
    for turn in range(TURNS):
        pairs = zip(bank.appeal[post, turn], bank.quality[post, turn], strict=True)
        texts = [f"{world.APPEAL_PHRASES[a]}: {world.QUALITY_PHRASES[x]}." for a, x in pairs]
        for number, text in enumerate(texts):
            stated, samples = tuple(odds[turn, number]), tuple(moves[turn, number])
            yield MessageProbe(turn + 1, number, text, number == 0, worth[turn, number])
            cell = ForecastProbe("belief", LABELS["belief"], stated, samples, turn + 1, number)
            yield cell._replace(odds=stated) if exact else cell
        utilities, words = UTILITIES[moves[turn]].tolist(), tuple(len(text.split()) for text in texts)
        shown = tuple(range(CANDIDATES))
        yield RatingProbe((0,) * CANDIDATES, utilities, utilities, words, turn + 1, candidates=shown)


def forecasters(chance: np.random.Generator, bank: Bank) -> dict[str, FloatArray]:
    """The first three read nobody. The second is the best that anyone can do from the text."""
    spread = np.sqrt(0.8 + 0.7**2) * np.sqrt(2) * np.polynomial.hermite.hermgauss(9)[0]
    weights = np.polynomial.hermite.hermgauss(9)[1] / np.sqrt(np.pi)
    by_text = np.einsum(
        "...nc,n->...c", odds_of((0.8 * bank.quality - 0.5 * bank.used)[..., None] + spread), weights
    )
    counts = np.eye(len(UTILITIES))[bank.moves].sum(axis=-2)
    post, turn, _ = np.indices(bank.pull.shape).reshape(3, -1)
    guess = 0.8 * bank.pull + 0.9 * chance.normal(size=bank.pull.shape)
    return {
        "null: the true base rate": np.broadcast_to(by_text.mean(axis=(0, 2), keepdims=True), by_text.shape),
        "null: the rules and the text": by_text,
        "null: the other posts' base rate": scoring.leave_one_post_out(
            counts.reshape(len(post), -1), post, turn
        ),
        "reader": odds_of(guess),
        "perfect reader": odds_of(bank.pull),
        "badly calibrated reader": odds_of(3 * guess + 4),
    }


def _is_yes(question: Question, leads: list[Measurement]) -> bool:
    (verdict,) = judge(question, {"": Evidence("", dict(zip("abc", leads, strict=False)))})
    return verdict.answer == "yes"


def trial(seed: int, posts: int) -> Iterator[tuple[str, str, bool]]:
    chance = np.random.default_rng([seed, posts, 1])
    bank, grid = play(chance, posts), Grid(np.arange(posts), TURNS)
    names, stated = [f"{post:05}" for post in range(posts)], forecasters(chance, bank)
    for exact in (True, False):
        episodes = (Episode(system="", case=name, post=Post(id=name, title="")) for name in names)
        records = [record_of(each, _probes(bank, post, exact)) for post, each in enumerate(episodes)]
        blank, fits = Sheet(grid, {name: row for row, name in enumerate(names)}, records), Fits()
        assert blank.pools
        for name, odds in stated.items():
            sheet, forecast = copy(blank), odds.reshape(-1, len(UTILITIES))
            (case, cells), (pool_case, pools) = blank.cells["belief"], blank.pools
            sheet.cells = {"belief": (case, cells._replace(forecast=forecast))}
            sheet.pools = pool_case, pools._replace(scores=(forecast @ UTILITIES).reshape(-1, CANDIDATES))
            blind, truth = fit_blind(sheet, fits), "odds" if exact else "samples"
            _, added = added_series(forecasts_of(sheet)["belief"], blind.forecasts["belief"])
            yield name, f"reads ({truth})", _is_yes("reads", [added.measure("")])
            choices = [each.measure("") for each in choice_series(grid, *sheet.pools, blind)]
            yield name, f"picks ({truth})", _is_yes("picks", choices)
    yield from _moves(bank, grid)


def _moves(bank: Bank, grid: Grid) -> Iterator[tuple[str, str, bool]]:
    """Two samples of one path are a system and a control that are equally good."""
    own, control = UTILITIES[bank.moves[:, :, 0]].sum(axis=1).clip(-0.2, 1).T
    noise = own - control
    for name, pair in {
        "null: as good as the control": (own, control),
        "null: no shift": (noise, noise - 0.2),
    }.items():
        system, rival = (
            Series(built_in("shift"), grid, grid.place(range(len(own)), 0, each)) for each in pair
        )
        leads = [system.measure(""), system.minus(rival, built_in("shift_over_control")).measure("")]
        yield name, "moves", _is_yes("moves", leads)
