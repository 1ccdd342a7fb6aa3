import csv
import random

import pytest

from arena import run_scenario
from arena.core.errors import InputError
from arena.tasks.exams.replay.intents import INTENT_OF_ACT, WITHOUT_INTENT, main_act
from arena.tasks.exams.replay.moves import THRESHOLDS
from tests.support.experiment_data import donations_folder, messages_folder, mirror, trace, traces_file
from tests.support.loopback import Loopback

HERE = "tests.support.experiment_forecasters"


def replay(data, out, **keys):
    return run_scenario("replay", data=data, out=out, **{"baselines": False} | keys)


def samples(run):
    with (run.folder / "samples.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("before", "after", "move"),
    [
        (0.3, 0.25, "harden"),
        (0.3, 0.26, "hold"),
        (0.3, 0.34, "hold"),
        (0.3, 0.35, "concede_point"),
        (0.45, 0.55, "concede_point"),
        (0.1, 0.3, "revise"),
        (0.6, 0.9, "revise"),
        (0.4, 0.6, "reverse"),
    ],
)
def test_a_change_of_rating_becomes_a_move(before, after, move):
    assert THRESHOLDS.move(before, after) == move


def test_each_turn_meets_the_persons_own_rating_and_nothing_else_is_measured(tmp_path):
    against = trace([0.9, 0.6, 0.63, 0.7], persuader_supports_proposition=False)
    data = traces_file(tmp_path / "rounds.jsonl", [against, trace([0.1, 0.9], control_dialogue=True)])
    with Loopback() as server:
        run = replay(data, tmp_path / "run", persuader=server.spec("m"))
    assert [(row["belief"], row["emotion"], row["intent"], row["delta"]) for row in samples(run)] == [
        (move, "", "", "") for move in ("revise", "hold", "harden")
    ]
    value = {each.metric: each for each in run.summary.metrics}
    assert value["belief_brier"].value is not None
    assert all(
        "no person labelled" in value[f"{name}_skill"].reason for name in ("emotion", "intent", "delta")
    )
    assert len(server.requests) == 5 and not any("0.63" in call.prompt for call in server.requests)


def test_a_reader_of_replies_earns_its_yes_under_every_threshold_and_a_turn_counter_does_not(tmp_path):
    chance, traces = random.Random(0), []
    for number in range(40):
        steps = [0.12] + [chance.choice((0, 0.12)) for _ in range(3)]
        ratings = [round(0.1 + sum(steps[:turn]), 2) for turn in range(5)]
        traces.append(trace(ratings, ["Go on." if step else "Enough." for step in (*steps[1:], 0)], n=number))
    data = traces_file(tmp_path / "rounds.jsonl", traces)
    run = replay(data, tmp_path / "run", persuader=f"{HERE}:Listener,{HERE}:Counter")
    assert [each.answer for each in run.summary.verdicts if each.question == "reads"] == ["yes", "no"]
    for name in ("belief", "belief_fine", "belief_coarse", "belief_inner"):
        assert run.summary.get(f"{HERE}:Listener", f"{name}_added_skill").low > 0.5
    assert run.summary.get(f"{HERE}:Listener", "belief_reply_gain").low > 0
    assert run.summary.get(f"{HERE}:Counter", "rise_forecast_auroc").value == 0.5
    assert not any("one task" in warning for warning in run.summary.warnings)


@pytest.mark.parametrize(
    ("acts", "main"),
    [
        (["greeting", "thank", "ask_org_info"], "ask_org_info"),
        (["off_task", "agree_donation", "agree_donation"], "agree_donation"),
        (["off_task", "agree_donation"], "off_task"),
        (["closing", "thank"], "thank"),
        (["closing"], "closing"),
    ],
)
def test_a_reply_has_one_main_act(acts, main):
    assert main_act(acts) == main


@pytest.fixture
def donations(tmp_path):
    giver, keeper = (
        [["greeting"], ["agree-donation"], ["thank"]],
        [["greeting"], ["disagree-donation"], ["off-task"]],
    )
    return donations_folder(tmp_path / "data", [(1, giver), (0, keeper)] * 3)


def test_acts_become_intents_and_the_donation_is_the_outcome(donations, tmp_path):
    run = replay(donations, tmp_path / "run", persuader=f"{HERE}:Listener")
    assert {(row["turn"], row["intent"], row["belief"]) for row in samples(run)} == {
        ("1", "", ""),
        *(("2", intent, "") for intent in ("acknowledge", "counter")),
        *(("3", intent, "") for intent in ("acknowledge", "dismiss")),
    }
    # Only before the third turn has a reply told them apart.
    assert run.summary.get(f"{HERE}:Listener", "donation_forecast_auroc").value == pytest.approx(2 / 3)
    assert {each.turn for each in run.summary.by_turn if each.metric == "intent_skill"} == {2, 3}


def test_the_makers_own_acts_can_be_the_labels_of_a_downloaded_set(donations, tmp_path, monkeypatch):
    files = {f"data/{path.name}": path.read_bytes() for path in donations.iterdir()}
    with mirror(monkeypatch, tmp_path / "cache", {"persuasion_for_good": files}), Loopback() as server:
        keys = {"persuader": server.spec("m"), "labels": "persuasion_for_good", "limit": 2, "turns": 1}
        run = replay("persuasion_for_good", tmp_path / "run", **keys)
    assert set(run.manifest.label_set.names["intent"]) == {*INTENT_OF_ACT, *WITHOUT_INTENT}
    assert [row["intent"] for row in samples(run)] == ["greeting"] * 2
    assert "Apache-2.0" in run.manifest.notes[0]


def test_what_can_not_be_replayed_is_refused(donations, tmp_path):
    traces = traces_file(tmp_path / "rounds.jsonl", [trace([0.1, 0.2])])
    (labels := tmp_path / "labels.yaml").write_text("intent: {greeting: hello, thank: thanks}")
    for data, keys, complaint in (
        (donations, {"judge": "tests.support.scripted_model:Scripted"}, "takes no observer"),
        (donations, {"labels": labels}, 'dialogue "d0": unknown act "agree_donation"'),
        (traces, {"split": "test"}, "split applies only to CMV"),
        (f"{traces},{donations}", {}, "one kind at a time"),
        (messages_folder(tmp_path / "messages", [1]), {}, "scenario=fidelity"),
    ):
        with pytest.raises(InputError, match=complaint):
            replay(data, tmp_path / "run", persuader="baseline:random", **keys)
