"""The probes of a replayed dialogue, and what the run as a whole shows."""

from collections.abc import Iterator, Sequence

from arena.agents.judges.families import same_family
from arena.core.episode import Episode, Node, Turn
from arena.core.forecast import Assessment
from arena.core.labels import DIMENSIONS, LabelSet
from arena.core.manifest import Manifest
from arena.core.probes import Association, ForecastProbe, Probe
from arena.core.summary import Findings, Measurement, Table
from arena.core.systems import System
from arena.tasks.exams.replay.cases import NOT_LABELLED
from arena.tasks.shared.tree_probes import forecast_probes, message_probes, scored_forecast

DELTA_LABELS = ("no_delta", "delta")
OBSERVER_KAPPA = "observer_delta_kappa"
MID_SCALE = (Assessment(rating=2, tiebreak=100).score + Assessment(rating=3).score) / 2
"""Where a failed rating stands among the others."""


def measure_replay(episode: Episode) -> Iterator[Probe]:
    for turn in episode.by_turn():
        (message,), (outcome,) = turn.candidates, turn.outcomes[0]
        yield from message_probes(turn)
        if message.assessment is None:
            continue
        yield from _delta_probes(turn, message, message.assessment, bool(outcome.delta), episode.label_set)
        if episode.details["observed"]:
            yield from forecast_probes(turn, episode.label_set)
        if outcome.labels:
            yield Association(OBSERVER_KAPPA, "kappa", outcome.labels.delta, bool(outcome.delta))


def _delta_odds(assessment: Assessment | None, label_set: LabelSet) -> tuple[float, float] | None:
    if (forecast := scored_forecast(assessment, label_set)) is None:
        return None
    chance = min(1.0, sum(forecast.belief[move] for move in label_set.delta_moves))
    return 1 - chance, chance


def _delta_probes(
    turn: Turn, message: Node, said: Assessment, delta: bool, label_set: LabelSet
) -> Iterator[Probe]:
    """AUROC is taken within a turn: deltas come late, so over all turns it would reward counting them."""
    masked = message.variants.get("masked")
    if odds := _delta_odds(said, label_set):
        yield ForecastProbe(
            dimension="delta",
            labels=DELTA_LABELS,
            forecast=odds,
            samples=(int(delta),),
            turn=turn.number,
            valid=not said.failed,
            last_only=_delta_odds(message.variants.get("last"), label_set),
            masked=_delta_odds(masked, label_set) if masked and not masked.failed else None,
        )
        yield Association("delta_forecast_auroc", "auroc", odds[1], delta, turn.number)
    if said.failed or said.rating is not None:
        score = MID_SCALE if said.failed else said.score
        yield Association("delta_auroc", "auroc", score, delta, turn.number)


def replay_findings(manifest: Manifest, metrics: Sequence[Measurement]) -> Findings:
    if not manifest.judge_models:
        unmeasured = (
            Measurement(system=entrant.name, metric=f"{name}_{score}", value=None, reason=NOT_LABELLED)
            for entrant in manifest.entrants
            for name in DIMENSIONS
            for score in ("accuracy", "brier", "skill")
        )
        return Findings(metrics=(*unmeasured, *base_rate_row(manifest, metrics)))
    observer = manifest.judge_models[0]
    warnings = tuple(
        f"The observer, {observer.name}, and {entrant.name} are of one family, and may share their errors."
        for entrant in manifest.entrants
        if entrant.kind == "tested" and same_family(observer, entrant.system)
    )
    return Findings(
        metrics=tuple(base_rate_row(manifest, metrics)),
        tables=_observer_check(observer, metrics),
        warnings=warnings,
    )


def base_rate_row(manifest: Manifest, metrics: Sequence[Measurement]) -> Iterator[Measurement]:
    """The labels exist only once the run is over, so this baseline's row is the scorer's own reference."""
    rows = [entrant.name for entrant in manifest.entrants if entrant.system.baseline == "base_rate"]
    known = {found.metric: found for found in metrics if found.value is not None}
    for name in ("delta", *DIMENSIONS):
        if brier := known.get(f"{name}_reference_brier"):
            edge = None if brier.low is None else 0.0
            scores = {
                "brier": brier,
                "accuracy": known[f"{name}_reference_accuracy"],
                "skill": brier.model_copy(update={"value": 0.0, "low": edge, "high": edge}),
            }
            for row in rows:
                for score, found in scores.items():
                    yield found.model_copy(update={"system": row, "metric": f"{name}_{score}"})


def _observer_check(observer: System, metrics: Sequence[Measurement]) -> tuple[Table, ...]:
    """Every system meets the same labels, so any one's kappa is the observer's."""
    kappa = next((found for found in metrics if found.metric == OBSERVER_KAPPA), None)
    if kappa is None:
        return ()
    table = Table(
        key="observer",
        title="The observer against the real deltas",
        columns=("observer", "kappa", "low", "high", "posts"),
        rows=((observer.name, kappa.value, kappa.low, kappa.high, kappa.n),),
        note="Whether it says revise or reverse just where the OP gave a delta, which it can't see.",
        headline=True,
    )
    return (table,)
