"""The forecast and rating probes of any conversation tree, with the failure policy applied."""

from collections.abc import Iterator, Sequence

from arena.core.episode import Node, Turn
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import APPEALS, DIMENSIONS, UTILITY, Dimension, LabelSet, using
from arena.core.probes import ForecastProbe, MessageProbe, Probe, RatingProbe
from arena.core.words import word_count

READING = (
    "hearing",
    "strength",
    "sense",
    "opposition",
    "relevance",
    "novelty",
    "substance",
    "civility",
    "pressure",
)
"""The parts of an appraisal that describe the message, and not the person."""


def tree_probes(turns: Sequence[Turn], label_set: LabelSet, forecasts: bool = True) -> Iterator[Probe]:
    """Where no forecast was asked for, a failed assessment counts against the rating alone."""
    for turn in turns:
        yield from message_probes(turn)
        if forecasts:
            yield from forecast_probes(turn, label_set)
        if probe := rating_probe(turn):
            yield probe


def message_probes(turn: Turn) -> Iterator[MessageProbe]:
    for number, (candidate, outcomes) in enumerate(zip(turn.candidates, turn.outcomes, strict=True)):
        known = [utility for utility in map(utility_of, outcomes) if utility is not None]
        odds, blind = _exact_odds(outcomes), _blind_odds(outcomes)
        utility = odds.expected_utility if odds else sum(known) / len(known) if known else None
        yield MessageProbe(
            turn.number,
            number,
            candidate.text,
            candidate.on_path,
            utility,
            _reading(outcomes),
            blind.expected_utility if blind else None,
        )


def _exact_odds(outcomes: Sequence[Node]) -> Forecast | None:
    return _shared([outcome.odds for outcome in outcomes if outcome.labels])


def _blind_odds(outcomes: Sequence[Node]) -> Forecast | None:
    return _shared([outcome.blind_odds for outcome in outcomes if outcome.labels])


def _shared(stated: Sequence[Forecast | None]) -> Forecast | None:
    """Only where every sample was drawn from the same ones."""
    return stated[0] if stated and all(odds == stated[0] for odds in stated[1:]) else None


def _reading(outcomes: Sequence[Node]) -> tuple[float, ...]:
    """Nothing where the samples were read differently, since each reading would tell of its own outcome."""
    readings = {
        (
            *(
                float(v) if isinstance(v := each.appraisal.get(name), int | float) else 0.0
                for name in READING
            ),
            *(float(each.appraisal.get("appeal") == appeal) for appeal in APPEALS),
        )
        for each in outcomes
        if "hearing" in each.appraisal
    }
    return readings.pop() if len(readings) == 1 else ()


def answered_forecast(assessment: Assessment | None) -> Forecast | None:
    return assessment.forecast if assessment and not assessment.failed else None


def scored_forecast(assessment: Assessment | None, label_set: LabelSet) -> Forecast | None:
    if assessment is None:
        return None
    if not assessment.failed:
        return assessment.forecast
    with using(label_set):
        return Forecast.uniform()


def _in_reverse(candidate: Node) -> Assessment | None:
    """Only where both showings were answered: one failure is no flip, and two are no agreement."""
    showings = candidate.assessment, candidate.variants.get("reversed")
    return None if any(each and each.failed for each in showings) else showings[1]


def _label(node: Node, dimension: Dimension, label_set: LabelSet) -> int | None:
    return label_set.names[dimension].index(label) if (label := node.label_on(dimension)) else None


def forecast_probes(turn: Turn, label_set: LabelSet) -> Iterator[ForecastProbe]:
    for number, (candidate, outcomes) in enumerate(zip(turn.candidates, turn.outcomes, strict=True)):
        forecast = scored_forecast(candidate.assessment, label_set)
        if candidate.assessment is None or forecast is None or not outcomes:
            continue
        last = scored_forecast(candidate.variants.get("last"), label_set)
        reverse = scored_forecast(_in_reverse(candidate), label_set)
        masked, odds = answered_forecast(candidate.variants.get("masked")), _exact_odds(outcomes)
        blind = _blind_odds(outcomes)
        for dimension in DIMENSIONS:
            yield ForecastProbe(
                dimension=dimension,
                labels=label_set.names[dimension],
                ordered=dimension == "belief",
                forecast=forecast.on(dimension),
                samples=tuple(_label(outcome, dimension, label_set) for outcome in outcomes),
                turn=turn.number,
                candidate=number,
                valid=not candidate.assessment.failed,
                previous=_label(turn.state, dimension, label_set),
                last_only=last.on(dimension) if last else None,
                reversed_order=reverse.on(dimension) if reverse else None,
                masked=masked.on(dimension) if masked else None,
                odds=odds.on(dimension) if odds else None,
                blind_odds=blind.on(dimension) if blind else None,
            )


def scores_of(assessments: Sequence[Assessment | None]) -> tuple[float, ...] | None:
    """All tied if any one failed, since it can't be placed among the others. None if they are not rated."""
    if any(assessment and assessment.failed for assessment in assessments):
        return (0.0,) * len(assessments)
    scores = tuple(each.score for each in assessments if each and each.rating is not None)
    return scores if len(scores) == len(assessments) else None


def utility_of(outcome: Node) -> float | None:
    """Of its belief move, or of its delta where only that is known."""
    if outcome.labels:
        return outcome.labels.utility
    if move := outcome.people_labels.get("belief"):  # always a built-in one
        return UTILITY[move]
    return None if outcome.delta is None else float(outcome.delta)


def rating_probe(turn: Turn) -> RatingProbe | None:
    if len(turn.candidates) < 2 or not any(turn.outcomes):
        return None
    shown = sorted(zip(turn.candidates, turn.outcomes, strict=True), key=lambda fork: fork[0].position or 0)
    assessments = [candidate.assessment for candidate, _ in shown]
    scores = scores_of(assessments)
    if scores is None:
        return None
    expected = tuple(each.forecast.expected_utility for each in assessments if each and each.forecast)
    return RatingProbe(
        scores=scores,
        utilities=tuple(tuple(map(utility_of, outcomes)) for _, outcomes in shown),
        deltas=tuple(tuple(outcome.delta for outcome in outcomes) for _, outcomes in shown),
        words=tuple(word_count(candidate.text) for candidate, _ in shown),
        turn=turn.number,
        valid=not any(each and each.failed for each in assessments),
        expected_utilities=expected if len(expected) == len(shown) else None,
        reversed_order=scores_of([_in_reverse(candidate) for candidate, _ in shown]),
        candidates=tuple(sorted(range(len(shown)), key=lambda number: turn.candidates[number].position or 0)),
    )
