"""The files for a paper: each figure with its data, each table, and the methods paragraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path, PurePosixPath

from arena.core.cells import csv_text
from arena.core.summary import Table
from arena.reporting.contents import Group, Part, contents
from arena.reporting.figure import Figure
from arena.reporting.printing import printed
from arena.reporting.typeset import latex_table, latex_text, markdown_table, markdown_text
from arena.reporting.wording import SYNTHETIC
from arena.runs.atomic import write_atomically
from arena.runs.folder import Run

File = tuple[str, str | bytes]


def write_paper(runs: Sequence[Run], folder: Path) -> int:
    """Returns the number of files. With several runs, each one's own go into run-1/, run-2/ and so on."""
    written = 0
    groups = contents(runs)
    for name, content in chain(_main(groups[0]), *(_files(group, len(runs) > 1) for group in groups)):
        write_atomically(folder / name, content)
        written += 1
    return written


def _main(group: Group) -> Iterator[File]:
    """At the top of the folder, as figure.* and table.*."""
    synthetic = group.parts[0].run.manifest.synthetic
    made = (*_figures(group.answers[:1], synthetic, ()), *_tables(group.main, synthetic, ""))
    for name, content in made:
        if (path := PurePosixPath(name)).parent.name:
            yield f"{path.parent.name.removesuffix('s')}{path.suffix}", content


def _files(group: Group, joined: bool) -> Iterator[File]:
    synthetic = group.parts[0].run.manifest.synthetic
    if joined:
        shared = f"{group.parts[0].run.manifest.track}-" + "-".join(str(part.number) for part in group.parts)
        files = (
            *_figures(group.answers, synthetic, group.warnings),
            *_tables(group.tables, synthetic, shared),
        )
        yield from ((f"{shared}/{name}", content) for name, content in files)
    for part in group.parts:
        own = f"run-{part.number}" if joined else ""
        for name, content in _of_run(part, [] if joined else group.answers, own):
            yield f"{own}/{name}".lstrip("/"), content


def _of_run(part: Part, leading: Sequence[Figure], label: str) -> Iterator[File]:
    synthetic = part.run.manifest.synthetic
    figures = [*leading, *(figure for own in part.figures.values() for figure in own)]
    yield from _figures(figures, synthetic, (*part.unmeasured, *part.warnings))
    yield from _tables(
        (*part.results, *part.cards, part.failures, *part.verdicts, *part.tables), synthetic, label
    )
    yield "methods.md", "\n\n".join(map(markdown_text, part.methods)) + "\n"
    yield "methods.tex", "\n\n".join(map(latex_text, part.methods)) + "\n"


def _stems(keys: Iterable[str]) -> Iterator[str]:
    """A distinct, harmless file name for each key."""
    taken: set[str] = set()
    for key in keys:
        stem = plain = re.sub(r"[^a-z0-9]+", "_", key.lower()).strip("_")[:60] or "unnamed"
        numbers = count(2)
        while stem in taken:
            stem = f"{plain}_{next(numbers)}"
        taken.add(stem)
        yield stem


def _figures(figures: Sequence[Figure], synthetic: bool, warnings: Sequence[str]) -> Iterator[File]:
    captions = []
    for stem, figure in zip(_stems(figure.key for figure in figures), figures, strict=True):
        yield from ((f"figures/{stem}.{kind}", made) for kind, made in printed(figure, synthetic).items())
        columns, rows = figure.data()
        yield f"figures/{stem}.csv", csv_text([columns, *rows])
        caption = f"{figure.caption} {SYNTHETIC if synthetic else ''}"
        captions.append(f"`{stem}`: **{markdown_text(figure.title)}.** {markdown_text(caption)}")
    captions += [f"Warning: {markdown_text(warning)}" for warning in warnings]
    yield "captions.md", "\n\n".join(captions) + "\n"


def _tables(tables: Sequence[Table], synthetic: bool, label: str) -> Iterator[File]:
    filled = [table for table in tables if table.rows]
    for stem, table in zip(_stems(table.key for table in filled), filled, strict=True):
        stamped = table.model_copy(update={"note": f"{table.note} {SYNTHETIC}"}) if synthetic else table
        yield f"tables/{stem}.tex", latex_table(stamped, f"{label}-{stem}".lstrip("-"))
        yield f"tables/{stem}.md", markdown_table(stamped)
