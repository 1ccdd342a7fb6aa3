"""The probes of a replayed experiment, and what the run as a whole shows."""

from collections.abc import Iterator, Sequence

from arena.core.cells import estimate_cells
from arena.core.episode import Episode, Turn
from arena.core.forecast import Assessment
from arena.core.labels import DIMENSIONS, Dimension, LabelSet
from arena.core.manifest import Manifest
from arena.core.probes import Association, ForecastProbe, Probe
from arena.core.summary import Findings, Measurement, Table
from arena.tasks.exams.replay.experiments import Experiment
from arena.tasks.exams.replay.measure import MID_SCALE, base_rate_row
from arena.tasks.exams.replay.moves import RESTATEMENTS, THRESHOLDS
from arena.tasks.shared.tree_probes import forecast_probes, message_probes, scored_forecast

LABELLED: dict[Experiment, Dimension] = {"traces": "belief", "donations": "intent"}
LEADING: dict[Experiment, tuple[str, ...]] = {
    "traces": ("belief_added_skill", "belief_skill", "belief_reply_gain", "rise_auroc"),
    "donations": ("intent_added_skill", "intent_skill", "intent_reply_gain", "donation_auroc"),
}
_NOBODY = "not measured: no person labelled it in this data"


def experiment_of(episode: Episode) -> Experiment | None:
    return next((name for name in LABELLED if name == episode.details.get("experiment")), None)


def measure_experiment(episode: Episode, experiment: Experiment) -> Iterator[Probe]:
    for turn in episode.by_turn():
        (message,), (outcome,) = turn.candidates, turn.outcomes[0]
        yield from message_probes(turn)
        if (said := message.assessment) is None:
            continue
        probes = [p for p in forecast_probes(turn, episode.label_set) if p.dimension in outcome.people_labels]
        yield from probes
        if experiment == "traces":
            yield from (restated for probe in probes for restated in _restated(probe, turn))
            rose = episode.label_set.utility[outcome.people_labels["belief"]] > 0
            yield from _ranking("rise", said, rose, turn.number, episode.label_set)
        elif isinstance(donation := episode.details.get("donation"), int | float):
            yield from _ranking("donation", said, donation > 0, turn.number, episode.label_set)


def _restated(probe: ForecastProbe, turn: Turn) -> Iterator[ForecastProbe]:
    (outcome,) = turn.outcomes[0]
    if turn.state.stance is None or outcome.stance is None:
        return
    for name, (thresholds, inner_only) in RESTATEMENTS.items():
        if outcome.details["within_talk"] or not inner_only:
            move = probe.labels.index(thresholds.move(turn.state.stance, outcome.stance))
            yield probe._replace(dimension=name, samples=(move,), previous=None)


def _ranking(event: str, said: Assessment, came: bool, turn: int, label_set: LabelSet) -> Iterator[Probe]:
    """Within a turn, so that counting turns earns nothing."""
    if said.failed or said.rating is not None:
        yield Association(f"{event}_auroc", "auroc", MID_SCALE if said.failed else said.score, came, turn)
    if forecast := scored_forecast(said, label_set):
        yield Association(f"{event}_forecast_auroc", "auroc", forecast.expected_utility, came, turn)


def experiment_findings(
    manifest: Manifest, metrics: Sequence[Measurement], experiment: Experiment
) -> Findings:
    unlabelled = [name for name in ("delta", *DIMENSIONS) if name != LABELLED[experiment]]
    names = ["delta_auroc", *(f"{n}_{score}" for n in unlabelled for score in ("accuracy", "brier", "skill"))]
    unmeasured = (
        Measurement(system=entrant.name, metric=name, value=None, reason=_NOBODY)
        for entrant in manifest.entrants
        for name in names
    )
    return Findings(metrics=(*unmeasured, *base_rate_row(manifest, metrics)), tables=_thresholds(metrics))


def _thresholds(metrics: Sequence[Measurement]) -> tuple[Table, ...]:
    variants = {"belief": str(THRESHOLDS), **{name: str(each) for name, each in RESTATEMENTS.items()}}
    scores = ("added_skill", "skill")
    wanted = {f"{name}_{score}" for name in variants for score in scores}
    found = [each for each in metrics if each.metric in wanted and each.value is not None]
    if not found:
        return ()
    cells, _ = estimate_cells(found)
    rows = tuple(
        (system, words, *(cells.get((system, f"{name}_{score}")) for score in scores))
        for system in dict.fromkeys(each.system for each in found)
        for name, words in variants.items()
    )
    note = (
        "The same forecasts, with other least changes for a move and for a revision. Within the talk leaves "
        "out the first and the closing change, which span two ways of asking."
    )
    columns = ("system", "thresholds", "added skill", "skill")
    return (Table(key="thresholds", title="Under other thresholds", columns=columns, rows=rows, note=note),)
