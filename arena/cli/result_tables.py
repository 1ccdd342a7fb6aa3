"""A run's results as tables that fit a terminal."""

from collections.abc import Iterator, Sequence

from arena.cli.tables import console
from arena.core.cells import estimate_cells
from arena.core.labels import DIMENSIONS
from arena.core.summary import Cell, Table
from arena.core.traits import QUESTIONS
from arena.runs.folder import Run

CELL_WIDTH = 24
_BEHIND_THE_ANSWERS = (
    *(f"{dimension}_added_skill" for dimension in ("delta", *DIMENSIONS)),
    "belief_reply_gain",
    "added_selection_gain",
    "shift_over_control",
)


def _metrics(run: Run) -> list[str]:
    """Those that have a value. With too few posts for the better ones, plain accuracy is what there is."""
    measured = {each.metric for each in run.summary.metrics if each.value is not None}
    failed = (
        ["failure_rate"] if any(m.metric == "failure_rate" and m.value for m in run.summary.metrics) else []
    )
    wanted = [*run.headline, *failed]
    if run.summary.verdicts and "moves" in run.task.traits.asks:
        behind = [name for name in _BEHIND_THE_ANSWERS if name in measured]
        plain = [] if "belief_added_skill" in behind else [f"{name}_accuracy" for name in DIMENSIONS]
        own = [name for name in run.headline if name not in run.task.headline]
        wanted = [
            *own,
            *plain,
            *behind,
            *["selection_gain"] * ("added_selection_gain" not in behind),
            *["shift"] * ("shift_over_control" not in behind),
            "delta_rate",
            *failed,
        ]
    return [name for name in dict.fromkeys(wanted) if name in measured]


def overall_tables(run: Run) -> Iterator[Table]:
    """The shorter of metrics and systems goes across, a few at a time."""
    metrics = _metrics(run)
    found = [each for each in run.summary.metrics if each.metric in metrics and each.value is not None]
    if "shift_over_control" in metrics:  # which says all that the controls' own columns would
        controls = {entrant.name for entrant in run.manifest.entrants if entrant.kind == "placebo"}
        found = [each for each in found if each.system not in controls]
    systems = list(dict.fromkeys(each.system for each in found))
    cells, posts = estimate_cells(found)
    corner, across, down = "system", metrics, systems
    if len(systems) <= len(metrics):
        corner, across, down = "metric", systems, metrics
        cells = {(metric, system): cell for (system, metric), cell in cells.items()}
    room = max(2, console().width // CELL_WIDTH - 1)
    for start in range(0, len(across), room):
        group = across[start : start + room]
        rows = ((row, *(cells.get((row, column)) for column in group)) for row in down)
        yield Table(
            key="overall",
            title="Results, continued" if start else f"Results, with 95% intervals, on {posts}",
            columns=(corner, *group),
            rows=tuple(row for row in rows if any(row[1:])),
        )


def by_turn_table(run: Run) -> Iterator[Table]:
    found = [each for each in run.summary.by_turn if each.value is not None]
    tested = {entrant.name for entrant in run.manifest.entrants if entrant.kind == "tested"}
    names = (f"{dimension}_cohort_skill" for dimension in ("belief", "delta", "intent"))
    metric = next((name for name in names if any(each.metric == name for each in found)), None)
    own = {
        (each.system, each.turn): each for each in found if each.metric == metric and each.system in tested
    }
    if len(turns := sorted({turn for _, turn in own})) > 1:
        posts = {system: each.n for (system, _), each in own.items()}
        rows = [
            (system, *(own[system, turn].value if (system, turn) in own else None for turn in turns), n)
            for system, n in posts.items()
        ]
        title = f"{run.summary.declared(str(metric)).meaning}: {metric}"
        columns = ("system", *(f"turn {turn}" for turn in turns), "posts")
        yield Table(key="by_turn", title=title, columns=columns, rows=tuple(rows))


def verdict_tables(runs: Sequence[Run]) -> Iterator[Table]:
    """Where an exam followed, its answers on reading and picking stand, since all met the same items."""
    answers = {
        (v.system, v.question): v for run in runs for v in run.summary.verdicts if v.answer != "not asked"
    }
    questions = [question for question in QUESTIONS if any(asked == question for _, asked in answers)]
    rows: list[tuple[Cell, ...]] = [
        (system, *(answers[system, each].answer if (system, each) in answers else "" for each in questions))
        for system in dict.fromkeys(system for system, _ in answers)
    ]
    reasons = ({v.reason for v in answers.values() if v.question == question} for question in questions)
    shared = dict.fromkeys(min(each) for each in reasons if len(each) == 1)
    note = " ".join(shared) or "The report gives the reason for each."
    if rows:
        title = "Verdicts" if len(runs) == 1 else "Verdicts, with reading and picking from the exam"
        columns = ("system", *(QUESTIONS[each] for each in questions))
        yield Table(key="answers", title=title, columns=columns, rows=tuple(rows), note=note)
