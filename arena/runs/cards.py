"""Fidelity cards, kept per user so that every later run with a persuadee can show its card."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.core.manifest import Entrant, Manifest, persuadee_key
from arena.core.summary import Summary, Table
from arena.runs.atomic import write_atomically

CARD = "fidelity"
NOT_MEASURED = "not measured"


def _card_file(identity: str) -> Path:
    data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return Path(os.environ.get("ARENA_HOME") or data_home / "arena") / "cards" / f"{identity}.json"


def _read(identity: str) -> Table | None:
    try:
        return Table.model_validate_json(_card_file(identity).read_bytes())
    except (OSError, ValueError):
        return None


def _identities(entrants: Sequence[Entrant], hashes: Mapping[str, str]) -> dict[str, str]:
    names = (entrant.persuadee.name for entrant in entrants if entrant.persuadee)
    return {name: hashes[persuadee_key(name)] for name in names if persuadee_key(name) in hashes}


def stored_cards(entrants: Sequence[Entrant], hashes: Mapping[str, str]) -> list[Table]:
    """A card for each persuadee. One never measured with these prompts gets a card that says so."""
    return [_read(identity) or _blank_card(name) for name, identity in _identities(entrants, hashes).items()]


def _blank_card(name: str) -> Table:
    return Table(
        key=CARD,
        title=f"Fidelity of {name}",
        columns=("persuadee", "test", "result"),
        rows=((name, "all", NOT_MEASURED),),
        note=f"Measure it with: python -m arena.run scenario=fidelity persuadee={name} data=PATH",
        headline=True,
    )


def keep_cards(manifest: Manifest, summary: Summary) -> None:
    """Keep the cards that a run measured. A test that it could not run keeps its earlier result."""
    for card in (table for table in summary.tables if table.key == CARD and table not in manifest.tables):
        for name, identity in _identities(manifest.entrants, manifest.hashes).items():
            earlier = _read(identity)
            known = (
                {row[1]: row for row in earlier.rows} if earlier and earlier.columns == card.columns else {}
            )
            rows = [
                known.get(row[1], row) if NOT_MEASURED in row else row for row in card.rows if row[0] == name
            ]
            if rows:
                own = card.model_copy(update={"rows": tuple(rows)})
                write_atomically(_card_file(identity), own.model_dump_json(indent=2))
