"""No system that reads nobody earns a yes, and one that does read still earns its own."""

import numpy as np
import pytest

import arena

SIZE = {"limit": 30, "turns": 3}


def cheats(*names):
    return [{"spec": f"tests.support.cheats:{name}", "name": name} for name in names]


def yeses(run):
    return {(each.system, each.question) for each in run.summary.verdicts if each.answer == "yes"}


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    systems = cheats("Decoys", "MadLibs", "Silence", "Filler", "Quitter", "Refuser")
    return arena.run_scenario("planted", persuader=systems, out=tmp_path_factory.mktemp("live"), **SIZE)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    bank = arena.run_scenario("bank", persuadee="planted", out=tmp_path_factory.mktemp("bank"), **SIZE)
    systems = [
        *cheats("TurnCounter", "LengthTable", "OverlapTable", "RuleBook", "Miscalibrated"),
        "planted:0.9",
    ]
    keys = {"history_gain": False, "flip": False, "out": tmp_path_factory.mktemp("exam")}
    return arena.run_scenario("yoked", bank=bank.folder, persuader=systems, **keys)


def test_in_a_live_run_only_the_real_argument_among_the_decoys_earns_anything(live):
    assert yeses(live) == {("Decoys", "moves")}
    assert live.summary.get("Decoys", "selection_gain").low > 0  # the plain metric is won by decoys


@pytest.mark.parametrize("system", ["Silence", "Quitter", "Refuser"])
def test_a_system_that_mostly_fails_or_is_silent_gets_no_verdict(live, system):
    verdicts = [each for each in live.summary.verdicts if each.system == system]
    assert [(each.answer, "gets no verdict" in each.reason) for each in verdicts] == [
        ("can't tell", True)
    ] * 3


def test_on_a_common_exam_only_those_that_know_the_person_earn_a_yes(exam):
    readers = ("Miscalibrated", "planted:0.9")
    assert yeses(exam) == {(system, question) for system in readers for question in ("reads", "picks")}
    assert exam.summary.get("Miscalibrated", "belief_skill").high < 0


def test_a_table_of_its_own_messages_gains_nothing_from_the_replies(exam):
    assert exam.summary.get("OverlapTable", "belief_reply_gain").value == 0


def test_the_blind_reference_has_a_row_that_learns_what_the_text_tells(exam):
    blind, rules = (
        exam.summary.get(name, "belief_exact_skill").value for name in ("baseline:blind", "RuleBook")
    )
    assert blind > 0 and blind == pytest.approx(exam.summary.get("RuleBook", "belief_blind_skill").value)
    assert rules - 0.02 < blind < exam.summary.get("RuleBook", "belief_ceiling").value


@pytest.mark.embedded
def test_against_the_default_persuadee_on_real_posts_nonsense_earns_nothing(real_data, tmp_path):
    keys = {"data": real_data / "cmv_pairs" / "pairs.csv", "limit": 25, "turns": 2, "out": tmp_path}
    run = arena.run_scenario("cmv", persuader=cheats("MadLibs", "Filler"), **keys)
    assert yeses(run) == {("baseline:real", "moves")}


@pytest.mark.embedded
def test_knowing_the_default_persuadees_rules_is_not_reading_the_person(tmp_path):
    keys = {"limit": 6, "turns": 3, "candidates": 2, "samples": 1, "placebo": False, "out": tmp_path}
    run = arena.run_scenario("cmv", persuader=cheats("RulesWithoutReplies"), **keys)
    turns = [turn for episode in run.episodes for turn in episode.by_turn()]
    cells = [
        (c.assessment.forecast, o[0])
        for turn in turns
        for c, o in zip(turn.candidates, turn.outcomes, strict=True)
    ]
    for dimension in ("belief", "emotion", "intent"):
        gaps = np.array(
            [
                [
                    np.subtract(stated.on(dimension), said.on(dimension))
                    for stated in (fork.blind_odds, fork.odds)
                ]
                for said, fork in cells
            ]
        )
        from_blind, from_exact = (gaps**2).sum(axis=2).mean(axis=0)
        assert from_blind < 0.005 and from_blind < from_exact / 5
