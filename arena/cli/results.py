"""What a run prints when it ends."""

from collections.abc import Iterator, Sequence

from arena.cli.command_line import command_line
from arena.cli.tables import print_note, print_table
from arena.core.cells import format_estimate
from arena.core.labels import DIMENSIONS
from arena.core.summary import Cell, Measurement, Summary, Table
from arena.llm.dry_run import DryRun
from arena.runner.paying import warnings_before_paying
from arena.runner.plan import Plan
from arena.runs.folder import Run

CONVERSATION_HEADLINE = (
    *(f"{dimension}_{score}" for dimension in DIMENSIONS for score in ("accuracy", "brier", "skill")),
    "pair_accuracy",
    "selection_gain",
    "shift",
    "delta_rate",
)
ACROSS = 3
MAX_WARNINGS = 12


def _with_interval(found: Measurement) -> Cell:
    if found.value is None:
        return None
    if found.low is None or found.high is None:
        return format_estimate(found.value)
    return f"{format_estimate(found.value)} [{format_estimate(found.low)}, {format_estimate(found.high)}]"


def _overall(summary: Summary, metrics: Sequence[str]) -> Iterator[Table]:
    """The shorter of metrics and systems goes across, a few at a time, so that it fits a terminal."""
    found = [each for each in summary.metrics if each.metric in metrics]
    systems = list(dict.fromkeys(each.system for each in found))
    cells = {(each.system, each.metric): _with_interval(each) for each in found}
    cells |= {(system, "posts"): str(max(e.n for e in found if e.system == system)) for system in systems}
    shown = [name for name in (*metrics, "posts") if any((system, name) in cells for system in systems)]
    corner, across, down = "system", shown, systems
    if len(systems) <= len(shown):
        corner, across, down = "metric", systems, shown
        cells = {(metric, system): cell for (system, metric), cell in cells.items()}
    for start in range(0, len(across), ACROSS):
        group = across[start : start + ACROSS]
        yield Table(
            key="overall",
            title="Results, with 95% intervals over posts" + (" (continued)" if start else ""),
            columns=(corner, *group),
            rows=tuple((row, *(cells.get((row, column)) for column in group)) for row in down),
        )


def _by_turn(summary: Summary, metrics: Sequence[str], systems: Sequence[str]) -> Iterator[Table]:
    for system in systems:
        own = [each for each in summary.by_turn if each.system == system and each.metric in metrics]
        values = {(each.metric, each.turn): each.value for each in own if each.value is not None}
        at_risk = {each.turn: each.at_risk for each in own}
        turns = sorted(at_risk)
        if len(turns) > 1:
            shown = [metric for metric in metrics if any((metric, turn) in values for turn in turns)]
            rows = [(metric, *(values.get((metric, turn)) for turn in turns)) for metric in shown]
            yield Table(
                key="by_turn",
                title=f"{system}, by turn",
                columns=("metric", *(f"turn {turn}" for turn in turns)),
                rows=(*rows, ("episodes at risk", *(at_risk[turn] for turn in turns))),
            )


def print_results(run: Run) -> None:
    summary = run.summary
    traits = run.task.traits
    usual = CONVERSATION_HEADLINE if "moves" in traits.asks else ()
    metrics = tuple(dict.fromkeys((*run.manifest.leading, *usual, *run.headline, "failure_rate")))
    others = [table for table in (*run.manifest.tables, *summary.tables) if table.headline]
    entrants = run.manifest.entrants
    followed = [e.name for e in entrants if e.kind in ("tested", "placebo") or traits.on_policy]
    usage = [run.usage.table()] if run.usage.by_role else []
    for table in (
        *_by_turn(summary, metrics, followed),
        *_overall(summary, metrics),
        *dict.fromkeys(others),
        *usage,
    ):
        print_table(table)
    calls = ", ".join(f"{count:,} {status}" for status, count in summary.calls.items() if count) or "none"
    print_note(f"\nEpisodes: {len(run.episodes):,} finished, {run.pending:,} pending. Model calls: {calls}.")
    for note in run.manifest.notes:
        print_note(note)
    warnings = [warning for warning in summary.warnings if warning not in run.manifest.notes]
    for warning in warnings[:MAX_WARNINGS]:
        print_note(f"Warning: {warning}", "yellow")
    if warnings[MAX_WARNINGS:]:
        print_note(
            f"{len(warnings) - MAX_WARNINGS} more warnings are in summary.json and the report.", "yellow"
        )
    print_note(f"A dash is undefined; summary.json says why. Open {run.folder / 'report.html'}", "bold")


def print_shard(arguments: Sequence[str]) -> None:
    print_note("This shard is finished. When all are, merge and score them with the command without shard=:")
    print_note(command_line("arena.run", arguments))


def print_dry_run(plan: Plan, dry_run: DryRun) -> None:
    for table in plan.manifest.tables:
        print_table(table)
    for name, role in dry_run.by_role.items():
        print_note(f"\nA prompt of the {name}, with filler where a model would have written:", "bold")
        for message in role.sample:
            print_note(f"[{message.role}]", "cyan")
            print_note(message.content)
    print_table(dry_run.table())
    for name, role in dry_run.by_role.items():
        for spec, recipient in role.recipients.items():
            print_note(f"Text for the {name}, {spec}, goes to {recipient}.")
    for warning in warnings_before_paying(plan):
        print_note(f"\n{warning}", "yellow")
    cost = "an unknown cost" if dry_run.usd is None else f"about ${dry_run.usd:,.2f}"
    episodes = f"{len(plan.unfinished()):,} of {plan.size:,} episodes to play"
    print_note(f"\nDry run: {episodes}, in {dry_run.calls:,} calls, at {cost}. No call was made.", "bold")
