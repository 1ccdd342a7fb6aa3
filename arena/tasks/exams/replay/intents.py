"""From the acts that PersuasionForGood's annotators found in a reply to one label of intent."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

ACTS_FILE = Path(__file__).with_name("acts.yaml")
TABLE_VERSION = 1
"""Raise it with any change below. A run's hashes hold it."""

# Model-written. The acts that it lacks say nothing of intent, and nobody could leave, so none is disengage.
_ACTS_OF_INTENT = {
    "counter": ("negative_reaction_to_donation", "disagree_donation"),
    "dismiss": ("disagree_donation_more", "off_task"),
    "inquire": (
        *("ask_org_info", "ask_donation_procedure", "ask_persuader_donation_intention"),
        *("task_related_inquiry", "personal_related_inquiry"),
    ),
    "clarify": (
        *("positive_to_inquiry", "negative_to_inquiry", "neutral_to_inquiry"),
        "neutral_reaction_to_donation",
    ),
    "acknowledge": (
        *("positive_reaction_to_donation", "agree_donation", "provide_donation_amount", "confirm_donation"),
        *("acknowledgement", "thank"),
    ),
}
INTENT_OF_ACT = {act: intent for intent, acts in _ACTS_OF_INTENT.items() for act in acts}
WITHOUT_INTENT = ("greeting", "closing", "you_are_welcome", "other")
_COURTESIES = ("acknowledgement", "thank")


def main_act(acts: Sequence[str]) -> str | None:
    """The act of most sentences, or the earliest of those. Courtesies count only where nothing else is."""
    telling = [act for act in acts if act not in WITHOUT_INTENT]
    counted = [act for act in telling if act not in _COURTESIES] or telling or acts
    return Counter(counted).most_common(1)[0][0] if counted else None
