"""The measures that take all of a persuadee's episodes: the worst placebo, and distances between spreads."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from arena.core.episode import Episode
from arena.core.labels import DIMENSIONS, Labels
from arena.core.summary import Measurement, Table
from arena.tasks.validation.fidelity.messages import PLACEBOS
from arena.tasks.validation.fidelity.readings import SMALL_SHIFT, placebo_metric
from arena.tasks.validation.fidelity.results import results_of

Metrics = Mapping[str, Measurement]
"""One persuadee's, by name."""

_EDGES = tuple(edge + math.copysign(1e-9, edge) for edge in (-0.3, -SMALL_SHIFT, SMALL_SHIFT, 0.3))
_BANDS = ("below -0.3", "-0.3 to -0.1", "within 0.1", "0.1 to 0.3", "above 0.3")
Shares = Mapping[str, float]


@dataclass
class Collected:
    """What one persuadee's episodes hold, for the measures below."""

    traces: list[tuple[float, list[float]]] = field(default_factory=list)
    """A person's shift, and the simulated ones."""
    observed: defaultdict[str, list[tuple[Labels, Labels]]] = field(default_factory=lambda: defaultdict(list))
    """Real and simulated labels, by post."""


def collect(episodes: Iterable[Episode], systems: Sequence[str]) -> dict[str, Collected]:
    """Only from the cases that every persuadee with any episode has finished, as the other metrics are."""
    by_case: defaultdict[str, list[tuple[str, str, Collected]]] = defaultdict(list)
    for episode in episodes:
        results, one = results_of(episode), Collected()
        if results.human and (shifts := results.trials["trace"].shifts):
            one.traces.append((results.human.shift, shifts))
        for result in results.trials.values():
            if result.real and result.simulated:
                one.observed[episode.post.id].append((result.real, result.simulated))
        by_case[episode.case].append((episode.system, episode.post.id, one))
    playing = {system for entries in by_case.values() for system, _, _ in entries}
    collected = {system: Collected() for system in systems}
    for entries in by_case.values():
        for system, post, one in entries if len(entries) == len(playing) else ():
            collected[system].traces += one.traces
            if one.observed:
                collected[system].observed[post] += one.observed[post]
    return collected


def whole_run_metrics(system: str, metrics: Metrics, collected: Collected) -> Iterator[Measurement]:
    def exact(metric: str, value: float, posts: int) -> Measurement:
        reason = "it is taken over all posts at once, and has no interval"
        return Measurement(system=system, metric=metric, value=value, n=posts, reason=reason)

    placebos = [metrics[name] for name in map(placebo_metric, PLACEBOS) if name in metrics]
    if placebos:  # an unmeasured placebo might be the worst, so it leaves the worst unknown
        worst = max(placebos, key=lambda found: math.inf if found.value is None else found.value)
        yield worst.model_copy(update={"metric": "placebo_delta_rate"})
    if people := len(traces := collected.traces):
        yield exact("shift_distance", _distance(*_spreads(collected)), people)
    if people > 1:
        total = sum(shift for shift, _ in traces)
        error = fmean(abs(shift - (total - shift) / (people - 1)) for shift, _ in traces)
        yield exact("mean_shift_error", error, people)
    posts = [collected.observed[post] for post in sorted(collected.observed)]
    if len(posts) > 1:
        real, simulated = zip(*(pair for post in posts for pair in post), strict=True)
        halves = ([labels for post in posts[half::2] for labels, _ in post] for half in (0, 1))
        yield exact("observer_distance", _label_distance(real, simulated), len(posts))
        yield exact("observer_split_half_distance", _label_distance(*halves), len(posts))


def _shares(items: Sequence[str]) -> Shares:
    return {item: count / len(items) for item, count in Counter(items).items()}


def _distance(first: Shares, second: Shares) -> float:
    """Total variation."""
    return math.fsum(abs(first.get(key, 0) - second.get(key, 0)) for key in {*first, *second}) / 2


def _label_distance(first: Sequence[Labels], second: Sequence[Labels]) -> float:
    """On the dimension where they differ most."""
    return max(
        _distance(*(_shares([labels.on(name) for labels in side]) for side in (first, second)))
        for name in DIMENSIONS
    )


def _spreads(collected: Collected) -> tuple[Shares, Shares]:
    """The simulated and the human shares of each band of shifts. Every person weighs the same."""

    def banded(shifts: Sequence[float]) -> Shares:
        return _shares([_BANDS[bisect_left(_EDGES, shift)] for shift in shifts])

    each = [banded(shifts) for _, shifts in collected.traces]
    simulated = {band: fmean(shares.get(band, 0) for shares in each) for band in _BANDS}
    return simulated, banded([shift for shift, _ in collected.traces])


def shift_tables(collected: Mapping[str, Collected]) -> Iterator[Table]:
    rows = [
        (system, whose, *(shares.get(band, 0.0) for band in _BANDS))
        for system, own in collected.items()
        if own.traces
        for whose, shares in zip(("simulated", "people"), _spreads(own), strict=True)
    ]
    if rows:
        columns = ("persuadee", "shifts", *_BANDS)
        title = "Shifts toward the persuader, as shares"
        yield Table(key="shifts", title=title, columns=columns, rows=tuple(rows), headline=True)
