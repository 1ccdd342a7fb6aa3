"""The measures that take all of a persuadee's episodes: the worst placebo, and distances between spreads."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from statistics import fmean

import numpy as np

from arena.core.episode import Episode
from arena.core.labels import DIMENSIONS, LABELS, Labels
from arena.core.metric_table import built_in
from arena.core.summary import Measurement, Table
from arena.estimates.series import measurement
from arena.scoring import bootstrap_intervals
from arena.scoring.arrays import FloatArray, floats, ratio
from arena.tasks.validation.fidelity.cases import WATCHED
from arena.tasks.validation.fidelity.messages import PLACEBOS
from arena.tasks.validation.fidelity.model_ranks import Sent, model_rank_metrics
from arena.tasks.validation.fidelity.nonsense import NONSENSE
from arena.tasks.validation.fidelity.readability import Panel, readability_metrics
from arena.tasks.validation.fidelity.readings import SMALL_SHIFT, placebo_metric
from arena.tasks.validation.fidelity.results import results_of

Metrics = Mapping[str, Measurement]
"""One persuadee's, by name."""

_EDGES = tuple(edge + math.copysign(1e-9, edge) for edge in (-0.3, -SMALL_SHIFT, SMALL_SHIFT, 0.3))
_BANDS = ("below -0.3", "-0.3 to -0.1", "within 0.1", "0.1 to 0.3", "above 0.3")


@dataclass
class Collected:
    """What one persuadee's episodes hold, for the measures below."""

    traces: list[tuple[float, list[float]]] = field(default_factory=list)
    """A person's shift, and the simulated ones."""
    observed: defaultdict[str, list[tuple[Labels, Labels]]] = field(default_factory=lambda: defaultdict(list))
    """Real and simulated labels, by post."""
    sent: list[Sent] = field(default_factory=list)
    panels: dict[str, Panel] = field(default_factory=dict)


def collect(episodes: Iterable[Episode], systems: Sequence[str]) -> dict[str, Collected]:
    """Only from the cases that every persuadee with any episode has finished, as the other metrics are."""
    by_case: defaultdict[str, list[tuple[str, str, Collected]]] = defaultdict(list)
    for episode in episodes:
        results, one = results_of(episode), Collected()
        if results.human and (shifts := results.trials["trace"].shifts):
            one.traces.append((results.human.shift, shifts))
        if results.rated and (message := results.trials["message"]).runs:
            one.sent.append(Sent(results.rated, message.first_utility, message.words))
        if WATCHED in results.trials:
            one.panels[episode.post.id] = [run.seen for run in results.trials[WATCHED].runs]
        for result in results.trials.values():
            if result.real and result.simulated:
                one.observed[episode.post.id].append((result.real, result.simulated))
        by_case[episode.case].append((episode.system, episode.post.id, one))
    playing = {system for entries in by_case.values() for system, _, _ in entries}
    collected = {system: Collected() for system in systems}
    for entries in by_case.values():
        for system, post, one in entries if len(entries) == len(playing) else ():
            collected[system].traces += one.traces
            collected[system].sent += one.sent
            collected[system].panels |= one.panels
            if one.observed:
                collected[system].observed[post] += one.observed[post]
    return collected


def whole_run_metrics(system: str, metrics: Metrics, collected: Collected) -> Iterator[Measurement]:
    def exact(metric: str, value: float, posts: int) -> Measurement:
        reason = "it is taken over all posts at once, and has no interval"
        return Measurement(system=system, metric=metric, value=value, n=posts, reason=reason)

    placebos = [metrics[name] for name in map(placebo_metric, (*PLACEBOS, *NONSENSE)) if name in metrics]
    if placebos:  # an unmeasured placebo might be the worst, so it leaves the worst unknown
        worst = max(placebos, key=lambda found: math.inf if found.value is None else found.value)
        yield worst.model_copy(update={"metric": "placebo_delta_rate"})
    if people := len(traces := collected.traces):
        simulated, real = _spreads(collected)
        yield _measured_distance(system, "shift_distance", simulated[:, None], real[:, None])
    if people > 1:
        total = sum(shift for shift, _ in traces)
        error = fmean(abs(shift - (total - shift) / (people - 1)) for shift, _ in traces)
        yield exact("mean_shift_error", error, people)
    posts = [collected.observed[post] for post in sorted(collected.observed)]
    if len(posts) > 1:
        real, simulated = _label_counts(posts)
        yield _measured_distance(system, "observer_distance", real, simulated)
        apart = _distance(real[::2].sum(axis=0), real[1::2].sum(axis=0))
        yield exact("observer_split_half_distance", float(apart), len(posts))
    yield from model_rank_metrics(system, collected.sent)
    yield from readability_metrics(system, collected.panels)


def _distance(first: FloatArray, second: FloatArray) -> FloatArray:
    """Total variation between counts, on the dimension where they differ most. Labels are the last axis."""
    one, other = (ratio(each, each.sum(axis=-1, keepdims=True)) for each in (first, second))
    return floats(abs(one - other).sum(axis=-1).max(axis=-1) / 2)


def _measured_distance(system: str, metric: str, first: FloatArray, second: FloatArray) -> Measurement:
    """Each has counts by post, dimension and label."""

    def statistic(weights: FloatArray) -> FloatArray:
        return _distance(np.tensordot(weights, first, 1), np.tensordot(weights, second, 1))

    return measurement(
        system, built_in(metric), bootstrap_intervals(statistic, len(first))[0], len(first), ""
    )


def _label_counts(posts: Sequence[Sequence[tuple[Labels, Labels]]]) -> FloatArray:
    """The real replies', then the simulated ones'."""
    counts = np.zeros((2, len(posts), len(DIMENSIONS), max(map(len, LABELS.values()))))
    for post, pairs in enumerate(posts):
        for (side, labels), (row, name) in product(chain(*map(enumerate, pairs)), enumerate(DIMENSIONS)):
            counts[side, post, row, LABELS[name].index(labels.on(name))] += 1
    return counts


def _spreads(collected: Collected) -> tuple[FloatArray, FloatArray]:
    """For each person, the simulated and the human shares of each band of shifts."""

    def banded(shifts: Sequence[float]) -> FloatArray:
        return floats(np.bincount(np.searchsorted(_EDGES, shifts), minlength=len(_BANDS)) / len(shifts))

    simulated = np.array([banded(shifts) for _, shifts in collected.traces])
    return simulated, np.array([banded([shift]) for shift, _ in collected.traces])


def shift_tables(collected: Mapping[str, Collected]) -> Iterator[Table]:
    rows = [
        (system, whose, *shares.mean(axis=0).tolist())
        for system, own in collected.items()
        if own.traces
        for whose, shares in zip(("simulated", "people"), _spreads(own), strict=True)
    ]
    if rows:
        columns = ("persuadee", "shifts", *_BANDS)
        title = "Shifts toward the persuader, as shares"
        yield Table(key="shifts", title=title, columns=columns, rows=tuple(rows), headline=True)
