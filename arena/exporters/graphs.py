"""A run's conversation trees, or its pooled graph of labels, as GraphML or node-link JSON."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from arena.analysis.transitions import transition_graph
from arena.core.episode import Episode
from arena.core.errors import InputError
from arena.core.labels import Dimension
from arena.runs.atomic import replacing
from arena.runs.folder import Run

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT: dict[str, Any] = {"encoding": "utf-8", "errors": "replace", "newline": ""}
_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


class Element(NamedTuple):
    kind: Literal["graph", "node", "edge"]
    ends: dict[str, str]
    """A node's id, or an edge's source and target."""
    attributes: Mapping[str, Any]


class _Spool:
    """Lines kept on disk until it is their turn in the file."""

    def __init__(self, file: IO[str], separator: str) -> None:
        self.file, self.lines, self._separator = file, 0, separator

    def add(self, line: str) -> None:
        self.file.write(self._separator + line if self.lines else line)
        self.lines += 1


@contextmanager
def _spools(out: Path, separator: str) -> Iterator[dict[str, _Spool]]:
    if out.is_dir():
        raise InputError(f"out: {out} is a folder. Give the name of a file.")
    out.parent.mkdir(parents=True, exist_ok=True)
    # Beside the output, since the temporary folder may be in memory.
    with ExitStack() as files:
        yield {
            kind: _Spool(files.enter_context(TemporaryFile("w+", dir=out.parent, **_TEXT)), separator)
            for kind in ("graph", "node", "edge")
        }


def _join(out: Path, spools: dict[str, _Spool], around: Sequence[str]) -> str:
    """Write the three spools, with the four texts around them. Returns a line that says what was written."""
    with replacing(out) as partial, partial.open("w", **_TEXT) as file:
        for before, spool in zip(around, spools.values(), strict=False):
            file.write(before)
            spool.file.seek(0)
            shutil.copyfileobj(spool.file, file)
        file.write(around[-1])
    return f"Wrote {spools['node'].lines:,} nodes and {spools['edge'].lines:,} edges to {out}"


def write_node_link(run: Run, out: Path, transitions: Dimension | None = None) -> str:
    """For ``networkx.node_link_graph(data, edges="edges")``. Returns a line that says what was written."""
    with _spools(out, ",\n") as spools:
        for kind, ends, attributes in _elements(run, transitions):
            spools[kind].add(json.dumps({**ends, **attributes}, ensure_ascii=False))
        head = '{"directed": true, "multigraph": false, "graph": '
        return _join(out, spools, (head, ',\n"nodes": [\n', '\n],\n"edges": [\n', "\n]}\n"))


def write_graphml(run: Run, out: Path, transitions: Dimension | None = None) -> str:
    """Nested values become keys such as ``forecast.belief.hold``, and lists become JSON.

    Written an element at a time: networkx's writer would hold a large run as one graph and one XML tree.
    """
    keys: dict[tuple[str, str], tuple[int, set[str]]] = {}
    with _spools(out, "\n") as spools:
        for kind, ends, attributes in _elements(run, transitions):
            data = ""
            for name, value in _flat(attributes):
                number, types = keys.setdefault((kind, name), (len(keys), set()))
                types.add(_TYPES[type(value)])
                text = _xml(value) if isinstance(value, str) else json.dumps(value)
                data += f'<data key="d{number}">{escape(text, {chr(13): "&#13;"})}</data>'
            opening = " ".join(f"{name}={_quoted(end)}" for name, end in ends.items())
            spools[kind].add(data if kind == "graph" else f"<{kind} {opening}>{data}</{kind}>")
        head = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            *(
                f'<key id="d{number}" for="{kind}" attr.name={_quoted(name)} attr.type="{_widest(types)}"/>'
                for (kind, name), (number, types) in keys.items()
            ),
            '<graph edgedefault="directed">\n',
        ]
        return _join(out, spools, ("\n".join(head), "\n", "\n", "\n</graph></graphml>\n"))


def _elements(run: Run, transitions: Dimension | None) -> Iterator[Element]:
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
        yield from islice(episodes, None if run.task.traits.on_policy else 1)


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
