"""The first screen: what each system can do, for runs of one task on one track."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.analysis.evidence import READ_FIRST
from arena.analysis.verdicts import MARGIN
from arena.core.summary import Measurement
from arena.core.traits import QUESTIONS, Question
from arena.reporting.cautions import own_headline
from arena.reporting.charts import CEILINGS, INTERVALS, ceilings_of, dots, fitted
from arena.reporting.figure import Dots, Estimate, Figure, Panel
from arena.reporting.palette import Style
from arena.runs.folder import Run

ACROSS = 3
VERDICTS = (
    f"Yes means clearly above a margin of {MARGIN} (more with few posts), and no clearly below it, after "
    "Holm's correction over a run's systems."
)
_EVIDENCE: dict[Question, tuple[str, ...]] = {
    "reads": tuple(f"{dimension}_added_skill" for dimension in READ_FIRST),
    "picks": ("added_selection_gain",),
    "moves": ("shift_over_control", "delta_rate_over_control"),
}
"""The first that was measured is what a verdict rests on."""
_WITH_FEW_POSTS: dict[Question, str] = {
    "reads": "belief_accuracy",
    "picks": "selection_gain",
    "moves": "shift",
}


def answers(runs: Mapping[str, Run], styles: Mapping[str, Style]) -> list[Figure]:
    """The questions that the task asks, or else its first three metrics; then any other headline metrics.

    ``runs`` is keyed by the prefix of its systems' names. Each value is its own run's: none is pooled.
    """
    task = next(iter(runs.values())).task
    lead = [panel for question in task.traits.asks for panel in _answers(question, runs, styles)]
    metrics = dict.fromkeys(name for run in runs.values() for name in own_headline(run))
    own = [_panel(metric, runs, styles) for metric in metrics]
    rest = [panel for panel in own if _measured(panel)]
    caption = " ".join(
        (INTERVALS, *[CEILINGS] * any(panel.ceilings for panel in lead), *[VERDICTS] * bool(lead))
    )
    if not lead:
        lead, rest = (rest or own)[:ACROSS], rest[ACROSS:]
    figures = (
        Figure("headline", "Results", fitted(caption, lead), lead),
        Figure("headline_more", "More results", fitted(INTERVALS, rest), rest),
    )
    return [figure for figure in figures if figure.panels]


def first_row(figure: Figure) -> list[Panel]:
    """The page leads with the verdicts. The panels that only add to one wait, unless there is room."""
    asked = [panel for panel in figure.panels if panel.title in QUESTIONS.values()]
    return asked if asked and len(figure.panels) > ACROSS else list(figure.panels)


def _measured(panel: Dots) -> int:
    return sum(each.found.value is not None for each in panel.estimates)


def _panel(metric: str, runs: Mapping[str, Run], styles: Mapping[str, Style]) -> Dots:
    summaries = [run.summary for run in runs.values()]
    declared = next((each for each in summaries if metric in each.declarations), summaries[0]).declared(
        metric
    )
    estimates: list[Estimate] = []
    ceilings: dict[str, float] = {}
    for prefix, run in runs.items():
        unasked = {
            entrant.name for entrant in run.manifest.entrants if entrant.kind in ("placebo", "baseline")
        }
        for each in dots(declared, run.summary.metrics, styles).estimates:
            if each.found.value is not None or each.found.system not in unasked:
                estimates.append(each._replace(found=_under(prefix, each.found)))
        ceilings |= {prefix + system: value for system, value in ceilings_of(metric, run.summary).items()}
    return replace(dots(declared, (), styles), estimates=estimates, ceilings=ceilings)


def _under(prefix: str, found: Measurement) -> Measurement:
    return found.model_copy(update={"system": prefix + found.system})


def _answers(question: Question, runs: Mapping[str, Run], styles: Mapping[str, Style]) -> Iterator[Dots]:
    """The panel with the verdicts, and for reading, one for each further dimension."""
    verdicts = {
        (prefix, each.system): each
        for prefix, run in runs.items()
        for each in run.summary.verdicts
        if each.question == question and each.answer != "not asked" and each.system in styles
    }
    panels = {
        metric: panel for metric in _EVIDENCE[question] if _measured(panel := _panel(metric, runs, styles))
    }
    first = next(iter(panels), None)
    main = panels.pop(first) if first else _panel(_WITH_FEW_POSTS[question], runs, styles)
    reasons = dict.fromkeys(verdict.reason for verdict in verdicts.values())
    if first is None and _measured(main):
        main = replace(main, about=f"{main.about}. {' '.join(reasons)}".strip())
    drawn = {each.found.system for each in main.estimates if each.found.value is not None}
    # Whoever has a verdict and no value gets its reason in the panel.
    unscored = [
        Estimate(
            Measurement(system=prefix + system, metric="", value=None, reason=_lower(v.reason)),
            styles[system],
        )
        for (prefix, system), v in verdicts.items()
        if prefix + system not in drawn
    ]
    estimates = [each for each in main.estimates if each.found.value is not None] + unscored
    given = {prefix + system: str(verdict.answer) for (prefix, system), verdict in verdicts.items()}
    yield replace(main, title=QUESTIONS[question], estimates=estimates, answers=given)
    if question == "reads":
        titles = {f"{name}_added_skill": f"Does it read their {name}?" for name in READ_FIRST}
        shown = [name for name in _EVIDENCE[question] if name in panels]
        yield from (replace(panels[name], title=titles[name]) for name in sorted(shown))


def _lower(sentence: str) -> str:
    return f"{sentence[:1].lower()}{sentence[1:].rstrip('.')}"
