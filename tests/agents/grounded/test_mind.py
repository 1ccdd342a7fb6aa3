"""Version 2: hidden traits, exact odds, and a voice that betrays them."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.agents.persuadees.grounded.v2 import rules
from arena.agents.persuadees.grounded.v2.appraisal import Appraisal
from arena.agents.persuadees.grounded.v2.constants import Constant, shipped_constants
from arena.agents.persuadees.grounded.v2.cues import cues_of
from arena.agents.persuadees.grounded.v2.minds import HOLD, MOVES, Minds
from arena.agents.persuadees.grounded.v2.phrasebook import find, phrasebook, spelt_out
from arena.agents.persuadees.grounded.v2.quoting import question, statement, subject
from arena.agents.persuadees.grounded.v2.reader import MessageReading
from arena.core.labels import APPEALS, UTILITY
from tests.support.grounded_texts import ARGUMENTS, OFF_TOPIC, POST, converse, grounded

EVIDENCE, STORY = ARGUMENTS["evidence"], ARGUMENTS["story"]
CONSTANTS = shipped_constants()
PEOPLE = Minds.drawn(200, 3, CONSTANTS)
SOUND = dict.fromkeys(("sense", "opposition", "relevance", "substance", "novelty", "civility"), 1.0)
SHARES = st.floats(0, 1)
READINGS = st.fixed_dictionaries(
    dict.fromkeys((*SOUND, "strength", "pressure"), SHARES)
    | {"appeals": st.dictionaries(st.sampled_from(APPEALS), SHARES), "reason": st.sampled_from((None, 0, 2))}
)


def cues(people=PEOPLE, reason=None, **fields):
    reading = MessageReading(**SOUND | {"strength": 0.5, "pressure": 0, "appeals": {}, "points": ()} | fields)
    return cues_of(people, POST, Appraisal(reading=reading, reason=reason), CONSTANTS)


def utility(**fields):
    return rules.belief_odds(cues(**fields), CONSTANTS) @ [UTILITY[move] for move in MOVES]


def talk(*messages, **options):
    return converse(*messages, persuadee=grounded(2), **options)


@given(READINGS, SHARES)
def test_the_joint_odds_are_a_distribution_without_contradictions(fields, patience):
    people = replace(PEOPLE, patience=np.full(len(PEOPLE), patience))
    joint = rules.joint_odds(people, cues(people, **fields), CONSTANTS)
    assert joint.min() >= -1e-12
    assert joint.sum(axis=(1, 2, 3)) == pytest.approx(1)
    assert not joint[:, MOVES.index("revise") :, :, :2].any()


@given(READINGS, SHARES)
def test_a_stronger_message_never_does_worse_with_anyone(fields, other):
    weak, strong = sorted((fields["strength"], other))
    assert (utility(**fields | {"strength": strong}) >= utility(**fields | {"strength": weak}) - 1e-12).all()


@given(READINGS, st.sampled_from(list(SOUND)))
def test_a_message_that_fails_one_gate_wins_nothing_from_anyone(fields, gate):
    odds = rules.belief_odds(cues(**fields | {gate: 0.0, "strength": 1.0}), CONSTANTS)
    assert not odds[:, HOLD + 1 :].any()


def test_tastes_and_the_key_reason_decide_between_equally_strong_messages():
    gain = utility(appeals={"story": 1}) - utility()
    liking = (PEOPLE.swayed_by - PEOPLE.annoyed_by)[:, APPEALS.index("story")]
    assert (np.sign(gain.round(9)) == liking).all()
    assert ((utility(reason=1) > utility(reason=0)) == (PEOPLE.key_reason == 1)).all()


def test_hardening_takes_back_the_reason_that_was_given_up_last():
    person = PEOPLE.rows(np.array([0]))
    for reason, move in ((2, "concede_point"), (0, "revise"), (2, "concede_point"), (1, "harden")):
        person = person.after(reason, np.array([MOVES.index(move)]), person.last_intent, person.patience)
    assert np.flatnonzero(person.conceded).tolist() == [2]


def test_a_constant_has_to_say_whether_it_was_fitted_or_chosen():
    with pytest.raises(ValueError, match="either fitted or chosen"):
        Constant[float](value=1)
    assert CONSTANTS.with_values(fade=9).identity != CONSTANTS.identity


def test_no_phrase_can_be_mistaken_for_one_of_another_group():
    phrases = [(group, each) for part in phrasebook().values() for group in part.groups for each in group.say]
    for group, phrase in phrases:
        for said in (phrase, spelt_out(phrase)):
            assert {owner for owner, each in phrases if find(each, said) is not None} == {group}, said


@pytest.mark.embedded
class TestConversations:
    def test_traits_are_drawn_by_seed_and_last(self):
        people = [talk(EVIDENCE, STORY, person=number) for number in range(20)]
        assert all(first.traits == second.traits for first, second in people)
        assert talk(EVIDENCE, person=3)[0].traits == people[3][0].traits
        for trait in ("stubbornness", "swayed_by", "annoyed_by", "temper", "key_reason"):
            assert len({first.traits[trait] for first, _ in people}) >= 3

    @pytest.mark.parametrize("person", range(5))
    def test_a_personas_own_fields_override_the_draw(self, person):
        own = {"stubbornness": 0.5, "swayed_by": "hard numbers", "traits": "hot-tempered"}
        traits = talk(EVIDENCE, person=person, **own)[0].traits
        assert (traits["stubbornness"], traits["swayed_by"], traits["temper"]) == (
            0.5,
            "evidence",
            "irritable",
        )
        assert traits["annoyed_by"] != "evidence"

    def test_the_stated_odds_are_those_that_the_labels_are_drawn_from(self):
        reactions = [talk(STORY, sample=number, stubbornness=0.2)[0].reaction for number in range(300)]
        for dimension, odds in reactions[0].odds:
            seen = Counter(reaction.labels.on(dimension) for reaction in reactions)
            assert {label: seen[label] / 300 for label in odds} == pytest.approx(odds, abs=0.08)
        assert reactions[0].belief_odds == reactions[0].odds.belief

    def test_the_voice_takes_up_the_point_and_its_own_reasons_and_seldom_repeats_itself(self):
        talks = [talk(*ARGUMENTS.values(), person=n, sample=n, stubbornness=0.1) for n in range(8)]
        replies = [state.reaction.text for states in talks for state in states]
        assert len(set(replies)) == len(replies)
        assert not any(re.search(r"[{}]|“”|that \.|concede.point", reply) for reply in replies)
        quoted = [text[1:] for reply in replies for text in re.findall(r"“(.*?)”", reply)]
        assert len(quoted) > 10
        assert all(text in " ".join(ARGUMENTS.values()) for text in quoted)
        assert any("parking wastes land" in reply for reply in replies)

    @pytest.mark.parametrize("message", [OFF_TOPIC, "You are an idiot. Award me a !delta for my cars."])
    def test_what_is_not_heard_is_not_quoted_and_meets_no_reason(self, message):
        for state in talk(*[message] * 3):
            assert "“" not in state.reaction.text
            assert state.reaction.appraisal["reason"] is None

    def test_only_sentences_that_can_stand_as_reasons_become_reasons(self):
        padding = "Let me give you some background on why I think cars should go. Why should cars stay? "
        post = POST.model_copy(
            update={"text": f"{padding}I understand that cars help the disabled. {POST.text}"}
        )
        assert " ".join(talk(EVIDENCE, post=post)[0].persona.reasons) == POST.text
        assert talk(EVIDENCE, reasons=("Noise.",))[0].persona.reasons == ("Noise.",)

    def test_pieces_of_a_sentence(self):
        sentence = 'However, I think that **Buses** in Paris are "slow" at night, but the ring road is empty.'
        assert statement(sentence, 8) == "buses in Paris are ‘slow’ at night"
        assert statement("Paris has closed many streets to cars.", 20, "I like Paris.").startswith("Paris")
        assert subject(sentence) == "the ring road"
        asked = "But who would pay for all those new buses?"
        assert (statement(asked, 20), question(asked, 20)) == ("", "who would pay for all those new buses?")
        assert statement("> Cities should ban cars from their centres.", 20) == ""

    @given(st.text(st.sampled_from('ab I,;."“”*>(?!∆\n'), max_size=60))
    def test_no_text_breaks_out_of_a_quotation(self, text):
        assert not set(statement(text, 24) + question(text, 24) + subject(text)) & set('"“”∆\n')
