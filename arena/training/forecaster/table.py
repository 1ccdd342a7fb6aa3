"""All turns as arrays. Each reply is encoded once, however many turns it stands in."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from arena.agents.persuadees.grounded.v2.reader import reader_identity
from arena.agents.trained_forecaster import inputs
from arena.agents.trained_forecaster.folder import MOST_REMEMBERED
from arena.agents.trained_forecaster.network import LABEL_COUNT
from arena.core.labels import DIMENSIONS, LABELS, Labels
from arena.core.threads import Post
from arena.llm.embedding import embed
from arena.tasks.shared.assessing import HIDDEN_REPLY
from arena.training.forecaster.turns import Outcome, TurnRow

NO_REPLY, HIDDEN = 0, 1
"""Their places among the replies."""
_TOLD_EVERY = 500


@dataclass(frozen=True)
class Table:
    candidates: np.ndarray
    targets: np.ndarray
    """By turn and candidate. Zeros where a turn has fewer candidates."""
    messages: np.ndarray
    reply_places: np.ndarray
    """By turn and exchange: a row of ``replies``."""
    present: np.ndarray
    progress: np.ndarray
    replies: np.ndarray
    reply_labels: np.ndarray
    """By reply. Zeros where it has none."""

    @property
    def remembered(self) -> int:
        return int(self.messages.shape[1])

    def with_shuffled_replies(self, seed: int) -> Self:
        """Each turn gets the replies of another that is as long, so they tell nothing of its person."""
        places, chance = self.reply_places.copy(), np.random.default_rng(seed)
        lengths = self.present.sum(axis=(1, 2))
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            places[rows] = places[chance.permutation(rows)]
        return replace(self, reply_places=places)


def table_of(rows: Sequence[TurnRow], tell: Callable[[str], None]) -> Table:
    longest = max(sum(said.speaker == "persuader" for said in row.history) for row in rows)
    remembered, width = min(max(longest, 1), MOST_REMEMBERED), max(len(row.candidates) for row in rows)
    read, places = _reader(rows, tell), {"": NO_REPLY, HIDDEN_REPLY: HIDDEN}
    candidates = np.zeros((len(rows), width, inputs.MESSAGE_SIZE), np.float32)
    targets = np.zeros((len(rows), width, LABEL_COUNT), np.float32)
    messages = np.zeros((len(rows), remembered, inputs.MESSAGE_SIZE), np.float32)
    reply_places = np.full((len(rows), remembered), NO_REPLY)
    present = np.zeros((len(rows), remembered, 1), np.float32)
    for n, row in enumerate(rows):
        view, texts = row.view, [each.text for each in row.candidates]
        candidates[n, : len(texts)] = inputs.candidate_features(view, texts, read)
        targets[n, : len(texts)] = [_target(each) for each in row.candidates]
        for back, (message, reply) in enumerate(inputs.exchanges_of(view, remembered, read)):
            messages[n, back], present[n, back] = message, 1
            reply_places[n, back] = places.setdefault(reply, len(places))
    progress = np.array([inputs.progress_of(row.turn, remembered) for row in rows], np.float32)
    tell(f"Encoding {len(places) - 2:,} replies.")
    replies, labels = _encoded(list(places)), _reply_labels(rows, list(places))
    return Table(candidates, targets, messages, reply_places, present, progress, replies, labels)


def _reader(rows: Sequence[TurnRow], tell: Callable[[str], None]) -> inputs.Reader:
    """Reading is the slow step, so what the same reader stored in the bank is not read again."""
    known: dict[tuple[Post, str, tuple[str, ...]], inputs.Scores] = {}
    identity, afresh = reader_identity(), 0
    for row in rows:
        sent = tuple(said.text for said in row.history if said.speaker == "persuader")
        if row.reader == identity:
            known |= {(row.post, each.text, sent): each.reading for each in row.candidates if each.reading}

    def read(post: Post, message: str, earlier: tuple[str, ...]) -> inputs.Scores:
        nonlocal afresh
        if (key := (post, message, earlier)) not in known:
            if not afresh % _TOLD_EVERY:
                tell(f"Reading the messages that have no stored reading: {afresh:,} so far.")
            known[key], afresh = inputs.scores_of(*key), afresh + 1
        return known[key]

    return read


def _encoded(replies: Sequence[str]) -> np.ndarray:
    encoded: list[np.ndarray] = []
    for start in range(0, len(replies), _TOLD_EVERY):
        some = replies[start : start + _TOLD_EVERY]
        embed([each for reply in some for each in inputs.reply_sentences(reply)])  # faster together
        encoded += map(inputs.reply_features, some)
    return np.stack(encoded)


def _reply_labels(rows: Sequence[TurnRow], replies: Sequence[str]) -> np.ndarray:
    labelled: defaultdict[str, list[Labels]] = defaultdict(list)
    for said in (said for row in rows for said in row.history):
        if said.labels and said.text.strip():
            labelled[said.text.strip()].append(said.labels)
    return np.array([_shares(labelled[reply]) for reply in replies], np.float32)


def _target(outcome: Outcome) -> list[float]:
    """The simulator's odds are the samples' shares without their luck."""
    if outcome.odds:
        return [chance for name in DIMENSIONS for chance in outcome.odds.on(name)]
    return _shares(outcome.samples)


def _shares(samples: Sequence[Labels]) -> list[float]:
    return [
        sum(sample.on(name) == label for sample in samples) / max(len(samples), 1)
        for name in DIMENSIONS
        for label in LABELS[name]
    ]
