"""Fit the argument strength of the grounded persuadee, and print its accuracy by cross-validation.

    python scripts/fit_grounded.py PAIRS [PAIRS ...] [--check PAIRS] [--write]

The shipped fit used the CMV pairs of three GitHub repositories, which descend from Tan et al. (2016),
"Winning Arguments": isSherrrrry/Persuasive-arg-predict, Sina-12/Gemini-Guardrail and
SukjinMun/CS6120-Group12-Persuasive-Argumentation.
"""

import argparse
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.agents.persuadees.grounded.v1.reading import Floats, read
from arena.agents.persuadees.grounded.v1.strength import COEFFICIENTS_FILE, FOLDS, Coefficients, Fit
from arena.core.data_options import DataOptions
from arena.importers import load_pairs, thread_key
from arena.importers.splits import fold_of

SOURCE = (
    "Fitted by scripts/fit_grounded.py to the deltas of r/ChangeMyView posters (Tan et al. 2016), as "
    "published in isSherrrrry/Persuasive-arg-predict, Sina-12/Gemini-Guardrail and "
    "SukjinMun/CS6120-Group12-Persuasive-Argumentation."
)
RIDGE = 5.0
# Set, not fitted. Real winners digress more than losers, so a fit would reward padding.
FIXED = {"dead_weight": -0.45}


class Example(NamedTuple):
    path: str
    fold: int
    winner: dict[str, float]
    loser: dict[str, float]
    word_ratio: float


def examples_in(paths: Sequence[str]) -> list[Example]:
    """The opening replies of each pair. A pair that an earlier file holds is left out."""
    examples: list[Example] = []
    seen: dict[tuple[str, str], str] = {}
    for path in paths:
        for pair in load_pairs(DataOptions(data=path)).items:
            won, lost = pair.winner.comments[0].text, pair.loser.comments[0].text
            if seen.setdefault((thread_key(pair.post.title), thread_key(won)), path) == path:
                features = [read(pair.post, text).features for text in (won, lost)]
                ratio = max(len(won.split()), 1) / max(len(lost.split()), 1)
                examples.append(Example(path, fold_of(pair.post, FOLDS), features[0], features[1], ratio))
    return examples


def logistic_weights(gaps: Floats) -> Floats:
    """Ridge logistic regression on winner-minus-loser features, by Newton's method."""
    scale = np.sqrt((gaps**2).mean(axis=0)).clip(1e-9)
    scaled, weights = gaps / scale, np.zeros(gaps.shape[1])
    for _ in range(25):
        miss = 1 / (1 + np.exp(scaled @ weights))
        curvature = (scaled.T * miss * (1 - miss)) @ scaled + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, scaled.T @ miss - RIDGE * weights)
    unscaled: Floats = weights / scale
    return unscaled


def fit(examples: Sequence[Example]) -> Fit:
    names = [name for name in examples[0].winner if name not in FIXED]
    gaps = np.array([[each.winner[name] - each.loser[name] for name in names] for each in examples])
    weights = dict(zip(names, logistic_weights(gaps).round(3).tolist(), strict=True)) | FIXED
    uncentred = Fit(intercept=0, weights=weights)
    scores = [uncentred.score(side) for each in examples for side in (each.winner, each.loser)]
    return Fit(intercept=round(-float(np.median(scores)), 3), weights=weights)


def report(path: str, examples: Sequence[Example], folds: Sequence[Fit]) -> str:
    leads = np.array([folds[e.fold].score(e.winner) - folds[e.fold].score(e.loser) for e in examples])
    lengths = np.log([each.word_ratio for each in examples])
    matched = abs(lengths) <= np.log(1.25)

    def accuracy(lead: Floats) -> str:
        return f"{(np.sign(lead).mean() + 1) / 2:.1%} of {len(lead)}" if len(lead) else "no pairs"

    return (
        f"{path}\n  held out {accuracy(leads)}; length-matched {accuracy(leads[matched])}; "
        f"longer wins {accuracy(lengths)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", nargs="+", help="files of pairs to fit on")
    parser.add_argument("--check", action="append", default=[], help="a file to score but not to fit on")
    parser.add_argument("--write", action="store_true", help="replace the package's coefficients")
    options = parser.parse_args()
    examples = examples_in([*options.pairs, *options.check])
    training = [each for each in examples if each.path in options.pairs]
    folds = tuple(fit([each for each in training if each.fold != fold]) for fold in range(FOLDS))
    for path in (*options.pairs, *options.check):
        print(report(path, [each for each in examples if each.path == path], folds))
    for name in folds[0].weights:
        print(f"{name:20}", *(f"{fold.weights[name]:7.2f}" for fold in folds))
    if options.write:
        COEFFICIENTS_FILE.write_text(
            Coefficients(source=SOURCE, folds=folds).model_dump_json(indent=1) + "\n"
        )


if __name__ == "__main__":
    main()
