import shutil

import pytest

from arena import run_scenario
from arena.analysis.records import record_of
from arena.core.errors import InputError
from arena.core.forecast import Assessment, Forecast
from arena.core.probes import MessageProbe
from arena.tasks.exams.yoked import TASK
from arena.tasks.exams.yoked.cases import yoked_cases
from arena.tasks.exams.yoked.exam import questions, yoked_episode
from arena.tasks.exams.yoked.options import YokedScenario
from arena.tasks.shared.assessing import Assessed
from tests.support.exam_data import planted_bank, table_rows, value
from tests.support.loopback import Loopback


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return planted_bank(tmp_path_factory.mktemp("bank"), limit=30, turns=4).folder


@pytest.fixture(scope="module")
def exam(bank, tmp_path_factory):
    systems = [f"planted:{name}" for name in ("1", "0", "learner", "memoryless", "first", "refuser")]
    return run_scenario("yoked", bank=bank, persuader=systems, out=tmp_path_factory.mktemp("exam"))


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    return planted_bank(tmp_path_factory.mktemp("live"), "planted", persuader="planted:0.8", limit=3)


def test_known_ability_comes_back_in_order(exam):
    for metric in ("belief_skill", "selection_gain"):
        assert value(exam, "planted:1", metric) > value(exam, "planted:0", metric) + 0.05
    assert exam.manifest.synthetic
    assert sum(note.startswith("SYNTHETIC") for note in exam.manifest.notes) == 1


def test_only_a_system_that_uses_the_history_has_history_gain(exam):
    assert value(exam, "planted:learner", "belief_history_gain") > 0
    assert value(exam, "planted:memoryless", "belief_history_gain") == 0


def test_a_system_that_goes_by_position_flips_and_others_do_not(exam):
    assert value(exam, "planted:first", "flip_rate") == 1
    assert value(exam, "planted:1", "flip_rate") == 0


def test_the_base_rate_baseline_is_the_reference_of_skill(exam):
    for name in ("belief", "emotion", "intent"):
        assert value(exam, "baseline:base_rate", f"{name}_skill") == pytest.approx(0, abs=1e-9)


def test_refusals_count_as_no_information(exam):
    assert value(exam, "planted:refuser", "pair_accuracy") == 0.5
    assert value(exam, "planted:refuser", "belief_brier") == value(exam, "baseline:random", "belief_brier")


def test_a_system_on_its_own_live_run_scores_what_it_did_live(live, tmp_path):
    run = run_scenario("yoked", bank=live.folder, persuader="planted:1", baselines=False, out=tmp_path / "y")
    twin = planted_bank(tmp_path / "live", "planted", persuader="planted:1", limit=3, placebo=False)
    own = run_scenario("yoked", bank=twin.folder, persuader="planted:1", out=tmp_path / "own")
    for metric in ("belief_brier", "belief_skill", "selection_gain", "pair_accuracy"):
        assert value(own, "planted:1", metric) == pytest.approx(value(twin, "planted:1", metric))
    assert [any("wrote trees" in each for each in r.summary.warnings) for r in (own, run)] == [True, False]


def test_systems_are_sent_the_same_prompts_with_no_fork_in_them_and_no_persuadee_is_called(tmp_path):
    with Loopback() as server:
        small = {"limit": 2, "turns": 2, "candidates": 2, "samples": 1}
        made = planted_bank(
            tmp_path / "bank", persuadee=server.spec("op"), persuader=server.spec("w"), **small
        )
        server.requests.clear()
        run = run_scenario(
            "yoked", bank=made.folder, persuader=[server.spec("a"), server.spec("b")], out=tmp_path / "y"
        )
    prompts = {name: sorted(call.prompt for call in server.requests if call.model == name) for name in "ab"}
    assert prompts["a"] == prompts["b"] and len(server.requests) == 2 * len(prompts["a"]) > 0
    forks = [node.text for episode in made.episodes for node in episode.nodes if node.kind == "outcome"]
    public = {node.text for episode in made.episodes for node in episode.nodes if node.kind == "state"}
    hidden = set(forks) - public
    assert hidden and not any(text in prompt for text in hidden for prompt in prompts["a"])
    assert table_rows(run.manifest.tables, "fidelity") == table_rows(made.manifest.tables, "fidelity")


def test_the_placebo_and_the_live_assessments_stay_out(live):
    cases = yoked_cases(YokedScenario(bank=live.folder)).items
    assert {case.tree.system for case in cases} == {"planted:0.8"}
    assert not any(node.assessment for case in cases for node in case.tree.nodes)
    assert len(yoked_cases(YokedScenario(bank=live.folder, placebo=True)).items) == 2 * len(cases)


def answered(episode):
    return [probe for probe in TASK.measure(episode) if not isinstance(probe, MessageProbe)]


def test_only_the_turns_that_were_answered_are_scored(bank):
    case = next(case for case in yoked_cases(YokedScenario(bank=bank)).items if len(questions(case)) > 1)
    second = questions(case)[1]
    answers = {node: Assessed(Assessment(rating=n + 1), {}) for n, node in enumerate(second.candidates)}
    (probe,) = answered(yoked_episode(case, "someone", answers))
    assert (probe.turn, probe.scores) == (2, (1000, 2000, 3000))


def test_a_bank_may_move_but_not_change(live, bank, tmp_path):
    keys = {"persuader": "baseline:length", "baselines": False, "out": tmp_path / "y"}
    run_scenario("yoked", bank=live.folder, limit=1, **keys)
    moved = shutil.copytree(live.folder, tmp_path / "moved")
    assert len(run_scenario("yoked", bank=moved, limit=2, **keys).episodes) == 2
    with pytest.raises(InputError, match="the bank has changed"):
        run_scenario("yoked", bank=bank, **keys)


def test_unsuitable_banks_are_refused(live, exam, tmp_path):
    unfinished = shutil.copytree(live.folder, tmp_path / "unfinished")
    next(unfinished.glob("episodes/*/*.json")).unlink()
    unforked = planted_bank(
        tmp_path / "unforked", "planted", persuader="planted", limit=1, forks=False
    ).folder
    causes = {
        unfinished: "unfinished: 1 of",
        unforked: "no forked candidate",
        exam.folder: "A bank is a live run",
        tmp_path / "absent": "no such folder",
        "": 'needs "bank"',
    }
    for folder, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            run_scenario("yoked", bank=folder, out=tmp_path / "y")
    assert not (tmp_path / "y").exists()


@pytest.mark.parametrize(
    ("writers", "warned"),
    [("planted:1", True), ("planted:1,planted:0.5", True), ("planted:1,planted:0", False)],
)
def test_a_mixed_bank_is_not_neutral_when_only_some_of_the_tested_wrote_for_it(writers, warned, tmp_path):
    made = planted_bank(tmp_path / "bank", persuader=writers, limit=1, turns=1)
    keys = {"persuader": "planted:1,planted:0", "baselines": False, "out": tmp_path / "y"}
    warnings = run_scenario("yoked", bank=made.folder, **keys).summary.warnings
    assert any(each.startswith("planted:1 wrote trees") for each in warnings) == warned


@pytest.mark.parametrize("first", ["ok", "refused"])
def test_a_failed_repeat_is_counted_and_is_neither_a_flip_nor_an_agreement(bank, first):
    case = yoked_cases(YokedScenario(bank=bank)).items[0]
    said = Assessment(rating=2, forecast=Forecast.uniform(), status=first)
    answer = Assessed(said, {"reversed": Assessment(status="refused")})
    episode = yoked_episode(case, "someone", dict.fromkeys(questions(case)[0].candidates, answer))
    assert {probe.reversed_order for probe in answered(episode)} == {None}
    assert record_of(episode, ()).failed_repeats == {1: 1}


def test_failed_repeats_are_warned_of(exam):
    assert value(exam, "planted:1", "repeat_failure_rate") == 0
    assert [each.split(": ")[0] for each in exam.summary.warnings if "repeated" in each] == [
        "planted:refuser"
    ]
