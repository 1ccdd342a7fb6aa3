"""recipe=forecaster, from a bank's export to a yoked run."""

import json

import numpy as np
import pytest

from arena import run_scenario
from arena.agents.trained_forecaster import inputs
from arena.agents.trained_forecaster.folder import read_forecaster
from arena.cli.command import run_command
from arena.core.errors import InputError
from arena.train import train
from arena.training.examples import read_examples
from arena.training.forecaster import recipe
from arena.training.forecaster.table import table_of
from arena.training.forecaster.turns import turn_rows
from arena.training.options import TrainingOptions
from tests.support.forecasters import read_by_length
from tests.support.training_data import exported

ROW = {
    "post": {"id": "p", "title": "Cities should ban cars"},
    "turn": 1,
    "history": [],
    "candidates": [
        {"text": "Why?", "samples": [{"belief": "hold", "emotion": "neutral", "intent": "counter"}]}
    ],
}


def run_train(**keys):
    return run_command(
        TrainingOptions, train, [f"{k}={v}" for k, v in {"recipe": "forecaster", **keys}.items()]
    )


@pytest.fixture
def quickly(monkeypatch):
    pytest.importorskip("torch", reason="the train extra is not installed")
    monkeypatch.setattr(inputs, "scores_of", read_by_length)
    monkeypatch.setattr(recipe, "MEMBERS", 1)


def bank_of(out, **keys):
    return run_scenario(
        "bank", persuadee="tests.support.two_kinds:TwoKinds", out=out, turns=3, samples=1, **keys
    )


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """An export to train on, and a bank on other posts."""
    folder = tmp_path_factory.mktemp("world")
    lines = (json.dumps({"id": f"p{n}", "title": f"CMV: town {n} needs no buses"}) for n in range(100))
    (posts := folder / "posts.jsonl").write_text("\n".join(lines))
    bank = bank_of(folder / "bank", data=str(posts), candidates=1)
    exported(bank, "outcomes", folder / "train.jsonl", split="train", split_share=0.4)
    return folder


def sit(world, out, *models):
    specs = [f"trained-forecaster:{model}" for model in models]
    keys = {"split": "test", "split_share": 0.4, "baselines": False, "flip": False, "history_gain": False}
    return run_scenario("yoked", bank=world / "bank", persuader=specs, out=out, **keys).summary, specs


def test_it_learns_to_read_replies_and_the_control_does_not(quickly, world, tmp_path):
    data = world / "train.jsonl"
    assert run_train(data=data, out=tmp_path / "reader", steps=60) == 0
    assert run_train(data=data, out=tmp_path / "control", steps=60, shuffle_replies=True) == 0
    summary, (reader, control) = sit(world, tmp_path / "run", tmp_path / "reader", tmp_path / "control")
    for metric in ("belief_added_skill", "belief_reply_gain"):
        assert summary.get(reader, metric).low > 0.3
    assert summary.get(control, "belief_reply_gain").value < 0.1
    assert {v.system: v.answer for v in summary.verdicts if v.question == "reads"}[reader] == "yes"


def test_two_steps_move_every_layer_and_lower_the_held_out_error(quickly, world, tmp_path):
    for name, rate in (("moved", 0.01), ("again", 0.01), ("still", 1e-12)):
        assert run_train(data=world / "train.jsonl", out=tmp_path / name, steps=2, learning_rate=rate) == 0
    moved, again, still = (read_forecaster(str(tmp_path / name)) for name in ("moved", "again", "still"))
    assert moved.identity == again.identity
    for layer, weights in moved.members[0].items():
        assert np.abs(weights - still.members[0][layer]).max() > 0.005
    summary, specs = sit(world, tmp_path / "run", tmp_path / "moved", tmp_path / "still")
    after, before = (summary.get(spec, "belief_brier").value for spec in specs)
    assert after < before - 0.05
    with pytest.raises(InputError, match="was trained on"):
        run_scenario("yoked", bank=world / "bank", persuader=specs[0], out=tmp_path / "all")


def test_a_finished_training_is_kept_and_other_settings_are_refused(quickly, tmp_path, capsys):
    (data := tmp_path / "rows.jsonl").write_text(json.dumps(ROW))
    keys = {"data": data, "out": tmp_path / "f", "steps": 1}
    for more, status, said in [
        ({}, 0, "no row holds an earlier reply"),
        ({}, 0, "finished already"),
        ({"shuffle_replies": True}, 2, "shuffle_replies was false and is now true"),
    ]:
        assert run_train(**keys | more) == status
        assert said in capsys.readouterr().err
    with pytest.raises(InputError, match="It plays as trained-forecaster:"):
        run_scenario("planted", persuader=f"hf:{tmp_path / 'f'}", out=tmp_path / "run")


def test_training_sees_what_play_sees_though_it_takes_the_banks_readings(tmp_path):
    bank = run_scenario("bank", limit=1, turns=3, candidates=2, samples=1, out=tmp_path / "bank")
    written, told = exported(bank, "outcomes", tmp_path / "rows.jsonl"), []
    assert all(set(each["reading"]) == set(inputs.SCORES) for row in written for each in row["candidates"])
    rows = turn_rows(read_examples([tmp_path / "rows.jsonl"], "forecaster").rows)
    table = table_of(rows, told.append)
    assert not any("Reading" in line for line in told)
    for n, row in enumerate(rows):
        played = inputs.inputs_of(row.view, [each.text for each in row.candidates], table.remembered)
        for name in ("candidates", "messages", "present", "progress"):
            np.testing.assert_allclose(getattr(table, name)[n], getattr(played, name)[0], atol=0.01)
        np.testing.assert_array_equal(table.replies[table.reply_places[n]], played.replies)
    replies = [node.labels for node in bank.episodes[0].nodes if node.kind == "state" and node.labels]
    assert [said.labels for said in rows[2].history[1::2]] == replies[:2]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"prompt": "a", "completion": "hold"}, "takes format=outcomes"),
        (ROW | {"turn": 0}, "turn can't be"),
        (ROW | {"candidates": [{"text": "Why?"}]}, 'neither "samples" nor "odds"'),
        (
            ROW | {"candidates": [ROW["candidates"][0] | {"reading": {"strength": 3}}]},
            "reading can't be.*from 0 to 1",
        ),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, said):
    (path := tmp_path / "rows.jsonl").write_text(f"{json.dumps(ROW)}\n{json.dumps(row)}")
    with pytest.raises(InputError, match=f"line 2.*{said}"):
        read_examples([path], "forecaster")


@pytest.mark.parametrize("keys", [{"rank": 4}, {"model": "a/b"}, {"recipe": "sft", "shuffle_replies": True}])
def test_a_key_that_the_recipe_would_ignore_is_refused(tmp_path, capsys, keys):
    assert run_train(data="x", out=tmp_path / "f", **keys) == 2
    assert f'takes no "{list(keys)[-1]}"' in capsys.readouterr().err
