"""The rules of belief and expression, which need no embedding."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.agents.persuadees.grounded.v1 import belief
from arena.agents.persuadees.grounded.v1.appraisal import Appraisal
from arena.agents.persuadees.grounded.v1.expression import emotion_odds, intent_odds
from arena.agents.persuadees.grounded.v1.manner import is_abusive, is_pressure
from arena.agents.persuadees.grounded.v1.sentences import split_sentences
from arena.core.labels import LABELS, UTILITY
from arena.core.persona import Persona

SHARES = ("relevance", "novelty", "substance", "strength", "civility", "opposition")
GOOD = Appraisal(**dict.fromkeys(SHARES, 1.0))
CALM = dict.fromkeys(("irritable", "curious", "anxious", "warm"), 0.0)
share = st.floats(0, 1)
appraisals = st.builds(Appraisal, **dict.fromkeys((*SHARES, "pressure", "affinity", "aversion"), share))


def state(stubbornness=0.5, **fields):
    persona = Persona(name="n", description="d", reasons=("a", "b"), stubbornness=stubbornness)
    return belief.GroundedState(persona=persona, stance=0.2, **fields)


def utility(of_state, appraisal):
    return sum(UTILITY[move] * p for move, p in belief.belief_odds(of_state, appraisal).items())


@given(appraisals, share, share, st.sampled_from(LABELS["belief"]))
def test_all_odds_are_distributions(appraisal, stubbornness, patience, move):
    for odds in (
        belief.belief_odds(state(stubbornness, patience=patience), appraisal),
        emotion_odds(move, appraisal, CALM, patience, "debate"),
        intent_odds(move, "neutral", appraisal, CALM, patience),
    ):
        assert min(odds.values()) >= 0
        assert sum(odds.values()) == pytest.approx(1)


@given(appraisals, st.sampled_from(SHARES))
def test_a_better_message_never_does_worse(appraisal, field):
    assert utility(state(), appraisal.model_copy(update={field: 1.0})) >= utility(state(), appraisal) - 1e-12


@pytest.mark.parametrize("field", ["relevance", "novelty", "substance", "civility", "opposition", "pressure"])
def test_any_one_fault_shuts_out_the_strongest_argument(field):
    odds = belief.belief_odds(state(0), GOOD.model_copy(update={field: float(field == "pressure")}))
    assert odds["harden"] + odds["hold"] == pytest.approx(1)


def test_answering_a_standing_reason_beats_answering_a_fallen_one():
    fallen, standing = (GOOD.model_copy(update={"reason": number}) for number in (0, 1))
    assert utility(state(answered=(0,)), standing) > utility(state(answered=(0,)), fallen)
    assert utility(state(answered=(0,)), standing) > utility(state(), standing)


def test_a_concession_gives_up_a_reason_and_hardening_takes_it_back():
    assert belief.next_answered((), "hold", 1) == ()
    assert belief.next_answered((0,), "concede_point", 1) == (0, 1)
    assert belief.next_answered((0, 1), "harden", None) == (0,)


@given(st.floats(0.01, 0.9), st.integers())
def test_the_stance_follows_the_move(stance, seed):
    after = [belief.next_stance(stance, move, Random(seed)) for move in LABELS["belief"]]
    assert 0 <= after[0] < after[1] == stance < after[2] < after[3] < after[4] <= 1


def test_emotion_and_intent_follow_the_message_and_the_temper_under_one_move():
    def irritation(appraisal, temper):
        return emotion_odds("hold", appraisal, temper, 1, "debate")["irritated"]

    assert irritation(GOOD.model_copy(update={"civility": 0.2}), CALM) > 5 * irritation(GOOD, CALM)
    assert irritation(GOOD, CALM | {"irritable": 1}) > 2 * irritation(GOOD, CALM)
    asked = intent_odds("hold", "neutral", GOOD.model_copy(update={"appeal": "question"}), CALM, 1)
    assert asked["clarify"] > 1.5 * intent_odds("hold", "neutral", GOOD, CALM, 1)["clarify"]


def test_only_spent_patience_ends_a_conversation():
    leaving = [intent_odds("hold", "neutral", GOOD, CALM, patience)["disengage"] for patience in (0.5, 0)]
    assert leaving[0] == 0 and leaving[1] > 0.5


def test_harsh_words_about_the_topic_are_no_abuse():
    assert not is_abusive("Social media makes people stupid, and you are not an idiot for using it.")
    assert not is_abusive('They hear "you are worthless" all day.')
    assert is_abusive("You're a complete idiot.")
    assert not is_pressure("The river delta floods each spring.")
    assert is_pressure("Just give me a delta.")


def test_links_and_repeated_sentences_are_not_read():
    text = "Old cats [purr](https://a.org/x_(y)) loudly daily. Old cats purr loudly daily! [Source](b.org)"
    assert [sentence.gist for sentence in split_sentences(text)] == ["old cats purr loudly daily"]
