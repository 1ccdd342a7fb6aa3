"""The cards that come with the package, and those that a user has measured."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from arena.core.card import Card, merged
from arena.core.errors import InputError
from arena.core.summary import Table
from arena.files.located import warn
from arena.runs.atomic import write_atomically
from arena.runs.cards.first_format import from_first_format

SHIPPED = Path(__file__).with_name("shipped")
"""scripts/make_cards.py writes them."""


def own_file(identity: str) -> Path:
    data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return Path(os.environ.get("ARENA_HOME") or data_home / "arena") / "cards" / f"{identity}.json"


def read_card(path: Path) -> Card:
    try:
        fields = json.loads(path.read_bytes())
        if "columns" in fields:
            return from_first_format(Table.model_validate(fields), identity=path.stem)
        return Card.model_validate(fields)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path}: it is damaged, or no fidelity card of this release.") from None


def shipped_cards() -> list[Card]:
    return [read_card(path) for path in sorted(SHIPPED.glob("*.json"))]


def own_card(identity: str) -> Card | None:
    if not os.path.exists(path := own_file(identity)):  # noqa: PTH110
        return None
    try:
        return read_card(path)
    except InputError as error:
        warn(f"{error} It is passed over.")
        return None


def keep_cards(cards: Iterable[Card]) -> None:
    """Add what a run measured to the user's cards."""
    from filelock import FileLock

    for card in cards:
        (path := own_file(card.identity)).parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / ".lock"):
            if (earlier := own_card(card.identity)) is None and path.exists():
                path.replace(path.with_suffix(".unread"))
            write_atomically(path, merged([*filter(None, [earlier]), card]).model_dump_json(indent=2))
