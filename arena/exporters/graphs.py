"""A run's conversation trees, or its pooled graph of labels, as GraphML or node-link JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import groupby, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from arena.analysis.transitions import transition_graph
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.labels import Dimension
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


class Element(NamedTuple):
    kind: Literal["graph", "node", "edge"]
    ends: dict[str, str]
    """A node's id, or an edge's source and target."""
    attributes: Mapping[str, Any]


def write_node_link(run: Run, out: Path, transitions: Dimension | None = None) -> str:
    """For ``networkx.node_link_graph(data, edges="edges")``. Returns a line that says what was written."""
    written: dict[str, list[str]] = {"graph": [], "node": [], "edge": []}
    for kind, ends, attributes in _elements(run, out, transitions):
        written[kind].append(json.dumps({**ends, **attributes}, ensure_ascii=False))
    graph, nodes, edges = (",\n".join(lines) for lines in written.values())
    head = f'"directed": true, "multigraph": false, "graph": {graph}'
    write_atomically(out, f'{{{head},\n"nodes": [\n{nodes}\n],\n"edges": [\n{edges}\n]}}\n')
    return _told(len(written["node"]), len(written["edge"]), out)


def write_graphml(run: Run, out: Path, transitions: Dimension | None = None) -> str:
    """Nested values become keys such as ``forecast.belief.hold``, and lists become JSON.

    Written an element at a time: networkx's writer would hold a large run as one graph and one XML tree.
    """
    keys: dict[tuple[str, str], tuple[int, set[str]]] = {}
    written: dict[str, list[str]] = {"graph": [], "node": [], "edge": []}
    for kind, ends, attributes in _elements(run, out, transitions):
        data = ""
        for name, value in _flat(attributes):
            number, types = keys.setdefault((kind, name), (len(keys), set()))
            types.add(_TYPES[type(value)])
            text = _xml(value) if isinstance(value, str) else json.dumps(value)
            data += f'<data key="d{number}">{escape(text, {chr(13): "&#13;"})}</data>'
        opening = " ".join(f"{name}={_quoted(end)}" for name, end in ends.items())
        written[kind].append(data if kind == "graph" else f"<{kind} {opening}>{data}</{kind}>")
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="d{number}" for="{kind}" attr.name={_quoted(name)} attr.type="{_widest(types)}"/>'
            for (kind, name), (number, types) in keys.items()
        ),
        '<graph edgedefault="directed">',
        *(line for own in written.values() for line in own),
        "</graph></graphml>\n",
    ]
    write_atomically(out, "\n".join(lines))
    return _told(len(written["node"]), len(written["edge"]), out)


def _elements(run: Run, out: Path, transitions: Dimension | None) -> Iterator[Element]:
    if out.is_dir():
        raise InputError(f"out: {out} is a folder. Give the name of a file.")
    about = run.manifest.model_dump(include={"scenario", "track", "synthetic"})
    if transitions:
        pooled = transition_graph(_distinct_trees(run), transitions)
        yield Element("graph", {}, about | pooled.graph)
        yield from (Element("node", {"id": label}, {}) for label in pooled)
        yield from (Element("edge", {"source": a, "target": b}, own) for a, b, own in pooled.edges(data=True))
        return
    yield Element("graph", {}, about)
    for number, episode in enumerate(run.episodes):
        tree = episode.graph()
        shared = {"episode": number} | {key: value for key, value in tree.graph.items() if value is not None}
        for node, own in tree.nodes(data=True):
            yield Element("node", {"id": f"e{number}/{node}"}, {**shared, "path": node, **own})
        for parent, child, own in tree.edges(data=True):
            yield Element("edge", {"source": f"e{number}/{parent}", "target": f"e{number}/{child}"}, own)


def _distinct_trees(run: Run) -> Iterator[Episode]:
    """Off the live track every system meets the same forks, which count once."""
    for _, episodes in groupby(run.episodes, lambda episode: episode.case):
        yield from islice(episodes, None if run.manifest.track == "live" else 1)


def _flat(attributes: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, bool | int | float | str]]:
    for name, value in attributes.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            yield from [(prefix + name, json.dumps(value, ensure_ascii=False))] if value else ()
        elif value not in (None, ""):
            yield prefix + name, value


def _widest(types: set[str]) -> str:
    if len(types) == 1:
        return min(types)
    return "double" if types == {"long", "double"} else "string"


def _xml(text: str) -> str:
    """With the characters that XML 1.0 can't hold spelt out."""
    return _NOT_XML.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _quoted(text: str) -> str:
    return quoteattr(_xml(text))


def _told(nodes: int, edges: int, out: Path) -> str:
    return f"Wrote {nodes:,} nodes and {edges:,} edges to {out}"
