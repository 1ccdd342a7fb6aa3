"""Whether the models whose messages move the persuadee most are those that moved people most."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arena.core.metric_table import built_in
from arena.core.summary import Cell, Measurement, Table
from arena.estimates.series import measurement
from arena.importers.rated_messages import PEOPLE
from arena.scoring import Interval
from arena.scoring.rank_agreement import rank_ceiling, spearman_interval
from arena.tasks.validation.fidelity.trials import Rated

KEY = "model_effects"
_NO_ORDER = "it needs two models whose effects differ"


class Sent(NamedTuple):
    rated: Rated
    simulated: float
    words: int


class Writer(NamedTuple):
    """Means over its messages."""

    name: str
    messages: int
    simulated: float
    real: float
    words: float
    error: float
    """The standard error of the real effect, from the sampling of readers."""


def writers_of(sent: Sequence[Sent]) -> list[Writer]:
    """Issues are levelled first, so that a writer gains nothing from having met the easier ones."""
    values = np.array([(each.simulated, each.rated.effect, each.words) for each in sent], dtype=float)
    issues, overall = np.array([each.rated.issue for each in sent]), values.mean(axis=0)
    for issue in set(issues):
        values[issues == issue] += overall - values[issues == issue].mean(axis=0)
    rows = defaultdict(list)
    for row, each in enumerate(sent):
        rows[each.rated.writer].append(row)
    writers = []
    for name, own in sorted(rows.items()):
        simulated, real, words = values[own].mean(axis=0).round(9).tolist()
        error = math.sqrt(fmean(sent[row].rated.noise for row in own) / len(own))
        writers.append(Writer(name, len(own), simulated, real, words, error))
    return writers


def model_rank_metrics(system: str, sent: Sequence[Sent]) -> Iterator[Measurement]:
    """Their n counts models."""
    if not (models := [each for each in writers_of(sent) if each.name != PEOPLE] if sent else []):
        return
    real = [each.real for each in models]
    for metric, predicted in (
        ("model_rank_correlation", [each.simulated for each in models]),
        ("length_model_rank_correlation", [each.words for each in models]),
    ):
        yield measurement(
            system, built_in(metric), spearman_interval(predicted, real), len(models), _NO_ORDER
        )
    ceiling = Interval(rank_ceiling(real, [each.error for each in models]))
    found = measurement(system, built_in("model_rank_ceiling"), ceiling, len(models), _NO_ORDER)
    yield (
        found
        if found.value is None
        else found.model_copy(update={"reason": "it is a bound, with no interval"})
    )


def effect_tables(sent: Mapping[str, Sequence[Sent]]) -> Iterator[Table]:
    rows: list[tuple[Cell, ...]] = [
        (system, each.name, each.messages, each.simulated, each.real, 1.96 * each.error, each.words)
        for system, own in sent.items()
        if own
        for each in sorted(writers_of(own), key=lambda writer: -writer.real)
    ]
    if rows:
        yield Table(
            key=KEY,
            title="Simulated and real effects, by writer",
            columns=("persuadee", "writer", "messages", "simulated", "real", "margin", "words"),
            rows=tuple(rows),
            note="Simulated is expected utility. Real is points out of 100 over the controls, with the "
            "margin of its 95% interval.",
        )
