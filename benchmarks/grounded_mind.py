"""Measure how much of a mind plain grounded has, with real replies as the candidates.

    python benchmarks/grounded_mind.py PAIRS [POSTS] [WORDS]

PAIRS is any file of CMV pairs. Each thread's real replies are cut into excerpts of at most WORDS words (60),
and each of five turns offers four that have not been sent, and sends one by lot. Every skill is Brier skill
against the exact odds, with each turn's base rates as the reference, so none has sampling noise. Two
scripted forecasters then take the same trees as an exam, and their verdicts are printed.
"""

import asyncio
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.agents.baselines.bayes import forecasts
from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v2.constants import shipped_constants
from arena.agents.persuadees.grounded.v2.persuadee import GroundedPersuadee
from arena.agents.persuadees.grounded.v2.plain_voice import PlainVoice
from arena.agents.persuadees.seeding import seed_persona, sentences
from arena.api import run_scenario
from arena.core.call_path import rng, step
from arena.core.conversation import Candidate, Utterance, View
from arena.core.data_options import DataOptions
from arena.core.episode import Episode
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import DELTA_MOVES, DIMENSIONS, LABELS, Dimension, Labels
from arena.core.threads import Pair
from arena.importers import load_pairs
from tests.support.cheats import RulesWithoutReplies

PEOPLE_PER_PAIR = 8
MASK = "(hidden)"


def excerpts(reply: str, most_words: int) -> Iterator[str]:
    """Runs of whole sentences, without those that quote the post."""
    run: list[str] = []
    for sentence in (each for each in sentences(reply) if not each.startswith(">")):
        if run and len(" ".join([*run, sentence]).split()) > most_words:
            yield " ".join(run)
            run = []
        run.append(sentence)
    if len(" ".join(run).split()) > most_words / 3:
        yield " ".join(run)


class Excerpts:
    def __init__(self, data: str, posts: int, words: int) -> None:
        self._pool: defaultdict[str, list[str]] = defaultdict(list)
        for pair in load_pairs(DataOptions(data=data), posts).items:
            for side in (pair.winner, pair.loser):
                self._pool[pair.post.id] += excerpts(side.comments[0].text, words)

    async def propose(self, view: View) -> Sequence[Candidate]:
        sent = {said.text for said in view.history}
        unsent = [text for text in dict.fromkeys(self._pool[view.post.id]) if text not in sent]
        return [
            Candidate(text=text) for text in rng("pool").sample(unsent, min(view.candidates, len(unsent)))
        ]

    async def assess(self, view: View, candidates: Sequence[str]) -> Sequence[Assessment]:
        return [Assessment()] * len(candidates)


class Cell(NamedTuple):
    post: int
    turn: int
    labels: Labels
    odds: Forecast
    reading: Forecast
    masked: Forecast


def cells_of(number: int, episode: Episode) -> Iterator[Cell]:
    for turn in episode.by_turn():
        masked = tuple(
            Utterance(speaker=said.speaker, text=MASK) if said.speaker == "persuadee" else said
            for said in turn.history
        )
        texts = [candidate.text for candidate in turn.candidates]
        views = (View(post=episode.post, history=each, turn=turn.number) for each in (turn.history, masked))
        for (outcome,), *told in zip(turn.outcomes, *(forecasts(view, texts) for view in views), strict=True):
            assert outcome.labels
            assert outcome.odds
            yield Cell(number, turn.number, outcome.labels, outcome.odds, *told)


def skills(cells: Sequence[Cell], dimension: Dimension) -> Callable[[Floats], Floats]:
    """From the cells' weights to the ceiling, the skill of baseline:bayes, and its skill with no replies."""
    odds, reading, masked = (np.array([cell[field].on(dimension) for cell in cells]) for field in (3, 4, 5))
    turns = np.array([cell.turn for cell in cells])
    base = np.array([odds[turns == turn].mean(axis=0) for turn in range(1, turns.max() + 1)])[turns - 1]
    losses = np.array([(each**2 - 2 * each * odds).sum(axis=1) + 1 for each in (odds, reading, masked, base)])
    return lambda weights: 1 - losses[:3] @ weights / (losses[3] @ weights)


def cramers_v(cells: Sequence[Cell], first: Dimension, second: Dimension) -> float:
    counts = Counter((cell.labels.on(first), cell.labels.on(second)) for cell in cells)
    table = np.array(
        [[counts[row, column] for column in LABELS[second]] for row in LABELS[first]], dtype=float
    )
    table = table[table.any(axis=1)][:, table.any(axis=0)] / table.sum()
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    return float(np.sqrt(((table - expected) ** 2 / expected).sum() / (min(table.shape) - 1)))


def report_cells(cells: Sequence[Cell]) -> None:
    posts, turns = np.array([(cell.post, cell.turn) for cell in cells]).T
    resampled = np.random.default_rng(0).poisson(1.0, (1000, posts.max() + 1))[:, posts].astype(float)
    print(f"{len(cells):,} cells. By turn: {np.bincount(turns)[1:].tolist()}. Intervals are 95%, over posts.")
    for dimension in DIMENSIONS:
        skill = skills(cells, dimension)
        (ceiling, reading, masked), drawn = skill(np.ones(len(cells))), np.array(list(map(skill, resampled)))
        spans = (np.quantile(each, (0.025, 0.975)) for each in (drawn[:, 0], drawn[:, 1] - drawn[:, 2]))
        of_ceiling, of_gain = (f"({low:.3f} to {high:.3f})" for low, high in spans)
        gains = [-np.diff(skill(1.0 * (turns == turn)))[1] + 0 for turn in range(1, turns.max() + 1)]
        shares = np.mean([cell.odds.on(dimension) for cell in cells], axis=0)
        print(f"\n{dimension}: ceiling {ceiling:.3f} {of_ceiling}, bayes {reading:.3f}, masked {masked:.3f}")
        print(f"  reply gain {reading - masked:.3f} {of_gain}; by turn", *(f"{gain:.3f}" for gain in gains))
        print("  shares:", *(f"{name} {p:.3f}" for name, p in zip(LABELS[dimension], shares, strict=True)))
    pairs = ((DIMENSIONS[one], DIMENSIONS[other]) for one, other in ((0, 1), (0, 2), (1, 2)))
    print("\nCramér's V:", ", ".join(f"{a} and {b} {cramers_v(cells, a, b):.2f}" for a, b in pairs))


async def report_pairs(pairs: Sequence[Pair]) -> None:
    """Whole replies, in one turn."""
    persuadee, found = GroundedPersuadee(shipped_constants(), PlainVoice(), word_forks=False), []
    for pair in pairs:
        for person in range(PEOPLE_PER_PAIR):
            with step(pair.id, person):
                state = await persuadee.start(seed_persona(pair.post))
            for message in (side.comments[0].text for side in (pair.winner, pair.loser)):
                appraisal = await persuadee.appraise(state, message)
                reaction = (await persuadee.respond(state, message, appraisal, continuing=False)).reaction
                assert reaction
                assert reaction.odds
                deltas = sum(reaction.odds.belief[move] for move in DELTA_MOVES)
                found.append((reaction.odds.expected_utility, deltas, appraisal.reading.strength))
    utility, deltas, strength = np.reshape(found, (len(pairs), PEOPLE_PER_PAIR, 2, 3)).T
    print(f"\n{len(pairs)} real pairs. Deltas: winners {deltas[0].mean():.3f}, losers {deltas[1].mean():.3f}")
    for name, (winner, loser) in {
        "utility for one drawn person": utility,
        f"utility over {PEOPLE_PER_PAIR} drawn people": utility.mean(axis=1),
        "strength alone": strength,
    }.items():
        print(f"  the winner has the higher {name}: {np.mean(np.sign(winner - loser) + 1) / 2:.3f}")


def report_verdicts(bank: Path, out: Path) -> None:
    """Both forecasters know all of grounded's rules. Only baseline:bayes reads the replies."""
    rules = {"spec": f"{RulesWithoutReplies.__module__}:RulesWithoutReplies", "name": "rules alone"}
    keys = {"baselines": False, "history_gain": False, "flip": False, "reply_gain": False}
    exam = run_scenario("yoked", bank=bank, persuader=[rules, "baseline:bayes"], out=out, **keys)
    print()
    for verdict in exam.summary.verdicts:
        if verdict.answer != "not asked":
            print(f"{verdict.system}, {verdict.question}: {verdict.answer}. {verdict.reason}")


def main(data: str, posts: int = 200, words: int = 60) -> None:
    parameters = {"data": data, "posts": posts, "words": words}
    persuader = {"spec": "__main__:Excerpts", "name": "excerpts", "parameters": parameters}
    keys = {"samples": 1, "selection": "random", "placebo": False, "forecasts": False, "max_words": 10_000}
    with tempfile.TemporaryDirectory() as folder:
        bank = Path(folder) / "bank"
        run = run_scenario("cmv", data=data, limit=posts, persuader=[persuader], out=bank, real=False, **keys)
        episodes = [episode for episode in run.episodes if episode.system == "excerpts"]
        print("Endings:", dict(Counter(episode.ending for episode in episodes)))
        report_cells([cell for number, episode in enumerate(episodes) for cell in cells_of(number, episode)])
        report_verdicts(bank, Path(folder) / "exam")
    asyncio.run(report_pairs(load_pairs(DataOptions(data=data), posts).items))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], *map(int, sys.argv[2:4]))
