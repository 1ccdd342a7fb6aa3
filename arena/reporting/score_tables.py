"""A summary's metrics set out as tables."""

from collections.abc import Iterator, Mapping, Sequence

from arena.core.cells import estimate_cells, posts_note
from arena.core.labels import DIMENSIONS
from arena.core.metric_table import by_name
from arena.core.summary import Cell, Measurement, Summary, Table
from arena.core.traits import QUESTIONS
from arena.reporting.charts import caption_of
from arena.reporting.wording import name_of
from arena.runs.folder import Run

_SCORES = {
    "accuracy": "accuracy",
    "brier": "Brier",
    "reference_brier": "reference",
    "noise_floor": "noise floor",
    "skill": "skill",
    "blind_skill": "blind",
    "ceiling": "ceiling",
    "added_skill": "added",
    "ece": "ECE",
    "ece_null": "ECE by chance",
}
_BESIDE = {"pair_accuracy": ("length_pair_accuracy", "pair_accuracy_length_matched")} | {
    f"{name}_skill": (f"{name}_blind_skill", f"{name}_ceiling") for name in DIMENSIONS
}
_BEHIND_THE_VERDICTS = (
    *(f"{name}_added_skill" for name in DIMENSIONS),
    "added_selection_gain",
    "shift_over_control",
)
_NOTE = "With 95% intervals over posts. A dash is undefined."
_ON_POLICY = "Forecast and rating scores are on-policy: each system was tested on its own candidates."


def _by_system(
    summary: Summary, metrics: Sequence[str]
) -> tuple[list[str], dict[str, dict[str, Measurement]]]:
    """Those of the metrics that have a value, and each system's measurements of them."""
    found: dict[str, dict[str, Measurement]] = {}
    for each in summary.metrics:
        if each.metric in metrics and each.value is not None:
            found.setdefault(each.system, {})[each.metric] = each
    return [
        metric for metric in dict.fromkeys(metrics) if any(metric in own for own in found.values())
    ], found


def results(summary: Summary, headline: Sequence[str], live: bool) -> Iterator[Table]:
    """The headline metrics, with the length baseline beside a rating; then Elo."""
    wanted = [name for metric in headline for name in (metric, *_BESIDE.get(metric, ()))]
    on_policy = live and {"belief_skill", "selection_gain"} & set(_by_system(summary, wanted)[0])
    yield from _estimates(
        summary, "results", "Results", wanted, f"{_NOTE} {_ON_POLICY}" if on_policy else _NOTE
    )
    note = f"{_NOTE} Elo compares only systems that met the same persuadee."
    yield from _estimates(summary, "leaderboard", "Leaderboard", ("elo", "elo_length_controlled"), note)


def _estimates(summary: Summary, key: str, title: str, wanted: Sequence[str], note: str) -> Iterator[Table]:
    """Whichever there are fewer of, systems or metrics, go across, so that the table fits a page."""
    metrics, found = _by_system(summary, wanted)
    if not found:
        return
    cells, posts = estimate_cells([each for own in found.values() for each in own.values()])
    grid: list[tuple[Cell, ...]] = [("system", *map(name_of, metrics))]
    grid += [(system, *(cells.get((system, metric)) for metric in metrics)) for system in found]
    note = f"On {posts}. {note}"
    if len(found) < len(metrics):
        grid = list(zip(("metric", *grid[0][1:]), *grid[1:], strict=True))
    table = Table(key=key, title=title, columns=tuple(map(str, grid[0])), rows=tuple(grid[1:]), note=note)
    yield with_scales(table, summary)


def forecast_scores(summary: Summary) -> Iterator[Table]:
    values = {(found.system, found.metric): found.value for found in summary.metrics}
    forecasters = [(system, name.removesuffix("_ece")) for system, name in values if name.endswith("_ece")]
    rows = [(*who, *(values.get((who[0], f"{who[1]}_{score}")) for score in _SCORES)) for who in forecasters]
    shown = {f"{name}_{score}" for _, name in forecasters for score in _SCORES}
    if rows:
        yield Table(
            key="forecasts",
            title="Forecast scores",
            columns=("system", "dimension", *_SCORES.values()),
            rows=tuple(rows),
            note="The last column is the ECE that a calibrated forecaster would show on this many items. "
            + posts_note(each for each in summary.metrics if each.metric in shown),
        )


def with_scales(table: Table, summary: Summary) -> Table:
    """Its note explains the metrics in it that are the run's own, such as a judge's scores."""
    named = {*table.columns, *(cell for row in table.rows for cell in row[:2])}
    by_meaning: dict[str, list[str]] = {}
    for name, metric in summary.declarations.items():
        if name not in by_name() and metric.meaning and named & {name, name_of(name)}:
            by_meaning.setdefault(caption_of(metric), []).append(name_of(name))
    scales = (f"{', '.join(names)}: {meaning}." for meaning, names in by_meaning.items())
    return table.model_copy(update={"note": " ".join((*scales, table.note)).strip()})


def every_metric(summary: Summary) -> Iterator[Table]:
    columns = ("value", "low", "high", "posts", "why undefined")

    def cells(found: Measurement) -> tuple[Cell, ...]:
        return found.system, found.metric, found.value, found.low, found.high, found.n, found.reason or ""

    if rows := tuple((split.by, split.group, *cells(split)[:-1]) for split in summary.splits):
        heads = ("by", "group", "system", "metric", *columns[:-1])
        yield Table(key="splits", title="Every group", columns=heads, rows=rows)
    if summary.metrics:
        heads_of_all = ("system", "metric", *columns)
        yield Table(
            key="metrics", title="Every metric", columns=heads_of_all, rows=tuple(map(cells, summary.metrics))
        )


def verdict_table(summary: Summary) -> Iterator[Table]:
    asked = (verdict for verdict in summary.verdicts if verdict.answer != "not asked")
    if rows := tuple((each.system, QUESTIONS[each.question], each.answer, each.reason) for each in asked):
        yield Table(
            key="answers", title="Verdicts", columns=("system", "question", "answer", "reason"), rows=rows
        )


def main_table(runs: Mapping[str, Run]) -> list[Table]:
    """All systems of these runs, which are keyed by the prefix of their names, side by side."""
    metrics = [
        m.model_copy(update={"system": prefix + m.system})
        for prefix, run in runs.items()
        for m in run.summary.metrics
    ]
    first = next(iter(runs.values()))
    leads = _BEHIND_THE_VERDICTS if first.summary.verdicts else ()
    wanted = (*leads, *(name for run in runs.values() for name in run.headline))
    declared = {name: each for run in runs.values() for name, each in run.summary.declarations.items()}
    joined = Summary(episodes={}, calls={}, metrics=tuple(metrics), declarations=declared)
    return list(_estimates(joined, "main_results", "Results", wanted, _NOTE))
