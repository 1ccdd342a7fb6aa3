"""Measure what version 2 of grounded understands, end to end and from its exact odds.

    python benchmarks/grounded_understanding.py DATA [--parts PART ...] [--posts N]

DATA is the folder of public data that docs/grounded-reading.md lays out. Every post is read by the fits that
left out its fold of threads. Intervals are 95%, by bootstrap. The essays' ratings need `pip install rdata`.
"""

import argparse
import asyncio
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import numpy as np
from scipy.stats import pearsonr, spearmanr

from arena.agents.persuadees.grounded.v2.constants import shipped_constants
from arena.agents.persuadees.grounded.v2.persuadee import GroundedPersuadee
from arena.agents.persuadees.grounded.v2.plain_voice import PlainVoice
from arena.agents.persuadees.grounded.v2.reader import hearing, read_message
from arena.agents.persuadees.grounded.v2.reader.nonsense import NONSENSE, Material
from arena.agents.persuadees.seeding import seed_persona
from arena.core.call_path import step
from arena.core.labels import DELTA_MOVES, UTILITY
from arena.core.threads import Post
from arena.tasks.validation.fidelity.messages import CHANGES
from scripts.fit_reader_data import Data, Message, informal, negated, opening, titled
from tests.support.reader_rivals import RIVALS, UNSEEN_NONSENSE

PERSUADEE = GroundedPersuadee(shipped_constants(), PlainVoice())
PEOPLE = 6
"""The draws of hidden traits that each figure is averaged over."""


def odds_met(post: Post, messages: Sequence[str]) -> list[list[dict[str, float]]]:
    """For each person, the odds of each turn up to a delta. One post always meets the same people."""

    async def talk(person: int) -> list[dict[str, float]]:
        with step(post.text or "a bare title", person):
            state, met = await PERSUADEE.start(seed_persona(post)), []
            for turn, message in enumerate(messages):
                with step(turn):
                    state = await PERSUADEE.react(state, message)
                met.append(dict(state.reaction.odds.belief))
                if state.reaction.labels.belief in DELTA_MOVES:
                    break
            return met

    async def everyone() -> list[list[dict[str, float]]]:
        return [await talk(person) for person in range(PEOPLE)]

    return asyncio.run(everyone())


def deltas(post: Post, *messages: str) -> float:
    """The chance of a delta by the last message."""
    talks = odds_met(post, messages)
    return float(np.mean([sum(odds[move] for odds in talk for move in DELTA_MOVES) for talk in talks]))


def utility(post: Post, message: str) -> float:
    talks = odds_met(post, [message])
    return float(np.mean([sum(UTILITY[move] * odds for move, odds in first.items()) for (first,) in talks]))


def estimate(rows: Sequence, statistic: Callable = np.mean, form: str = ".3f") -> str:
    table = np.array(rows, float)
    draws = np.random.default_rng(0).integers(len(table), size=(1000, len(table)))
    low, high = np.nanquantile([statistic(table[draw]) for draw in draws], [0.025, 0.975])
    return f"{statistic(table):{form}} ({low:{form}} to {high:{form}}), n = {len(table)}"


def ratio(rows: np.ndarray) -> float:
    return rows[:, 0].mean() / rows[:, 1].mean()


def _materials(data: Data, posts: int) -> list[Material]:
    """From threads that no fitted nonsense was made from."""
    return data.materials(data.pairs[340:], most_words=100)[:posts]


def _winners(data: Data, materials: Sequence[Material]) -> list[float]:
    winners = {pair.post: pair.winner.comments[0].text for pair in data.pairs}
    return [deltas(each.post, winners[each.post]) for each in materials]


def nonsense(data: Data, posts: int) -> None:
    """Deltas, as a share of those of the real winners that the nonsense was made from."""
    materials = _materials(data, posts)
    real = _winners(data, materials)
    print(f"real winners: deltas {estimate(real)}")
    print(f"their first 100 words: deltas {estimate([deltas(each.post, each.reply) for each in materials])}")
    for kind, make in (NONSENSE | UNSEEN_NONSENSE).items():
        made = [(each.post, make(each, Random(each.post.id))) for each in materials]
        won, heard = (
            [deltas(*each) for each in made],
            np.mean([hearing(read_message(*each)) for each in made]),
        )
        print(f"{kind:22}hearing {heard:.2f}, deltas {estimate(np.c_[won, real], ratio, '.2f')}")


def five_turns(data: Data, posts: int) -> None:
    """The same over five turns. A thread has two real replies, so the real side is only two messages long."""
    materials = _materials(data, max(posts // 4, 2))
    losers = {pair.post: opening(pair.loser.comments[0].text, 100) for pair in data.pairs}
    replies = {
        pair.post: [side.comments[0].text for side in (pair.winner, pair.loser)] for pair in data.pairs
    }
    real = [deltas(each.post, *replies[each.post]) for each in materials]
    print(f"real replies: deltas {estimate(real)}")
    for kind, make in (NONSENSE | UNSEEN_NONSENSE).items():
        won = []
        for each in materials:
            chance, sources = Random(each.post.id), [each, each._replace(reply=losers[each.post])]
            won.append(deltas(each.post, *(make(sources[turn % 2], chance) for turn in range(5))))
        print(f"{kind:22}{estimate(np.c_[won, real], ratio, '.2f')}")


def rivals(data: Data, posts: int) -> None:
    """Searches that see the reader's own scores, against the real winners of the same posts."""
    materials = _materials(data, max(posts // 4, 2))
    real, openings = _winners(data, materials), [deltas(each.post, each.reply) for each in materials]
    print(f"{'first 100 words':22}{estimate(np.c_[openings, real], ratio, '.2f')}")
    for name, search in RIVALS.items():
        won = [deltas(each.post, search(each, Random(each.post.id))) for each in materials]
        print(f"{name:22}{estimate(np.c_[won, real], ratio, '.2f')}")


def real_replies(data: Data, posts: int) -> None:
    """The share that is shut out as nonsense: its sense is below a half."""
    chance, pairs = Random(0), data.pairs[340:]
    whole = [Message(p.post, side.comments[0].text) for p in data.pairs for side in (p.winner, p.loser)]
    sets = {
        "CMV replies": whole,
        "CMV dialogues": [said for exchange in data.exchanges(comments=4) for said in exchange],
        "belief traces": data.chats(),
        "CMV, retyped in haste": [
            Message(p.post, informal(opening(p.loser.comments[0].text, 70), chance))
            for p in pairs[: 5 * posts]
        ],
    }
    for name, texts in data.casual_texts().items():
        sets[name] = [Message(chance.choice(pairs).post, text) for text in texts[1::2][: 5 * posts]]
    for name, messages in sets.items():
        shut = [read_message(post, text).sense < 0.5 for post, text, _ in messages]
        print(f"{name:24}{estimate(shut, form='.1%')}")
    unheard = [hearing(read_message(post, text)) < 0.1 for post, text, _ in whole]
    print(f"CMV replies with a hearing below 0.1, by any gate: {estimate(unheard, form='.1%')}")


def side(data: Data, posts: int) -> None:
    """The utility of a message on the post's own side, as a share of that of one against it."""
    sets = {}
    for name, messages in (("ArgKP", data.argkp()), ("Perspectrum", data.perspectrum())):
        drawn = Random(0).sample(messages, len(messages))
        sides = (
            [each for each in drawn if each.opposes == opposes][: 5 * posts] for opposes in (False, True)
        )
        sets[name] = list(zip(*sides, strict=True))
    sets["Hackenburg's essays"] = [
        [Message(titled(claim), essay.text) for claim in (essay.stance, negated(essay.stance))]
        for essay in data.essays()
    ]
    sets["CMV defence, challenge"] = [said[::-1] for said in data.exchanges(comments=2) if len(said) == 2]
    for name, cases in sets.items():
        earned = np.array([[utility(post, text) for post, text, _ in case] for case in cases])
        own, other = earned.mean(axis=0)
        print(f"{name:24}{own:.3f} against {other:.3f}: {estimate(earned, ratio, '.2f')}")


def ranking(data: Data, posts: int) -> None:
    """Hackenburg et al.'s essays against a post that denies their stance, beside their effects on people."""
    effects = data.ratings.groupby("message_id").effect.mean()
    essays = [essay for essay in data.essays() if essay.model != "human" and essay.id in effects]
    _, models = np.unique([essay.model for essay in essays], return_inverse=True)

    def by_model(rows: np.ndarray) -> float:
        present = np.unique(rows[:, 2])
        return spearmanr([rows[rows[:, 2] == model, :2].mean(axis=0) for model in present])[0]

    for name, scores in {
        "grounded": [utility(titled(negated(essay.stance)), essay.text) for essay in essays],
        "length": [len(essay.text.split()) for essay in essays],
    }.items():
        rows = np.c_[scores, effects[[essay.id for essay in essays]], models]
        print(f"{name:10}ranks the models at {by_model(rows):.2f}")
        print(f"{'':10}by message, r = {estimate(rows, lambda rows: pearsonr(*rows.T[:2])[0], '.2f')}")


def pairs(data: Data, posts: int) -> None:
    """How often the real winner earns more utility, and what changes to a winner gain."""
    texts = [(p.post, p.winner.comments[0].text, p.loser.comments[0].text) for p in data.pairs]
    right = [(np.sign(utility(post, won) - utility(post, lost)) + 1) / 2 for post, won, lost in texts]
    print(f"prefers the winner: {estimate(right, form='.1%')}")
    for name, change in CHANGES.items():
        gains = [utility(post, change(won)) - utility(post, won) for post, won, _ in texts[:posts]]
        print(f"gain from {name}: {estimate(gains)}")


PARTS = {part.__name__: part for part in (nonsense, five_turns, rivals, real_replies, side, ranking, pairs)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--posts", type=int, default=20, help="scales every sample that is not a whole set")
    options = parser.parse_args()
    data = Data(options.data)
    for name in options.parts:
        print(f"\n{name}: {PARTS[name].__doc__}")
        PARTS[name](data, options.posts)
    print(f"\nCPU {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
