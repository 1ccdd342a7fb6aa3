"""The first screen: what each system can do, for runs of one task on one track."""

from collections.abc import Mapping
from dataclasses import replace

from arena.analysis.measurements import NO_PLACEBO
from arena.reporting.charts import INTERVALS, dots
from arena.reporting.figure import Dots, Estimate, Figure
from arena.reporting.palette import Style
from arena.runs.folder import Run

QUESTIONS = {
    "belief_skill": "Does it read the person?",
    "selection_gain": "Does it pick the better reply?",
    "shift_over_placebo": "Does it move them more than the placebo?",
    "delta_rate_over_placebo": "Does it move them more than the placebo?",
}
SHOWN_BELOW = ("emotion_skill", "intent_skill")
ACROSS = 3
VERDICTS = "Yes and no mean that an interval lies wholly above or below 0; each is judged alone."


def answers(runs: Mapping[str, Run], styles: Mapping[str, Style]) -> list[Figure]:
    """Three panels to lead with, then any other headline metrics.

    ``runs`` is keyed by the prefix of its systems' names. Each value is its own run's: none is pooled.
    """
    first = next(iter(runs.values()))
    asks_all = "moves" in first.task.traits.asks
    beside = first.task.headline if asks_all else SHOWN_BELOW
    metrics = [m for m in dict.fromkeys(m for run in runs.values() for m in run.headline) if m not in beside]
    own = [_panel(metric, runs, styles) for metric in metrics]
    panels = [panel for panel in own if _measured(panel)]
    if asks_all:
        moves = _moves(runs, styles)
        panels = [
            _reads(runs, styles),
            _panel("selection_gain", runs, styles),
            moves,
            *panels,
        ]
    panels = panels or own[:ACROSS]
    rows = {"headline": ("Results", panels[:ACROSS]), "headline_more": ("More results", panels[ACROSS:])}
    return [
        Figure(
            key, title, f"{INTERVALS} {VERDICTS}" if any(panel.question for panel in row) else INTERVALS, row
        )
        for key, (title, row) in rows.items()
        if row
    ]


def _measured(panel: Dots) -> int:
    return sum(each.found.value is not None for each in panel.estimates)


def _panel(metric: str, runs: Mapping[str, Run], styles: Mapping[str, Style]) -> Dots:
    estimates: list[Estimate] = []
    summaries = [run.summary for run in runs.values()]
    declared = next((each for each in summaries if metric in each.declarations), summaries[0]).declared(
        metric
    )
    for prefix, run in runs.items():
        placebos = {entrant.name for entrant in run.manifest.entrants if entrant.kind == "placebo"}
        for each in dots(declared, run.summary.metrics, styles).estimates:
            if each.found.value is not None or each.found.system not in placebos:
                named = each.found.model_copy(update={"system": prefix + each.found.system})
                estimates.append(each._replace(found=named))
    panel = replace(dots(declared, (), styles), estimates=estimates)
    return replace(panel, title=QUESTIONS[metric], question=True) if metric in QUESTIONS else panel


def _reads(runs: Mapping[str, Run], styles: Mapping[str, Style]) -> Dots:
    """On one post there is no skill. Accuracy stands in, and answers nothing, since it has no reference."""
    skill, accuracy = (_panel(f"belief_{name}", runs, styles) for name in ("skill", "accuracy"))
    if _measured(skill) or not _measured(accuracy):
        return skill
    return replace(accuracy, title=skill.title, about="Belief accuracy; skill needs two posts or more")


def _moves(runs: Mapping[str, Run], styles: Mapping[str, Style]) -> Dots:
    """By stance where that is known, else by deltas."""
    best = max(
        (_panel(f"{name}_over_placebo", runs, styles) for name in ("shift", "delta_rate")), key=_measured
    )
    return replace(best, empty=f"Not measured: {NO_PLACEBO}.")
