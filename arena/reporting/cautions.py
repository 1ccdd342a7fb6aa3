"""A run's warnings, the most harmful first, and the results that it should have and lacks."""

import re
from collections.abc import Iterator
from enum import IntEnum

from arena.analysis.measurements import NEVER_GIVEN
from arena.core.labels import DIMENSIONS
from arena.reporting.wording import counted, name_of
from arena.runs.folder import Run

OPEN = 5
FEWEST_OTHERS_OPEN = 2


class Harm(IntEnum):
    PARTIAL = 0
    """The run is unfinished."""
    LOSS = 1
    """Scores rest on less than was asked for."""
    DOUBT = 2
    """Scores may not mean what they seem to. A warning of no known kind is one of these."""
    ADVICE = 3
    """It holds for every run of this design."""


# A stored summary holds its warnings as plain text, so their wording is all there is to go by.
_PHRASES = {
    Harm.PARTIAL: "pending: |No episode is finished|not yet scored",
    Harm.LOSS: r"\b(missing|failed|cut short|no candidate|unusable)\b",
    Harm.ADVICE: "are on-policy|^Lower is better|^There is no split|^The intervals hold for|^Calls to "
    "|^The posts have no dates|^The two best on|^With only |too few posts for an interval",
}
_SHARE = re.compile(r"(?P<percent>\d+(?:\.\d+)?)% of|(?P<some>\d+) of (?P<all>[1-9]\d*)")


def harm_of(warning: str) -> Harm:
    return next((harm for harm, phrases in _PHRASES.items() if re.search(phrases, warning)), Harm.DOUBT)


def _share_lost(warning: str) -> float:
    if harm_of(warning) is not Harm.LOSS or not (found := _SHARE.search(warning)):
        return 0
    return float(found["percent"]) / 100 if found["percent"] else int(found["some"]) / int(found["all"])


def warnings_of(run: Run) -> list[str]:
    """Among equals, those about the whole run lead, so that many about single systems can't bury them."""
    pending = f"{counted(run.pending, 'episode')} pending: these results are partial. Resume the run."
    of_one = tuple(f"{entrant.name}: " for entrant in run.manifest.entrants)
    stored = [warning for warning in run.summary.warnings if warning not in run.manifest.notes]
    return sorted(
        [*[pending] * bool(run.pending), *stored],
        key=lambda text: (harm_of(text), -_share_lost(text), text.startswith(of_one)),
    )


def left_open(warnings: list[str]) -> int:
    """How many of them the page does not fold away: every loss, however many there are."""
    return max(OPEN, sum(harm_of(each) <= Harm.LOSS for each in warnings) + FEWEST_OTHERS_OPEN)


def unmeasured(run: Run) -> Iterator[str]:
    """The headline metrics that have no value for any system and that no panel explains, by reason."""
    if not run.episodes:
        return
    summary, by_reason = run.summary, dict[str, list[str]]()
    judged = [found.value for found in summary.metrics if found.metric == "judge_failure_rate"]
    for metric in own_headline(run):
        found = [each for each in summary.metrics if each.metric == metric]
        if any(each.value is not None for each in found):
            continue
        reason = next((each.reason for each in found if each.reason not in (None, NEVER_GIVEN)), None)
        if metric in run.manifest.leading:
            silent = judged and all(rate == 1 for rate in judged)
            reason = "every verdict of the judge failed" if silent else reason or NEVER_GIVEN
        # Without a reason, it is one that the task has only on other kinds of data.
        if reason:
            by_reason.setdefault(reason.removeprefix("not measured: "), []).append(name_of(metric))
    for reason, names in by_reason.items():
        yield f"{', '.join(names)}: not measured, since {reason}."


def own_headline(run: Run) -> list[str]:
    """Without the usual metrics of a conversation, which the verdicts and the charts further down show."""
    task = run.task
    drawn = task.headline if "moves" in task.traits.asks else [f"{name}_skill" for name in DIMENSIONS]
    return [name for name in run.headline if name not in drawn]
