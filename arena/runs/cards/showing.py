"""Which card a live run shows. Its manifest records the card, and a resumed run keeps it."""

from collections.abc import Iterator
from pathlib import Path

from arena.core.card import Card, merged
from arena.core.errors import InputError
from arena.core.manifest import Manifest, persuadee_key
from arena.runs.cards.display import CARD, blank_table, card_table
from arena.runs.cards.store import own_card, read_card, shipped_cards

LARGEST, SHIPPED, NONE = "largest", "shipped", "none"
_OWN = (
    "The card of {} holds rows that were measured before this run and kept in ARENA_HOME, as cards/{}.json. "
    "card=shipped leaves them out."
)


def with_cards(planned: Manifest, stored: Manifest | None) -> Manifest:
    """A persuadee that was never measured with these prompts and constants gets a table that says so."""
    choice = _choice(planned)
    names = dict.fromkeys(each.persuadee.name for each in planned.entrants if each.persuadee)
    identities = {n: planned.hashes[persuadee_key(n)] for n in names if persuadee_key(n) in planned.hashes}
    cards, tables = [], []
    if stored and _choice(stored) == choice:
        shown = {each.persuadee.name for each in stored.entrants if each.persuadee} & identities.keys()
        cards = [card for card in stored.cards if card.persuadee in shown]
        # As they were shown, since a run of format 1 has nothing else.
        tables = [t for t in stored.tables if t.key == CARD and any(set(row) & shown for row in t.rows)]
        identities = {name: identity for name, identity in identities.items() if name not in shown}
    for name, identity in identities.items():
        if found := list(_sources(choice, identity)):
            cards.append(merged(found).model_copy(update={"persuadee": name}))
        tables.append(card_table(cards[-1:], with_origin=True) if found else blank_table(name))
    if identities and not cards and choice not in (LARGEST, SHIPPED, NONE):
        raise InputError(f"{choice}: it is the card of another persuadee, or of other prompts or constants.")
    own = [card for card in cards if any(row.size and not row.shipped for row in card.rows)]
    notes = [_OWN.format(card.persuadee, card.identity) for card in own if choice == LARGEST]
    changed = {"cards": tuple(cards), "tables": (*planned.tables, *tables), "notes": (*planned.notes, *notes)}
    return planned.model_copy(update=changed)


def _choice(manifest: Manifest) -> str:
    return str(manifest.settings.get("card", LARGEST))


def _sources(choice: str, identity: str) -> Iterator[Card]:
    if choice in (LARGEST, SHIPPED):
        own = own_card(identity) if choice == LARGEST else None
        found = [*shipped_cards(), *filter(None, [own])]
    elif choice == NONE:
        found = []
    elif Path(choice).expanduser().exists():
        found = [read_card(Path(choice).expanduser())]
    else:
        raise InputError(f'card: there is no file "{choice}". Give largest, shipped, none or a card\'s path.')
    return (card for card in found if card.identity == identity)
