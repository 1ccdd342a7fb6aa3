"""The table of what failed in a run, the worst first."""

from collections import Counter
from collections.abc import Iterator

from arena.core.summary import Summary, Table

FAILURES = {
    "failure_rate": "answers",
    "repeat_failure_rate": "repeated answers",
    "missing_sample_rate": "samples",
    "no_candidate_rate": "no candidate",
    "cut_short_rate": "cut short",
    "judge_failure_rate": "verdicts",
    "observer_failure_rate": "observer's labels",
    "analyser_failure_rate": "inferred profiles",
    "writer_failure_rate": "written texts",
}
ALL = "all"


def _rates(summary: Summary) -> Iterator[tuple[str, str, float]]:
    """What can fail, for whom, and the share that did."""
    found = [each for each in summary.metrics if each.metric in FAILURES]
    for metric, what in FAILURES.items():
        yield from ((what, m.system, m.value) for m in found if m.metric == metric and m.value is not None)
    if not any(each.metric == "judge_failure_rate" for each in found):  # then only their own table tells
        tallies = [row for table in summary.tables if table.key == "verdicts" for row in table.rows]
        if asked := sum(int(row[2] or 0) for row in tallies):
            yield FAILURES["judge_failure_rate"], ALL, sum(int(row[3] or 0) for row in tallies) / asked


def _percent(share: float) -> str:
    return "<0.1%" if share < 0.0005 else f"{share:.1%}"


def failures(summary: Summary) -> Table:
    """Three columns however many systems and kinds of failure there are, so that it fits any screen."""
    rates = list(_rates(summary))
    measured = Counter(what for what, _, _ in rates)
    alike: dict[tuple[str, str], list[str]] = {}
    for what, system, share in sorted(rates, key=lambda rate: -rate[2]):
        if share:
            alike.setdefault((what, _percent(share)), []).append(system)
    rows = [
        (what, ALL if len(systems) == measured[what] > 1 else ", ".join(systems), share)
        for (what, share), systems in alike.items()
    ]
    if sound := [what for what in measured if not any(what == row[0] for row in rows)]:
        rows.append((", ".join(sound), ALL, "0%"))
    calls = ", ".join(
        f"{count:,} {status}" for status, count in Counter(summary.calls).most_common() if count
    )
    return Table(
        key="failure_rates",
        title="Failures",
        columns=("what", "system", "failed"),
        rows=tuple(rows),
        note=f"Model calls: {calls or 'none'}.",
    )
