"""The properties that every metric should have."""

from collections.abc import Callable
from pathlib import Path

from hypothesis import HealthCheck, given, settings

from arena.catalog.labels import load_labels
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.labels import BUILT_IN, using
from arena.core.own_metrics import Measure, OwnMetric, as_metric
from arena.testing.episode_strategy import episodes

_Values = dict[int | None, float | None]


def check_metric(function: Measure, labels: str | Path | None = None, examples: int = 150) -> None:
    """Raise AssertionError, with the smallest episode that shows it, unless the metric is well behaved.

    On any episode, failed ones too, it gives None or a finite number in its bounds, and changes nothing.
    Its value is the same when asked again, after saving and loading, under other names for the system and the
    case, and with each fork's samples in another order. It has a value on some episode.
    """
    metric, label_set = as_metric(function, "metric"), load_labels(Path(labels)) if labels else BUILT_IN
    defined = []

    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(episodes(label_set))
    def behaves(episode: Episode) -> None:
        stored = episode.model_dump_json()
        values = _values(metric, episode)
        assert episode.model_dump_json() == stored, "the metric changed its episode"
        assert all(turn is None or turn <= episode.turns for turn in values), "a turn lies past the last"
        for change, changed in _SAME_VALUE.items():
            again = _values(metric, changed(episode))
            assert _close(values, again), f"{change}, it gives {again} in place of {values}"
        defined.append(values[None] is not None)

    behaves()
    assert any(defined), "the metric gave None on every episode, so nothing was checked"


def _values(metric: OwnMetric, episode: Episode) -> _Values:
    try:
        return {probe.turn: probe.value for probe in metric.probes(episode)}
    except InputError as fault:
        raise AssertionError(str(fault).removesuffix(" No episode is lost.")) from None


def _close(one: _Values, other: _Values) -> bool:
    pairs = ((value, other.get(turn)) for turn, value in one.items())
    return one.keys() == other.keys() and all(
        a is b if a is None or b is None else abs(a - b) <= 1e-9 * max(1, abs(a)) for a, b in pairs
    )


def _reloaded(episode: Episode) -> Episode:
    with using(episode.label_set):
        return Episode.model_validate_json(episode.model_dump_json(exclude_defaults=True))


def _samples_reversed(episode: Episode) -> Episode:
    forks = (fork for turn in episode.by_turn() for fork in turn.outcomes)
    swapped = {
        node.id: other.model_copy(update={"id": node.id, "sample": node.sample})
        for fork in forks
        for node, other in zip(fork, reversed(fork), strict=True)
    }
    return episode.model_copy(update={"nodes": tuple(swapped.get(node.id, node) for node in episode.nodes)})


_SAME_VALUE: dict[str, Callable[[Episode], Episode]] = {
    "asked again": lambda episode: episode,
    "after saving and loading": _reloaded,
    "under other names": lambda episode: episode.model_copy(update={"system": "another", "case": "other"}),
    "with the samples in another order": _samples_reversed,
}
