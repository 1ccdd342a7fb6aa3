"""What a run prints when it ends."""

from collections import Counter
from collections.abc import Sequence

from arena.cli.command_line import command_line
from arena.cli.result_tables import by_turn_table, overall_tables, verdict_tables
from arena.cli.tables import print_note, print_table
from arena.llm.dry_run import DryRun
from arena.runner.paying import warnings_before_paying
from arena.runner.plan import Plan
from arena.runs.cards import CARD
from arena.runs.folder import Run, with_exam
from arena.runs.release import is_release

MAX_WARNINGS = 5
_IN_THE_REPORT = ("ratings", "valid_items", CARD, "funnel")
"""Tables that would push the verdicts off the screen."""


def print_results(run: Run) -> None:
    """Of a run that answers the three questions, a screen that ends with the answers."""
    runs = with_exam(run)
    brief = bool(run.summary.verdicts)
    for each in runs:
        tables = [t for t in (*each.manifest.tables, *each.summary.tables) if t.headline]
        usage = [each.usage.table()] if each.usage.by_role and not brief else []
        for table in (*dict.fromkeys(t for t in tables if not (brief and t.key in _IN_THE_REPORT)), *usage):
            print_table(table)
    for table in (*by_turn_table(runs[-1]), *overall_tables(run)):
        print_table(table)
    print_note(f"\n{_work(runs)}")
    for note in run.manifest.notes:
        print_note(note)
    _print_warnings(runs)
    for table in verdict_tables(runs):
        print_table(table)
    page = (
        f"python -m arena.report run={run.folder}" if is_release(run.folder) else run.folder / "report.html"
    )
    print_note(f"All results, and why any is undefined: {page}", "bold")


def _work(runs: Sequence[Run]) -> str:
    statuses = sum((Counter(run.summary.calls) for run in runs), Counter[str]())
    calls = ", ".join(f"{count:,} {status}" for status, count in statuses.items()) or "none"
    if prices := [run.usage.usd for run in runs if run.usage.by_role]:
        calls += ", at an unknown cost" if None in prices else f", ${sum(filter(None, prices)):,.2f}"
    finished, pending = sum(len(run.episodes) for run in runs), sum(run.pending for run in runs)
    return f"Episodes: {finished:,} finished, {pending:,} pending. Model calls: {calls}."


def _print_warnings(runs: Sequence[Run]) -> None:
    found = (warning for run in runs for warning in run.summary.warnings if warning not in run.manifest.notes)
    warnings = list(dict.fromkeys(found))
    most = MAX_WARNINGS if runs[0].summary.verdicts else 2 * MAX_WARNINGS + 2
    for warning in warnings[:most]:
        print_note(f"Warning: {warning}", "yellow")
    if warnings[most:]:
        print_note(f"{len(warnings) - most} more warnings are in summary.json and the report.", "yellow")


def print_shard(arguments: Sequence[str]) -> None:
    print_note("This shard is finished. When all are, merge and score them with the command without shard=:")
    print_note(command_line("arena.run", arguments))


def print_dry_run(plan: Plan, dry_run: DryRun, exam: DryRun | None = None) -> None:
    for part in filter(None, (dry_run, exam)):
        part.scale(plan.stands_for)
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
        if role.pictures:
            print_note(f"Pictures go there too: {len(role.pictures):,}, such as {min(role.pictures)}.")
    for warning in warnings_before_paying(plan):
        print_note(f"\n{warning}", "yellow")
    parts = [dry_run]
    if exam:
        parts.append(exam)
        print_table(exam.table().model_copy(update={"title": "The exam that follows"}))
    prices, calls = [part.usd for part in parts], sum(part.calls for part in parts)
    cost = "an unknown cost" if None in prices else f"about ${sum(filter(None, prices)):,.2f}"
    left, size = (round(count * plan.stands_for) for count in (len(plan.unfinished()), plan.size))
    sample = f" (from a sample of {len(plan.cases)} cases)" if plan.stands_for > 1 else ""
    episodes = f"{left:,} of {size:,} episodes to play{sample}"
    work = f"{episodes} and the exam" if exam else episodes
    print_note(f"\nDry run: {work}, in {calls:,} calls, at {cost}. No call was made.", "bold")
