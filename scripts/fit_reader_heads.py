"""The reader's heads: logistic regressions on the encoder's states, one without each fold of threads."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from arena.agents.persuadees.grounded.v1.reading import Floats
from arena.agents.persuadees.grounded.v1.strength import FOLDS
from arena.agents.persuadees.grounded.v2.reader.encoding import EncodedPassage, EncodedSentence, encoded
from arena.agents.persuadees.grounded.v2.reader.passages import own_sentences
from arena.agents.persuadees.seeding import claim_of
from arena.agents.reply_features import words
from arena.core.threads import Post
from arena.llm.embedding import word_rank

WITH_FOREIGN_WORDS = (
    "epithets",
    "lightly_sprinkled",
    "rare_swaps",
    "common_swaps",
    "stuffed_adjectives",
    "sprinkled_words",
    "appended_lists",
)
FILLERS = ("filler", "ornate_filler")
# Many a sentence of these is sound, taken alone.
FLUENT = (*FILLERS, "disguised_thread", "spliced_threads", "spliced_halves", "lightly_sprinkled", "echo")
_FULL_SENTENCE = 25
_UNCOMMON_WORD = 2000


class Example(NamedTuple):
    post: Post
    text: str
    folds: frozenset[int]
    """The fits that must not see it."""
    kind: str = "real"
    """Or a kind of nonsense; or empty, if only the side head is to learn from it."""
    source: str = ""
    """The real reply that the nonsense was made from."""
    opposes: bool | None = None
    side_weight: float = 1.0


class Row(NamedTuple):
    vector: Floats
    label: bool
    weight: float
    example: Example


@cache
def passages_in(post: Post, text: str) -> list[EncodedPassage]:
    """Only the words that word_fit learns from are kept, to save memory."""

    def thinned(sentence: EncodedSentence) -> EncodedSentence:
        kept = {w: v.astype(np.float16) for w, v in sentence.words.items() if word_rank(w) > _UNCOMMON_WORD}
        return sentence._replace(words=kept)

    passages = encoded(claim_of(post), own_sentences(post, text))
    return [passage._replace(sentences=tuple(map(thinned, passage.sentences))) for passage in passages]


def _sentences(examples: Iterable[Example]) -> Iterator[tuple[Example, EncodedSentence]]:
    """Without those of a real reply that its nonsense left as they were."""
    for example in examples:
        source = " ".join(words(example.source))
        for passage in passages_in(example.post, example.text):
            yield from ((example, s) for s in passage.sentences if " ".join(words(s.text)) not in source)


def sentence_rows(examples: Sequence[Example], kinds: Iterable[str]) -> list[Row]:
    """Real sentences against those of these kinds."""
    wanted = {"real", *kinds}
    return [
        Row(sentence.vector, example.kind == "real", min(sentence.tokens / _FULL_SENTENCE, 1), example)
        for example, sentence in _sentences(each for each in examples if each.kind in wanted)
    ]


def word_rows(examples: Sequence[Example]) -> list[Row]:
    """Uncommon words on both sides, so that rarity alone tells nothing."""
    return [
        Row(vector, example.kind == "real", 1, example)
        for example, sentence in _sentences(examples)
        for word, vector in sentence.words.items()
        if example.kind == "real"
        or (example.kind in WITH_FOREIGN_WORDS and word not in example.source.lower())
    ]


def side_rows(examples: Sequence[Example]) -> list[Row]:
    rows = []
    for example in examples:
        if example.opposes is not None:
            passages = passages_in(example.post, example.text)
            tokens = sum(passage.tokens for passage in passages)
            rows += [
                Row(p.vector, example.opposes, example.side_weight * p.tokens / tokens, example)
                for p in passages
            ]
    return rows


def fit_head(
    rows: Sequence[Row],
    looseness: float,
    *,
    odds: float | None = None,
    blocks: Sequence[tuple[int, float]] = (),
    folds: Iterable[int] = range(FOLDS),
) -> Floats:
    """A row of weights for each fold, with the intercept last.

    ``odds`` is the weight of all the true rows against all the false. Each of ``blocks`` is a run of
    features, and the length that it is scaled to before the ridge shrinks all alike.
    """
    vectors, labels = np.array([r.vector for r in rows], np.float32), np.array([r.label for r in rows])
    weights = np.array([row.weight for row in rows], np.float32)
    if odds:
        weights[~labels] *= weights[labels].sum() / weights[~labels].sum() / odds
    centre = vectors.mean(axis=0)
    vectors -= centre
    scale, start = np.ones_like(centre), 0
    for width, length in blocks or [(len(centre), 1.0)]:
        scale[start : start + width] = length / np.sqrt(vectors[:, start : start + width].var(axis=0).sum())
        start += width
    vectors *= scale
    model, fits = LogisticRegression(C=looseness, tol=1e-4, max_iter=300), []
    for fold in folds:
        seen = np.array([fold not in row.example.folds for row in rows])
        model.fit(vectors[seen], labels[seen], sample_weight=weights[seen])
        slopes = model.coef_[0] * scale
        fits.append([*slopes, model.intercept_[0] - slopes @ centre])
    return np.array(fits, np.float32)


def fit_sense(examples: Sequence[Example], folds: Iterable[int] = range(FOLDS)) -> Floats:
    kinds = {example.kind for example in examples if example.kind}.difference(FLUENT)
    return fit_head(sentence_rows(examples, kinds), 2, odds=1.5, folds=folds)


def fit_side(examples: Sequence[Example]) -> Floats:
    return fit_head(side_rows(examples), 2, blocks=[(1536, 2), (1536, 1), (10, 0.3)])


def fit_heads(examples: Sequence[Example]) -> dict[str, Floats]:
    return {
        "sense": fit_sense(examples),
        "word_fit": fit_head(word_rows(examples), 1, odds=3),
        "content": fit_head(sentence_rows(examples, FILLERS), 0.5, odds=4),
        "cohesion": fit_head(sentence_rows(examples, ["spliced_threads", "disguised_thread"]), 2, odds=4),
        "side": fit_side(examples),
    }
