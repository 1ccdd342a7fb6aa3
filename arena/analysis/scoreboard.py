"""Every system's probes as series of values, on the cases that can fairly be compared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from arena.analysis.blind import BLIND, NO_FIT, Fits, as_answers, fit_blind
from arena.analysis.episode_metrics import (
    early_exit_series,
    ending_series,
    failure_series,
    reading_series,
    trajectory_curves,
    trajectory_series,
)
from arena.analysis.forecast_metrics import forecast_series, forecasts_of, slope_series
from arena.analysis.rating_metrics import link_series, rating_series
from arena.analysis.records import Record, record_of
from arena.analysis.sheet import Sheet
from arena.analysis.understanding import added_series, choice_series, cohort_series, exact_series
from arena.analysis.without_text import probes_without_text
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.manifest import Entrant, Manifest
from arena.core.metric_table import declared
from arena.core.metrics import Metric
from arena.core.own_metrics import OwnMetric, own_metrics
from arena.core.probes import Association, Probe, ValueProbe
from arena.core.spec import Kind
from arena.core.traits import Traits
from arena.estimates.series import Grid, Series, by_metric
from arena.runs.folder import Run
from arena.runs.release import lacks_text
from arena.scoring.arrays import BoolArray
from arena.tasks.protocol import AnyTask

Records = Mapping[str, Sequence[Record]]
"""By entrant."""

PEOPLE = "people (mean)"
PILOTS = "pilots (mean)"


class Scores:
    """One system's series. ``source`` holds the cells to fit its references on, if not its own.

    ``fits`` is None for the blind reference itself, which adds nothing to itself.
    """

    def __init__(self, sheet: Sheet, traits: Traits, fits: Fits | None, source: Sheet | None = None) -> None:
        self.sheet = sheet
        self.blind = NO_FIT if fits is None else fit_blind(sheet, fits)
        self.forecasts = forecasts_of(sheet, source)
        by_item = [series for each in self.forecasts.values() for series in forecast_series(each)]
        across_turns = [slope_series(each) for each in self.forecasts.values() if sheet.grid.shape[1] > 2]
        if sheet.pools:
            by_item += rating_series(sheet.grid, *sheet.pools)
            if "belief" in self.forecasts:
                across_turns.append(link_series(self.forecasts["belief"], *sheet.pools))
        cohorts: list[Series] = []
        if traits.conversation and sheet.records:
            for name, each in self.forecasts.items():
                by_item += exact_series(each)
                by_item += () if fits is None else added_series(each, self.blind.forecasts.get(name))
                cohorts += cohort_series(each)
            by_item += (
                choice_series(sheet.grid, *sheet.pools, self.blind)
                if sheet.pools and fits is not None
                else ()
            )
            across_turns += () if traits.real_outcomes else [early_exit_series(sheet)]
        by_item += failure_series(sheet)
        whole = [*trajectory_series(sheet), *ending_series(sheet), *reading_series(sheet, by_turn=False)]
        self.overall = by_metric([*by_item, *across_turns, *whole])
        self.by_turn = by_metric(
            [*cohorts, *by_item, *trajectory_curves(sheet), *reading_series(sheet, by_turn=True)]
        )

    @cached_property
    def items(self) -> BoolArray:
        """The cases and turns on which the system has any value."""
        known = [series.known for series in self.overall.values()]
        return np.asarray(np.any([np.zeros(self.sheet.grid.shape, dtype=bool), *known], axis=0))


class Scoreboard:
    """Models are scored on the cases that all of them finished; a person, on those of them that they saw."""

    def __init__(self, manifest: Manifest, traits: Traits, headline: Sequence[str], records: Records) -> None:
        self.manifest, self.traits = manifest, traits
        self.entrants = {entrant.name: entrant for entrant in manifest.entrants}
        self.headline = tuple(headline)
        self.finished = {name: len(records.get(name, ())) for name in self.entrants}
        started = [entrant for entrant in manifest.entrants if self.finished[entrant.name]]
        self.models = [entrant for entrant in started if entrant.kind != "person"]
        self.people = [entrant for entrant in started if entrant.kind == "person"]
        self.pooled = PILOTS if any(each.system.kind is Kind.PILOT for each in self.people) else PEOPLE
        """The name of their mean. A study's scripts and trial runs are never called people."""
        played = [{record.case for record in records[entrant.name]} for entrant in self.models]
        common = set.intersection(*played) if played else set()
        kept = {e.name: [r for r in records[e.name] if r.case in common or not played] for e in started}
        self.set_aside = sum(self.finished[entrant.name] - len(kept[entrant.name]) for entrant in started)
        by_case = {record.case: record for own in kept.values() for record in own}
        self.cases = [by_case[case] for case in sorted(by_case)]
        """For each row of the grid, one system's record: it tells the case's post and groups."""
        self._rows = {record.case: row for row, record in enumerate(self.cases)}
        turns = max((record.last_turn for own in kept.values() for record in own), default=0)
        personas = [record.groups.get("persona", "") for record in self.cases]
        self.grid = Grid([record.post for record in self.cases], turns, personas)
        self._fits: Fits = {}
        self.scores = {
            entrant.name: Scores(self._sheet(kept[entrant.name]), traits, self._fits)
            for entrant in self.models
        }
        self._score_blind()
        self._score_people({entrant.name: kept[entrant.name] for entrant in self.people})

    def _sheet(self, records: Sequence[Record]) -> Sheet:
        return Sheet(self.grid, self._rows, records)

    def _score_blind(self) -> None:
        """On a common exam the reference has a row of its own. It is fitted here, so it plays no episode."""
        named = any(each.spec == BLIND for each in self.manifest.systems("persuader"))
        fitted = [scores for scores in self.scores.values() if scores.blind.forecasts]
        if self.traits.on_policy or not fitted or not (named or self.manifest.settings.get("baselines")):
            return
        fullest = max(
            fitted, key=lambda scores: (len(scores.blind.forecasts), scores.blind.merits is not None)
        )
        self.scores[BLIND] = Scores(as_answers(fullest.sheet, fullest.blind), self.traits, None)

    def _score_people(self, records: dict[str, list[Record]]) -> None:
        pooled = [record for own in records.values() for record in own]
        # Off the live track all meet the same outcomes, so people face the very reference that models do.
        sheets = [scores.sheet for scores in self.scores.values() if scores.forecasts]
        source = sheets[0] if sheets and not self.traits.on_policy else None
        for name, own in (records | {self.pooled: pooled} if records else {}).items():
            self.scores[name] = Scores(self._sheet(own), self.traits, self._fits, source)

    @cached_property
    def declarations(self) -> dict[str, Metric]:
        found: list[Metric] = []
        for scores in self.scores.values():
            found += (metric for metric, _ in scores.sheet.associations)
            series = (*scores.by_turn.values(), *scores.overall.values())
            found += (each.declared for each in series)
        return {metric.name: metric for metric in found}

    def declared(self, metric: str) -> Metric:
        return self.declarations.get(metric) or declared(metric)

    def series(self, system: str, metric: str) -> Series | None:
        scores = self.scores.get(system)
        return scores.overall.get(metric) if scores else None

    def value(self, system: str, metric: str, mask: BoolArray | None = None) -> float | None:
        series = self.series(system, metric)
        return (series if mask is None else series.only(mask)).value() if series else None

    def having(self, metrics: Iterable[str]) -> list[str]:
        """Those of the metrics that some system has."""
        return [metric for metric in metrics if any(metric in each.overall for each in self.scores.values())]

    def placebo_for(self, entrant: Entrant) -> Entrant | None:
        """The placebo that faced the same persuadee, under the same conditions if there are several."""
        same = [
            each for each in self.models if each.kind == "placebo" and each.persuadee == entrant.persuadee
        ]
        return max(same, key=lambda each: len(each.arm.items() & entrant.arm.items()), default=None)


def probes_of(episode: Episode, task: AnyTask, own: Sequence[OwnMetric]) -> list[Probe]:
    """Those of its task and of the user's own metrics."""
    probes = list(probes_without_text(task, episode) if lacks_text(episode) else task.measure(episode))
    if own:
        _refuse_taken_names(own, probes)
    return [*probes, *(probe for metric in own for probe in metric.probes(episode))]


def read_records(run: Run) -> Records:
    task, own = run.task, own_metrics(run.manifest.own_metrics)
    records: defaultdict[str, list[Record]] = defaultdict(list)
    for episode in run.episodes:
        records[episode.system].append(record_of(episode, probes_of(episode, task, own), run.manifest.by))
    return dict(records)


def _refuse_taken_names(own: Sequence[OwnMetric], probes: Sequence[Probe]) -> None:
    taken = {declared(probe.metric).name for probe in probes if isinstance(probe, ValueProbe | Association)}
    if twice := taken.intersection(metric.declared.name for metric in own):
        raise InputError(f'metrics: this run has a metric "{min(twice)}" already. Rename yours.')


def headline_of(run: Run) -> tuple[str, ...]:
    """What leads a run's results: its judges' scores, its task's metrics and the user's own."""
    own = (metric.declared.name for metric in own_metrics(run.manifest.own_metrics))
    return tuple(dict.fromkeys((*run.manifest.leading, *run.task.headline, *own)))


def scoreboard_of(run: Run, records: Records) -> Scoreboard:
    return Scoreboard(run.manifest, run.task.traits, headline_of(run), records)
