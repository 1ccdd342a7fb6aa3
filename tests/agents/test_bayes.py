import numpy as np
import pytest

from arena.agents.baselines.bayes import forecasts
from arena.core.conversation import Utterance, View
from arena.core.labels import DIMENSIONS
from tests.support.grounded_texts import ARGUMENTS, POST, converse, grounded

pytestmark = pytest.mark.embedded
MESSAGES = list(ARGUMENTS.values())


def forecast(*replies):
    """Of the next message, after these replies to the ones before it."""
    exchanges = zip(MESSAGES, replies, strict=False)
    history = tuple(
        Utterance(speaker=speaker, text=text)
        for exchange in exchanges
        for speaker, text in zip(("persuader", "persuadee"), exchange, strict=True)
    )
    return forecasts(View(post=POST, history=history, turn=len(replies) + 1), [MESSAGES[len(replies)]])[0]


def test_replies_bring_the_forecast_nearer_to_the_true_odds_on_every_dimension():
    errors = []
    for person in range(12):
        *earlier, last = converse(*MESSAGES[:4], persuadee=grounded(2), person=person, sample=person)
        told = forecast(*(state.reaction.text for state in earlier)), forecast(*["(hidden)"] * 3)
        errors += [
            [
                [np.square(np.subtract(each.on(name), last.reaction.odds.on(name))).sum() for each in told]
                for name in DIMENSIONS
            ]
        ]
    reading, masked = np.mean(errors, axis=0).T
    assert (reading < masked).all()
    assert reading.sum() < 0.8 * masked.sum()


def test_a_reply_that_cannot_be_read_is_no_evidence():
    assert forecast("(hidden)", "(hidden)") == forecast("", "Lorem ipsum.")


def test_the_persuaders_own_words_are_no_evidence_when_they_are_quoted_back():
    assert forecast("“Oh, come on. I've felt this way for years. Good point”") == forecast("(hidden)")


def test_a_freely_written_reply_counts_by_its_cue_words():
    yielding, firm = forecast("Fair enough, I hadn’t thought of that."), forecast("I'm not convinced at all.")
    assert yielding.expected_utility > forecast("(hidden)").expected_utility > firm.expected_utility


def test_a_view_of_the_last_exchange_alone_is_still_a_later_turn():
    first, later = (forecasts(View(post=POST, turn=turn), MESSAGES[:1])[0] for turn in (1, 4))
    assert later.expected_utility < first.expected_utility
