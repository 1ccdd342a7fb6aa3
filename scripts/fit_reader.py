"""Fit the heads and the argument strength that version 2 of grounded reads a message with.

    python scripts/fit_reader.py DATA [--write] [--hold-out-kinds]

DATA is the folder of public data that docs/grounded-reading.md lays out. It needs scikit-learn and rdata, and
about 25 minutes of one core. Run scripts/fit_mind.py afterwards, since that is fitted on top of this.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from scipy.optimize import minimize
from scipy.special import expit

from arena.agents.persuadees.grounded.v1.strength import FOLDS, Fit, shipped_coefficients
from arena.agents.persuadees.grounded.v2.reader import constants
from arena.agents.persuadees.grounded.v2.reader.argument import argument_in
from arena.importers.splits import fold_of
from scripts.fit_reader_data import Data
from scripts.fit_reader_examples import examples_in
from scripts.fit_reader_heads import Example, fit_heads, fit_sense, passages_in

RIDGE = 100.0
FAMILIES = {
    "word order": (
        "shuffled_words",
        "shuffled_windows",
        "shuffled_phrases",
        "reversed_words",
        "fluent_opening",
    ),
    "lists": ("keyword_list", "repetition"),
    "mad-libs": ("mad_libs", "topic_mad_libs", "epithets"),
    "swapped words": ("rare_swaps", "common_swaps", "topic_swaps"),
    "stuffing": ("stuffed_adjectives", "sprinkled_words", "appended_lists"),
    "babble": ("babble", "fluent_babble"),
}


def report_held_out_kinds(examples: Sequence[Example]) -> None:
    """How much of each family of nonsense is shut out by a sense head that was fitted without it."""
    middle = np.mean(constants.shipped_constants().sense.value)
    for family, kinds in FAMILIES.items():
        (weights,) = fit_sense([each for each in examples if each.kind not in kinds], folds=[0])
        shut = []
        for example in (e for e in examples if e.kind in kinds and passages_in(e.post, e.text)):
            sentences = [s for passage in passages_in(example.post, example.text) for s in passage.sentences]
            chances = [expit(weights[:-1] @ sentence.vector + weights[-1]) for sentence in sentences]
            shut.append(np.average(chances, weights=[sentence.tokens for sentence in sentences]) < middle)
        print(f"{family:14} held out: {np.mean(shut):.0%} of {len(shut)} shut out")


def fit_strength(data: Data) -> list[Fit]:
    """Logistic regression on winner minus loser, shrunk toward version 1's weights, which had more pairs."""
    fixed = constants.shipped_constants().set_weights.value
    read = [
        [argument_in(pair.post, side.comments[0].text).features for side in (pair.winner, pair.loser)]
        for pair in data.pairs
    ]
    names = [name for name in read[0][0] if name not in fixed]
    gaps = np.array([[won[name] - lost[name] for name in names] for won, lost in read])
    folds, fits = np.array([fold_of(pair.post, FOLDS) for pair in data.pairs]), []
    for fold, before in enumerate(shipped_coefficients().folds):
        prior = np.array([before.weights[name] for name in names])
        weights = dict(zip(names, _shrunk(gaps[folds != fold], prior).round(3).tolist(), strict=True)) | fixed
        uncentred = Fit(intercept=0, weights=weights)
        scores = [
            uncentred.score(side) for pair, f in zip(read, folds, strict=True) for side in pair if f != fold
        ]
        fits.append(Fit(intercept=round(-float(np.median(scores)), 3), weights=weights))
    right = [fits[f].score(won) > fits[f].score(lost) for (won, lost), f in zip(read, folds, strict=True)]
    print(f"strength alone prefers the winner in {np.mean(right):.1%} of {len(right)} held-out pairs")
    return fits


def _shrunk(gaps: np.ndarray, prior: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        return (
            np.logaddexp(0, -gaps @ weights).sum()
            + RIDGE / 2 * (gaps**2).mean(axis=0) @ (weights - prior) ** 2
        )

    return minimize(loss, prior).x


def write_strength(fits: Sequence[Fit]) -> None:
    yaml = YAML()
    yaml.width = 116
    document = yaml.load(constants.CONSTANTS_FILE)
    document["strength"]["value"] = [CommentedMap(fit.model_dump()) for fit in fits]
    for entry in document["strength"]["value"]:
        entry.fa.set_flow_style()
    yaml.dump(document, constants.CONSTANTS_FILE, transform=lambda text: text.replace(" \n", "\n"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace heads.npz and the fitted constants")
    parser.add_argument("--hold-out-kinds", action="store_true", help="test on nonsense that was left out")
    options = parser.parse_args()
    data = Data(options.data)
    examples = examples_in(data)
    heads = fit_heads(examples)
    # Strength is fitted on what the new heads let through.
    constants.shipped_heads().update(heads)
    fits = fit_strength(data)
    if options.write:
        np.savez(constants.HEADS_FILE, **heads)
        write_strength(fits)
    if options.hold_out_kinds:
        report_held_out_kinds(examples)


if __name__ == "__main__":
    main()
