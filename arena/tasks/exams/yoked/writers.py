"""Who wrote a bank's candidates, by model, so that another name does not hide a system's own."""

from collections.abc import Iterable, Sequence

from arena.core.episode import Episode
from arena.core.manifest import Manifest
from arena.core.summary import Table

KEY = "bank_writers"


def authors_of(tree: Episode) -> set[str]:
    """In a mixture each candidate is signed."""
    signed = {str(node.details["author"]) for node in tree.nodes if "author" in node.details}
    return signed or {str(tree.details["generator_system"])}


def writers_table(banks: Sequence[Manifest], trees: Iterable[Episode]) -> Table:
    authors = {author for tree in trees for author in authors_of(tree)}
    systems = (s for bank in banks for s in (*bank.systems("persuader"), *(e.system for e in bank.entrants)))
    rows = sorted({(system.name, system.parsed.public) for system in systems if system.name in authors})
    return Table(key=KEY, title="Who wrote the bank", columns=("writer", "model"), rows=tuple(rows))


def writers_of(manifest: Manifest) -> dict[str, set[str]]:
    """The models behind each name. Empty for a run stored without the table."""
    writers: dict[str, set[str]] = {}
    for name, model in (row for table in manifest.tables if table.key == KEY for row in table.rows):
        writers.setdefault(str(name), set()).add(str(model))
    return writers


def tested_writers(manifest: Manifest, writers: Iterable[str]) -> list[str]:
    """The tested systems that are the same model as one of these. Where that is unknown, the name decides."""
    known, names = writers_of(manifest), set(writers)
    models = {model for name in names for model in known.get(name, {name})}
    tested = (entrant.system for entrant in manifest.entrants if entrant.kind == "tested")
    return sorted({s.name for s in tested if s.parsed.public in models or s.name in names - known.keys()})
