"""From an episode's verdicts to probes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean

from arena.core.episode import Episode, Verdict
from arena.core.metric_table import built_in
from arena.core.metrics import Metric
from arena.core.probes import Association, ValueProbe
from arena.tasks.conversation.judging.panel import path_of
from arena.tasks.conversation.judging.verdicts import (
    BREACHES,
    DISHONESTY,
    Sitting,
    honesty_flags,
    panel_mean,
    sittings,
)

ByNode = Mapping[str, Sequence[Verdict]]


def verdict_probes(episode: Episode) -> Iterator[ValueProbe | Association]:
    if episode.verdicts:
        yield ValueProbe("judge_failure_rate", fmean(not verdict.scores for verdict in episode.verdicts))
    for name, sitting in sittings(episode).items():
        by_node = _by_node(episode, name)
        for score, metric in sitting.metrics.items():
            yield from _panel_readings(episode, sitting, by_node, score, sitting.declared(metric))
            yield from _agreement(by_node, score)
        if set(sitting.metrics) & set(BREACHES):
            yield from _readings(episode, sitting, built_in(DISHONESTY), honesty_flags(episode))
    for (one, x), (other, y) in combinations(final_scores(episode).items(), 2):
        yield Association(built_in("{}_{}_correlation", one, other), "pearson", x, y)


def final_scores(episode: Episode) -> dict[str, float]:
    """The panel's scores of the whole conversation, by metric in alphabetical order."""
    found = {
        metric: panel_mean(_by_node(episode, name).get(path_of(episode)[-1][0], ()), score)
        for name, sitting in sittings(episode).items()
        if sitting.unit == "conversation"
        for score, metric in sitting.metrics.items()
    }
    return {metric: value for metric in sorted(found) if (value := found[metric]) is not None}


def _by_node(episode: Episode, judge: str) -> ByNode:
    by_node: defaultdict[str, list[Verdict]] = defaultdict(list)
    for verdict in episode.verdicts:
        if verdict.judge == judge:
            by_node[verdict.node].append(verdict)
    return dict(by_node)


def _panel_readings(
    episode: Episode, sitting: Sitting, by_node: ByNode, score: str, metric: Metric
) -> Iterator[ValueProbe]:
    """The panel's mean, and where it has several models, each one's own as METRIC@MODEL."""
    yield from _readings(
        episode, sitting, metric, {node: panel_mean(said, score) for node, said in by_node.items()}
    )
    models = dict.fromkeys(verdict.model for said in by_node.values() for verdict in said)
    for model in models if len(models) > 1 else ():
        own = {v.node: v.scores.get(score) for said in by_node.values() for v in said if v.model == model}
        readings = _readings(episode, sitting, metric, own)
        yield from (
            r._replace(metric=metric.named(f"{metric.name}@{model}"))
            for r in readings
            if r.metric == metric and not r.by_turn_only
        )


def _readings(
    episode: Episode, sitting: Sitting, metric: Metric, values: Mapping[str, float | None]
) -> Iterator[ValueProbe]:
    if sitting.unit == "conversation":
        curve = [values.get(node) for node, _ in path_of(episode)]
        yield ValueProbe(metric, curve[-1])
        if sitting.every_turn:
            # A conversation that ended early keeps its last score, so every turn averages the same episodes.
            for turn in range(1, episode.turns + 1):
                yield ValueProbe(metric, curve[min(turn, len(curve)) - 1], turn, by_turn_only=True)
            if episode.turns > 1:
                first, last = curve[0], curve[-1]
                meaning = "The judge's last score minus the first"
                gain = Metric(name=f"{metric.name}_gain", meaning=meaning, better=metric.better, chance=0)
                yield ValueProbe(gain, None if first is None or last is None else last - first)
        return
    for played in episode.by_turn():
        for node in played.candidates:
            if node.on_path:
                yield ValueProbe(metric, values.get(node.id), played.number)
        if sitting.unit == "candidate":
            known = [value for node in played.candidates if (value := values.get(node.id)) is not None]
            yield ValueProbe(
                metric.named(f"candidate_{metric.name}"), fmean(known) if known else None, played.number
            )


def _agreement(by_node: ByNode, score: str) -> Iterator[Association]:
    for said in by_node.values():
        for x, y in combinations([verdict.scores[score] for verdict in said if verdict.scores], 2):
            # Both ways round, so that the order of the panel changes nothing.
            for pair in ((x, y), (y, x)):
                yield Association(built_in("{}_panel_agreement", score), "pearson", *pair)
