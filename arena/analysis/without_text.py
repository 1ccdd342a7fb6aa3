"""Scoring a release that withholds its text: what labels and word counts allow, and else what it stored."""

from collections.abc import Iterable

from arena.core.episode import Episode
from arena.core.probes import MessageProbe, Probe, ValueProbe
from arena.core.summary import Summary
from arena.tasks.protocol import AnyTask

NOTE = (
    "This release withholds its text. What needs the text, such as the blind reference, the verdicts and the "
    "judges' scores, is shown as its authors scored it, and could not be worked out again."
)


def probes_without_text(task: AnyTask, episode: Episode) -> Iterable[Probe]:
    """Only a conversation keeps all that it is measured on in its nodes."""
    if not task.traits.conversation or task.traits.real_outcomes:
        return ()
    nodes = tuple(n.model_copy(update={"text": "· " * int(str(n.details["words"]))}) for n in episode.nodes)
    details = {key: value for key, value in episode.details.items() if isinstance(value, bool)}
    probes = task.measure(episode.model_copy(update={"nodes": nodes, "details": details, "verdicts": ()}))
    return (probe for probe in probes if not _needs_text(probe))


def _needs_text(probe: Probe) -> bool:
    return isinstance(probe, MessageProbe) or (isinstance(probe, ValueProbe) and probe.metric == "repetition")


def completed(fresh: Summary, stored: Summary) -> Summary:
    """The stored summary, with every value that could be worked out again in place of its own."""
    metrics = {
        (m.system, m.metric): m for m in (*stored.metrics, *(m for m in fresh.metrics if m.value is not None))
    }
    by_turn = {(m.system, m.metric, m.turn): m for m in (*stored.by_turn, *fresh.by_turn)}
    splits = {
        (m.system, m.metric, m.by, m.group): m for m in (*stored.splits, *fresh.splits) if m.value is not None
    }
    return stored.model_copy(
        update={
            "metrics": tuple(metrics.values()),
            "by_turn": tuple(by_turn.values()),
            "splits": tuple(splits.values()),
            "headline": fresh.headline,
            "declarations": stored.declarations | fresh.declarations,
            "warnings": (NOTE, *stored.warnings),
        }
    )
