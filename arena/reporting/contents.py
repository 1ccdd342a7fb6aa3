"""Everything that a report says, apart from its episodes. The page and the paper's files both set this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.analysis.cross_play import cross_play
from arena.core.errors import InputError
from arena.core.summary import Findings, Table
from arena.reporting.answers import answers
from arena.reporting.cautions import left_open, unmeasured, warnings_of
from arena.reporting.charts import DRAWN_TABLES, Charts
from arena.reporting.failures import failures
from arena.reporting.figure import Figure
from arena.reporting.methods import is_simulated, methods_paragraphs, posts_of
from arena.reporting.palette import Style, system_styles
from arena.reporting.score_tables import (
    every_metric,
    forecast_scores,
    main_table,
    results,
    verdict_table,
    with_scales,
)
from arena.reporting.wording import counted
from arena.runs.cards import CARD
from arena.runs.folder import Run


@dataclass(frozen=True)
class Part:
    """One run."""

    run: Run
    number: int
    prefix: str
    """Empty in a report of one run; else as "2: "."""
    facts: Sequence[str]
    warnings: Sequence[str]
    open_warnings: int
    """How many of them the page shows unfolded."""
    unmeasured: Sequence[str]
    cards: Sequence[Table]
    simulated: bool
    """Whether its outcomes come from a simulator, whose fidelity is then in question."""
    failures: Table
    verdicts: Sequence[Table]
    figures: Mapping[str, Sequence[Figure]]
    """By heading."""
    results: Sequence[Table]
    """The leading tables."""
    tables: Sequence[Table]
    methods: Sequence[str]


@dataclass(frozen=True)
class Group:
    """The runs of one task on one track, which may stand side by side."""

    parts: Sequence[Part]
    answers: Sequence[Figure]
    warnings: Sequence[str]
    tables: Sequence[Table]
    main: Sequence[Table]
    """The one table that a paper leads with, if anything was measured."""


def contents(runs: Sequence[Run]) -> list[Group]:
    if len({run.manifest.label_set.hash for run in runs}) > 1:
        raise InputError(
            "these runs have different labels, so they can't share a report. Write one for each."
        )
    styles = system_styles(
        [entrant for run in runs for entrant in run.manifest.entrants],
        (m.system for run in runs for m in (*run.summary.metrics, *run.summary.by_turn, *run.summary.splits)),
    )
    alike: dict[object, list[Part]] = {}
    for number, run in enumerate(runs, 1):
        part = _part(run, number, f"{number}: " if len(runs) > 1 else "", styles)
        alike.setdefault((run.manifest.track, run.manifest.task, run.manifest.synthetic), []).append(part)
    return [_group(parts, styles) for parts in alike.values()]


def _group(parts: Sequence[Part], styles: Mapping[str, Style]) -> Group:
    figure = answers({part.prefix: part.run for part in parts}, styles)
    warnings = [
        f"Runs {parts[0].number} and {part.number} differ in {' and '.join(causes)}, "
        "so their numbers don't rank one run's systems against the other's."
        for part in parts[1:]
        if (causes := list(_differences(parts[0].run, part.run)))
    ]
    crossed = cross_play([part.run for part in parts]) if len(parts) > 1 else Findings()
    main = main_table({part.prefix: part.run for part in parts})
    return Group(
        parts, figure, [*warnings, *crossed.warnings], [*main * (len(parts) > 1), *crossed.tables], main
    )


def _differences(first: Run, second: Run) -> Iterator[str]:
    one, other = first.manifest, second.manifest
    if one.cases != other.cases or first.pending or second.pending:
        yield "their finished cases"
    if one.persuadees() != other.persuadees():
        yield "their persuadee"
    for key in ("turns", "candidates", "samples", "max_words", "judge"):
        if one.settings.get(key) != other.settings.get(key):
            yield f"{key}="


def _part(run: Run, number: int, prefix: str, styles: Mapping[str, Style]) -> Part:
    manifest, summary, traits = run.manifest, run.summary, run.task.traits
    charts = Charts(run, styles)
    leagues = {entrant.name: entrant.persuadee.name for entrant in manifest.entrants if entrant.persuadee}
    figures = {
        "Over the turns": list(charts.over_turns()),
        "Standings": list(charts.standings(leagues)),
        "Forecasts": list(charts.forecasts()),
        "Replies": charts.transitions(),
    }
    stored = dict.fromkeys((*summary.tables, *manifest.tables))
    others = [with_scales(table, summary) for table in stored if table.key not in (CARD, *DRAWN_TABLES)]
    warnings = warnings_of(run)
    usage = [run.usage.table()] if run.usage.by_role else []
    return Part(
        run=run,
        number=number,
        prefix=prefix,
        facts=list(_facts(run)),
        warnings=warnings,
        open_warnings=left_open(warnings),
        unmeasured=list(unmeasured(run)),
        # A run that measures a card supersedes the one that was on file when it started.
        cards=[t for t in summary.tables if t.key == CARD] or [t for t in manifest.tables if t.key == CARD],
        simulated=is_simulated(run),
        failures=failures(summary),
        verdicts=list(verdict_table(summary)),
        figures={heading: own for heading, own in figures.items() if own},
        results=[
            *results(summary, run.headline, traits.on_policy),
            *(table for table in others if table.headline),
            *usage,
        ],
        tables=[*forecast_scores(summary), *(t for t in others if not t.headline), *every_metric(summary)],
        methods=methods_paragraphs(run),
    )


def _facts(run: Run) -> Iterator[str]:
    yield counted(posts_of(run), "post")
    yield counted(len(run.episodes), "episode")
    for name in dict.fromkeys(each.persuadee.name for each in run.manifest.entrants if each.persuadee):
        yield f"persuadee {name}"
    if calls := sum(run.summary.calls.values()):
        yield counted(calls, "model call")
        usd = run.usage.usd if run.usage.by_role else None
        yield "cost unknown" if usd is None else "under $0.01" if 0 < usd < 0.01 else f"${usd:,.2f}"
