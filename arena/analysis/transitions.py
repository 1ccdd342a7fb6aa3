"""How one reply's labels lead to the next, pooled over the forks of many episodes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from arena.core.episode import Episode
from arena.core.labels import BUILT_IN, DIMENSIONS, Dimension, LabelSet
from arena.core.summary import Table

if TYPE_CHECKING:
    import networkx as nx

START = "start"
"""Stands for a state that has no labels, such as the post."""
Transition = tuple[Dimension, str, str]


def transitions(episode: Episode) -> Iterator[Transition]:
    """From the label of each state to that of each scoring sample forked from it."""
    states = {node.id: node for node in episode.nodes if node.kind == "state"}
    for node in episode.nodes:
        if node.kind == "outcome":
            before = states.get(node.id.rsplit("/", 2)[0])
            for dimension in DIMENSIONS:
                if label := node.label_on(dimension):
                    yield dimension, (before and before.label_on(dimension)) or START, label


def transition_graph(episodes: Iterable[Episode], dimension: Dimension = "belief") -> "nx.DiGraph[str]":
    """Labels as nodes. An edge has its ``count``, and its ``probability`` among those from the same label."""
    import networkx as nx

    counts: Counter[Transition] = Counter()
    label_set = BUILT_IN
    for episode in episodes:
        label_set = episode.label_set
        counts.update(found for found in transitions(episode) if found[0] == dimension)
    graph: nx.DiGraph[str] = nx.DiGraph(dimension=dimension)
    graph.add_nodes_from((START, *label_set.names[dimension]))
    for _, before, after, count, probability in _rows(counts, label_set):
        graph.add_edge(before, after, count=count, probability=probability)
    return graph


def transition_tables(counts: Counter[Transition], label_set: LabelSet) -> Iterator[Table]:
    if counts:
        yield Table(
            key="transitions",
            title="Transitions between labels",
            columns=("dimension", "from", "to", "count", "probability"),
            rows=tuple(_rows(counts, label_set)),
            note="From the label of a state to that of each scoring sample, pooled over systems.",
        )


def _rows(counts: Counter[Transition], label_set: LabelSet) -> Iterator[tuple[str, str, str, int, float]]:
    for dimension, labels in label_set.names.items():
        for before in (START, *labels):
            total = sum(counts[dimension, before, after] for after in labels)
            for after in labels:
                if count := counts[dimension, before, after]:
                    yield dimension, before, after, count, count / total
