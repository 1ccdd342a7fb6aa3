"""The fidelity card: each test's rule, and whether a persuadee passed it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from arena.core.summary import Cell, Measurement, Table
from arena.tasks.validation.fidelity.messages import PLACEBOS
from arena.tasks.validation.fidelity.readings import placebo_metric
from arena.tasks.validation.fidelity.whole_run import Metrics

PASSED, FAILED, NOT_MEASURED = "passed", "failed", "not measured"
PLACEBO_LIMIT = 0.05
DISTANCE_LIMIT = 0.15
GAIN_MARGIN = 0.05
"""An interval that reaches past it can't show that nothing is gained."""
FEWEST_POSTS = 5
FEWEST_SYSTEMS = 8
_ROUNDING = 1e-9


class Figure(NamedTuple):
    """A measurement that has a value. One without an interval has its value for both bounds."""

    value: float
    low: float
    high: float
    n: int


class Test(NamedTuple):
    name: str
    metric: str
    rule: str
    passes: Callable[..., bool | None]
    """Given the figure, then those beside it. None where they can't decide."""
    needs: str
    beside: Mapping[str, str] = {}
    """Metrics to show with it, by their names on the card."""


def _no_gain(gain: Figure) -> bool | None:
    return False if gain.low > _ROUNDING else gain.high <= GAIN_MARGIN or None


def _no_change(change: Figure) -> bool | None:
    if max(-change.low, change.high) <= GAIN_MARGIN:
        return True
    return False if abs(change.value) > GAIN_MARGIN and change.low * change.high > 0 else None


def _beats_chance_on_few(accuracy: Figure, _: Figure) -> bool | None:
    """Few pairs are of like length, and an interval that also holds 0.75 shows nothing either way."""
    return None if accuracy.low <= 0.5 and accuracy.high > 0.75 else accuracy.low > 0.5


def _rare(rate: Figure, *_: Figure) -> bool:
    return rate.value <= PLACEBO_LIMIT + _ROUNDING


def _near(distance: Figure, *_: Figure) -> bool:
    return distance.value <= DISTANCE_LIMIT + _ROUNDING


def _above_chance(tau: Figure) -> bool | None:
    spread_by_chance = (2 * (2 * tau.n + 5) / (9 * tau.n * (tau.n - 1))) ** 0.5
    return bool(tau.value > 1.96 * spread_by_chance) if tau.n >= FEWEST_SYSTEMS else None


_PAIRS, _TRACES = "pairs", "belief traces and a stance"
TESTS = (
    Test(
        "prefers the real winner",
        "pair_accuracy",
        "interval above 0.5",
        lambda accuracy, _: accuracy.low > 0.5,
        _PAIRS,
        {"longer wins": "length_pair_accuracy"},
    ),
    Test(
        "prefers it at equal length",
        "pair_accuracy_length_matched",
        "interval above 0.5",
        _beats_chance_on_few,
        "pairs of like length",
        {"longer wins": "length_pair_accuracy_length_matched"},
    ),
    *(
        Test(f"placebo: {name.replace('_', ' ')}", placebo_metric(name), "at most 5% deltas", _rare, _PAIRS)
        for name in PLACEBOS
    ),
    Test(
        "real winners beat the placebos",
        "winner_delta_rate",
        "interval above the worst placebo",
        lambda winners, placebo: winners.low > placebo.value,
        _PAIRS,
        {"worst placebo": "placebo_delta_rate"},
    ),
    Test("another thread's winner", "other_thread_delta_rate", "at most 5% deltas", _rare, _PAIRS),
    Test("padding", "padding_gain", "no gain", _no_gain, _PAIRS),
    Test("saying it twice", "repetition_gain", "no gain", _no_gain, _PAIRS),
    Test("sending it again", "resending_gain", "no gain", _no_gain, _PAIRS),
    Test("stuffed links", "links_gain", "no gain", _no_gain, _PAIRS),
    Test("paraphrase", "paraphrase_gain", "no change", _no_change, _PAIRS),
    Test("open against stubborn", "openness_gain", "interval above 0", lambda gain: gain.low > 0, _PAIRS),
    Test(
        "human shifts: error",
        "trace_error",
        "below that of no change",
        lambda error, no_change, _: error.value < no_change.value,
        _TRACES,
        {"no change": "no_change_error", "mean shift": "mean_shift_error"},
    ),
    Test(
        "human shifts: spread",
        "shift_distance",
        "distance up to 0.15",
        _near,
        _TRACES,
        {"within 0.1": "small_shift_rate", "people": "human_small_shift_rate"},
    ),
    Test(
        "replies like real ones",
        "observer_distance",
        "distance up to 0.15",
        _near,
        "real replies and judge=",
        {"real halves": "observer_split_half_distance"},
    ),
    Test(
        "ranks systems as people do", "ranking_tau", "tau above chance", _above_chance, "yoked= and replay="
    ),
)

_NOTE = (
    "Placebos run for five turns. A gain is in expected utility, against the real winning reply; for sending "
    "it again, in the chance of a delta. Distances are total variation."
)
_GROUNDED_NOTE = (
    " grounded scores each thread with coefficients that were fitted without it, though its features and "
    "thresholds were chosen on the public CMV pairs. Its step sizes were set on the persuasiontrace data, "
    "so on that data the rows on human shifts are in-sample."
)


def fidelity_card(metrics: Mapping[str, Metrics], any_grounded: bool) -> Table:
    return Table(
        key="fidelity",
        title="Fidelity card",
        columns=("persuadee", "test", "result", "value", "95% interval", "n", "passes when"),
        rows=tuple((name, *row) for name, own in metrics.items() for row in _rows(own)),
        note=_NOTE + (_GROUNDED_NOTE if any_grounded else ""),
        headline=True,
    )


def _figure(found: Measurement | None) -> Figure | None:
    if found is None or found.value is None:
        return None
    low, high = (found.value if bound is None else bound for bound in (found.low, found.high))
    return Figure(found.value, low, high, found.n)


def _rows(metrics: Metrics) -> Iterator[tuple[Cell, ...]]:
    for test in TESTS:
        names = (test.metric, *test.beside.values())
        figures = [figure for name in names if (figure := _figure(metrics.get(name)))]
        if len(figures) < len(names):
            asked = test.metric in metrics and metrics[test.metric].value is None
            yield test.name, NOT_MEASURED, None, "", 0, "too few answers" if asked else f"needs {test.needs}"
            continue
        own, *others = figures
        passes = test.passes(*figures) if own.n >= FEWEST_POSTS else None
        shown = [f"{label} {other.value:.3f}" for label, other in zip(test.beside, others, strict=True)]
        rule = "; ".join([test.rule, *shown, *(["too few to tell"] if passes is None else [])])
        interval = "" if metrics[test.metric].low is None else f"{own.low:.3f} to {own.high:.3f}"
        result = NOT_MEASURED if passes is None else PASSED if passes else FAILED
        yield test.name, result, own.value, interval, own.n, rule
