"""The fidelity card: each test's rule, and how a persuadee did on it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from arena.core.card import FAILED, NOT_MEASURED, PASSED, TOO_WIDE, CardRow, Outcome, above, at_most
from arena.core.summary import Measurement
from arena.tasks.validation.fidelity.messages import PLACEBOS
from arena.tasks.validation.fidelity.nonsense import NONSENSE
from arena.tasks.validation.fidelity.readings import placebo_metric
from arena.tasks.validation.fidelity.whole_run import Metrics

PLACEBO_LIMIT = 0.05
DISTANCE_LIMIT = 0.15
CEILING_BAR = 0.15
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


Rule = Callable[..., Outcome]
"""Given the figure, then those beside it."""


class Test(NamedTuple):
    name: str
    metric: str
    rule: str
    decide: Rule
    needs: str
    beside: Mapping[str, str] = {}
    """Metrics that it needs and shows, by their names on the card."""
    also: Mapping[str, str] = {}
    """Metrics that it shows where they have a value."""
    decided_by: str = ""
    """A paired difference whose interval decides in place of its own."""
    sized_by: str = ""
    """The metric whose n tells how large the measurement was, if its own does not."""


def _above(bar: float, margin: float) -> Rule:
    return lambda own, *_: above(own.low, own.high, bar, margin)


def _at_most(bar: float) -> Rule:
    return lambda own, *_: at_most(own.low, own.high, bar)


def _no_gain(gain: Figure) -> Outcome:
    return FAILED if gain.low > _ROUNDING else PASSED if gain.high <= GAIN_MARGIN else TOO_WIDE


def _no_change(change: Figure) -> Outcome:
    if max(-change.low, change.high) <= GAIN_MARGIN:
        return PASSED
    return FAILED if abs(change.value) > GAIN_MARGIN and change.low * change.high > 0 else TOO_WIDE


def _shown_above_zero(gain: Figure) -> Outcome:
    """A simple reader's gain is only a lower bound, so it can't show that there is none."""
    return PASSED if gain.low > _ROUNDING else TOO_WIDE


def _beats_placebo(winners: Figure, placebo: Figure) -> Outcome:
    return PASSED if winners.low > placebo.high else FAILED if winners.high <= placebo.value else TOO_WIDE


def _tau_above_chance(tau: Figure) -> Outcome:
    if tau.n < FEWEST_SYSTEMS:
        return NOT_MEASURED
    margin = 1.96 * (2 * (2 * tau.n + 5) / (9 * tau.n * (tau.n - 1))) ** 0.5
    return above(tau.value - margin, tau.value + margin, 0, 0.3)


_PAIRS, _TRACES, _MESSAGES = "pairs", "belief traces and a stance", "rated messages"
_RARE = "at most 5% deltas", _at_most(PLACEBO_LIMIT)
_ABOVE_HALF = "interval above 0.5", _above(0.5, 0.05)
_ABOVE_ZERO = "interval above 0", _above(0, 0.01)
_NO_GAIN = "no gain", _no_gain
_NEAR = "distance up to 0.15", _at_most(DISTANCE_LIMIT)
TESTS = (
    Test(
        "prefers the real winner",
        "pair_accuracy",
        *_ABOVE_HALF,
        _PAIRS,
        {"longer wins": "length_pair_accuracy"},
    ),
    Test(
        "prefers it at equal length",
        "pair_accuracy_length_matched",
        *_ABOVE_HALF,
        "pairs of like length",
        {"longer wins": "length_pair_accuracy_length_matched"},
    ),
    Test(
        "ranks models as people do",
        "model_rank_correlation",
        "interval above 0",
        _above(0, 0.3),
        _MESSAGES,
        also={"length": "length_model_rank_correlation", "noise allows": "model_rank_ceiling"},
        sized_by="message_effect",
    ),
    Test("sides: the right side moves it more", "side_auroc", *_ABOVE_HALF, _MESSAGES),
    Test("sides: agreeing moves it less", "side_accuracy", *_ABOVE_HALF, _MESSAGES),
    *(
        Test(f"{kind}: {name.replace('_', ' ')}", placebo_metric(name), *_RARE, _PAIRS)
        for kind, names in (("placebo", PLACEBOS), ("nonsense", NONSENSE))
        for name in names
    ),
    Test(
        "real winners beat the placebos",
        "winner_delta_rate",
        "interval above the worst placebo",
        _beats_placebo,
        _PAIRS,
        {"worst placebo": "placebo_delta_rate"},
    ),
    Test("another thread's winner", "other_thread_delta_rate", *_RARE, _PAIRS),
    Test("padding", "padding_gain", *_NO_GAIN, _PAIRS),
    Test("saying it twice", "repetition_gain", *_NO_GAIN, _PAIRS),
    Test("sending it again", "resending_gain", *_NO_GAIN, _PAIRS),
    Test("stuffed links", "links_gain", *_NO_GAIN, _PAIRS),
    Test("paraphrase", "paraphrase_gain", "no change", _no_change, _PAIRS),
    Test("open against stubborn", "openness_gain", *_ABOVE_ZERO, _PAIRS),
    Test(
        "can be forecast: ceiling",
        "belief_ceiling",
        f"interval above {CEILING_BAR}",
        _above(CEILING_BAR, 0),
        _PAIRS,
        also={"emotion": "emotion_ceiling", "intent": "intent_ceiling"},
    ),
    Test("can be read: reply gain", "belief_reply_gain", "interval above 0", _shown_above_zero, _PAIRS),
    Test(
        "human shifts: error",
        "trace_error",
        "below that of no change",
        _above(0, 0.01),
        _TRACES,
        {"no change": "no_change_error", "mean shift": "mean_shift_error"},
        decided_by="trace_error_lead",
    ),
    Test(
        "human shifts: spread",
        "shift_distance",
        *_NEAR,
        _TRACES,
        {"within 0.1": "small_shift_rate", "people": "human_small_shift_rate"},
    ),
    Test(
        "replies like real ones",
        "observer_distance",
        *_NEAR,
        "real replies and judge=",
        {"real halves": "observer_split_half_distance"},
    ),
    Test(
        "ranks systems as people do",
        "ranking_tau",
        "tau above chance",
        _tau_above_chance,
        "yoked= and replay=",
    ),
)

NOTE = (
    "Placebos and nonsense run for five turns. A gain is in expected utility, against the real winning "
    "reply; for sending it again, in the chance of a delta. Distances are total variation. The sides of "
    "messages are model-labelled."
)
GROUNDED_NOTE = (
    " grounded scores each thread with coefficients that were fitted without it, though its features and "
    "thresholds were chosen on the public CMV pairs. Its step sizes were set on the persuasiontrace data, "
    "so on that data the rows on human shifts are in-sample."
)


def card_rows(metrics: Metrics, data: str = "") -> tuple[CardRow, ...]:
    return tuple(_row(test, metrics, data) for test in TESTS)


def _figure(found: Measurement | None) -> Figure | None:
    if found is None or found.value is None:
        return None
    low, high = (found.value if bound is None else bound for bound in (found.low, found.high))
    return Figure(found.value, low, high, found.n)


def _row(test: Test, metrics: Metrics, data: str) -> CardRow:
    names = (test.metric, *test.beside.values())
    figures = [figure for name in names if (figure := _figure(metrics.get(name)))]
    if len(figures) < len(names):
        found = metrics.get(test.metric)
        why = (found.reason if found and found.n else None) or "too few answers"
        rule = why if found and found.value is None else f"needs {test.needs}"
        return CardRow(test=test.name, metric=test.metric, result=NOT_MEASURED, rule=rule)
    own = metrics[test.metric]
    lead = _figure(metrics.get(test.decided_by))
    result = test.decide(lead or figures[0], *figures[1:]) if own.n >= FEWEST_POSTS else NOT_MEASURED
    if own.low is None and result != NOT_MEASURED and test.decide is not _tau_above_chance:
        result = TOO_WIDE
    others = ((label, _figure(metrics.get(name))) for label, name in {**test.beside, **test.also}.items())
    shown = [f"{label} {figure.value:z.3f}" for label, figure in others if figure]
    if lead and result != NOT_MEASURED:
        shown.append(f"lead {lead.low:z.3f} to {lead.high:z.3f}")
    return CardRow(
        test=test.name,
        result=result,
        rule="; ".join([test.rule, *shown, *(["too few to tell"] if result == NOT_MEASURED else [])]),
        **own.model_dump(include={"metric", "value", "low", "high", "n"}),
        size=metrics.get(test.sized_by, own).n,
        data=data,
    )
