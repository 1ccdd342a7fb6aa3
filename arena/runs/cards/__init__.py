"""Fidelity cards: where they are kept, which one a run shows, and how it is shown."""

from arena.runs.cards.display import CARD, card_table
from arena.runs.cards.store import keep_cards

__all__ = ["CARD", "card_table", "keep_cards"]
