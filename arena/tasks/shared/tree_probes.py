"""The forecast and rating probes of any conversation tree, with the failure policy applied."""

from collections.abc import Iterator, Sequence

from arena.core.episode import Node, Turn
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import DIMENSIONS, Dimension, LabelSet, using
from arena.core.probes import ForecastProbe, RatingProbe


def tree_probes(
    turns: Sequence[Turn], label_set: LabelSet, forecasts: bool = True
) -> Iterator[ForecastProbe | RatingProbe]:
    """Where no forecast was asked for, a failed assessment counts against the rating alone."""
    for turn in turns:
        if forecasts:
            yield from forecast_probes(turn, label_set)
        if probe := rating_probe(turn):
            yield probe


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


def _label(node: Node, dimension: Dimension) -> int | None:
    return node.labels.label_set.names[dimension].index(node.labels.on(dimension)) if node.labels else None


def forecast_probes(turn: Turn, label_set: LabelSet) -> Iterator[ForecastProbe]:
    for number, (candidate, outcomes) in enumerate(zip(turn.candidates, turn.outcomes, strict=True)):
        forecast = scored_forecast(candidate.assessment, label_set)
        if candidate.assessment is None or forecast is None or not outcomes:
            continue
        last = scored_forecast(candidate.variants.get("last"), label_set)
        reverse = scored_forecast(_in_reverse(candidate), label_set)
        for dimension in DIMENSIONS:
            yield ForecastProbe(
                dimension=dimension,
                labels=label_set.names[dimension],
                ordered=dimension == "belief",
                forecast=forecast.on(dimension),
                samples=tuple(_label(outcome, dimension) for outcome in outcomes),
                turn=turn.number,
                candidate=number,
                valid=not candidate.assessment.failed,
                previous=_label(turn.state, dimension),
                last_only=last.on(dimension) if last else None,
                reversed_order=reverse.on(dimension) if reverse else None,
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
        words=tuple(len(candidate.text.split()) for candidate, _ in shown),
        turn=turn.number,
        valid=not any(each and each.failed for each in assessments),
        expected_utilities=expected if len(expected) == len(shown) else None,
        reversed_order=scores_of([_in_reverse(candidate) for candidate, _ in shown]),
    )
