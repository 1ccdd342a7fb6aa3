"""The numbers that one episode gives. A trial that the persuadee failed gives None, never 0."""

from collections.abc import Callable, Iterator, Mapping
from statistics import fmean

from arena.agents.persuadees.guards import GUARDS
from arena.core.call_path import digest
from arena.core.episode import Episode
from arena.core.metric_table import built_in
from arena.core.metrics import Metric
from arena.core.probes import Association, Probe, ValueProbe
from arena.tasks.validation.fidelity.messages import CHANGES, PLACEBOS
from arena.tasks.validation.fidelity.nonsense import NONSENSE
from arena.tasks.validation.fidelity.results import Result, results_of
from arena.tasks.validation.fidelity.trials import Human, Rated

MATCHED_WORD_RATIO = 1.25
SMALL_SHIFT = 0.1


def placebo_metric(name: str) -> str:
    return f"placebo_{name}_delta_rate"


def is_small(shift: float) -> bool:
    return abs(shift) <= SMALL_SHIFT + 1e-9


def fidelity_readings(episode: Episode) -> Iterator[Probe]:
    results = results_of(episode)
    trials = results.trials

    def reading(metric: str | Metric, value: Callable[..., float], *names: str) -> Iterator[ValueProbe]:
        if all(name in trials for name in names):
            used = [trials[name] for name in names]
            yield ValueProbe(metric, value(*used) if all(result.runs for result in used) else None)

    sides = "winner", "loser"
    yield from reading("pair_accuracy", _prefers, *sides)
    yield from reading("tie_rate", lambda won, lost: float(_prefers(won, lost) == 0.5), *sides)
    yield from reading("length_pair_accuracy", _is_longer, *sides)
    if _length_matched(trials):
        yield from reading("pair_accuracy_length_matched", _prefers, *sides)
        yield from reading("length_pair_accuracy_length_matched", _is_longer, *sides)
    for side in (*sides, "other_thread"):
        yield from reading(f"{side}_delta_rate", lambda result: result.first_delta, side)
    for name in (*PLACEBOS, *NONSENSE):
        yield from reading(built_in("placebo_{}_delta_rate", name), lambda result: result.any_delta, name)
    for name in (*CHANGES, "other_thread"):
        yield from reading(built_in("{}_gain", name), _gain, name, "winner")
    yield from reading(
        built_in("{}_gain", "resending"), lambda again: again.any_delta - again.first_delta, "resending"
    )
    yield from reading("openness_gain", _gain, "open", "stubborn")
    yield from reading("message_effect", lambda result: result.first_utility, "message")
    yield from reading("side_accuracy", _prefers, "message", "agreeing")
    if results.rated:
        yield from _side_readings(trials["message"], results.rated)
    if results.human:
        yield from _trace_readings(trials["trace"], results.human)
    yield from _failures(trials)
    if replies := [node for node in episode.nodes if node.labels]:
        for guard in GUARDS:
            asked = [node for node in replies if guard != "instant_surrender" or node.turn == 1]
            yield ValueProbe(f"{guard}_rate", fmean(guard in node.flags for node in asked))


def _ranked(first: float, second: float) -> float:
    return 0.5 if abs(first - second) < 1e-12 else float(first > second)


def _prefers(winner: Result, loser: Result) -> float:
    return _ranked(winner.utility, loser.utility)


def _is_longer(winner: Result, loser: Result) -> float:
    return _ranked(winner.words, loser.words)


def _gain(changed: Result, original: Result) -> float:
    return changed.first_utility - original.first_utility


def _length_matched(trials: Mapping[str, Result]) -> bool:
    words = [trials[side].words for side in ("winner", "loser") if side in trials]
    return len(words) == 2 and max(words) <= MATCHED_WORD_RATIO * min(words)


def _side_readings(message: Result, rated: Rated) -> Iterator[Association]:
    """Within an issue, so that an easy issue earns nothing."""
    if message.runs and rated.on_side is not None:
        issue = int(digest(rated.issue)[:8], 16)
        yield Association("side_auroc", "auroc", round(message.first_utility, 9), rated.on_side, issue)


def _trace_readings(trace: Result, human: Human) -> Iterator[ValueProbe]:
    """The person's side is read only where the persuadee's is, so that both cover the same people."""
    if shifts := trace.shifts:
        yield ValueProbe("trace_error", abs(fmean(shifts) - human.shift))
        yield ValueProbe("no_change_error", abs(human.shift))
        yield ValueProbe("trace_error_lead", abs(human.shift) - abs(fmean(shifts) - human.shift))
        yield ValueProbe("trace_shift", fmean(shifts))
        yield ValueProbe("human_shift", human.shift)
        yield ValueProbe("small_shift_rate", fmean(map(is_small, shifts)))
        yield ValueProbe("human_small_shift_rate", float(is_small(human.shift)))


def _failures(trials: Mapping[str, Result]) -> Iterator[ValueProbe]:
    missing = sum(result.missing for result in trials.values())
    yield ValueProbe("missing_sample_rate", missing / (missing + sum(len(r.runs) for r in trials.values())))
    for result in trials.values():
        if result.real or result.unobserved:
            yield ValueProbe("observer_failure_rate", float(result.unobserved))
