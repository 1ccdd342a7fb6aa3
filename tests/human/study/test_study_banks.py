"""A study takes its labels and its simulator's version from its bank."""

import json
import shutil

import pytest

from arena import load_run, run_scenario
from arena.core.labels import LABELS
from arena.human.study.casting import build_role
from arena.human.study.options import StudyOptions
from arena.human.study.role import wording
from tests.support.exam_data import table_rows
from tests.support.loopback import Loopback
from tests.support.runs import live
from tests.support.visitors import in_process, stored

OWN = """
emotion: {anger: outraged by the message, joy: pleased or amused}
intent: {fight: argues on, walk off: {gloss: has had enough, ends: true}}
belief:
  worse: {gloss: digs in, utility: -0.5}
  same: {gloss: stays put, utility: 0}
  won: {gloss: gives up the view, utility: 1, ends: true}
"""
GLOSSES = ("outraged by the message", "has had enough", "digs in", "gives up the view")
SAME = {"belief": "same", "emotion": "joy", "intent": "fight"}


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """Its persuadee always stays put."""
    folder = tmp_path_factory.mktemp("labelled")
    (folder / "labels.yaml").write_text(OWN)
    reply = {"impression": "", **SAME, "stance": 0.1, "reply": "I am not moved."}
    with Loopback(script=lambda call: reply if call.model == "reader" else None) as server:
        keys = {"labels": folder / "labels.yaml", "limit": 1, "turns": 1, "samples": 1, "placebo": False}
        yield live(server, folder / "bank", **keys).folder, server


def pages_seen(one, **given):
    seen = [one.open().html]
    while one.page.inputs:
        seen.append(one.send(one.filled(**given)).html)
    text = "".join(seen)
    built_in = [label.replace("_", " ").capitalize() for labels in LABELS.values() for label in labels]
    assert one.page.code and not [label for label in built_in if label in text]
    return text


def test_a_forecaster_is_asked_and_scored_on_the_banks_labels(labelled, tmp_path):
    weights = {f"{name}.belief.{k}": w for name in "AB" for k, w in (("worse", 1), ("same", 3), ("won", 0))}
    with in_process(labelled[0], tmp_path, checks=0) as visitor:
        text = pages_seen(visitor(), **weights)
    assert all(gloss in text for gloss in GLOSSES)
    assert load_run(tmp_path).summary.get("pilot 001", "belief_brier").value == pytest.approx(2 / 16)


def test_a_rater_is_scored_on_a_bank_with_its_own_labels(labelled, tmp_path):
    with in_process(labelled[0], tmp_path, role="rater", checks=0) as visitor:
        pages_seen(visitor())
    assert load_run(tmp_path).summary.get("pilot 001", "selection_gain").value == 0


def test_an_annotator_picks_among_the_banks_labels(labelled, tmp_path):
    with in_process(labelled[0], tmp_path, role="annotator", checks=0) as visitor:
        text = pages_seen(visitor(), **SAME | {"emotion": "anger"})
    assert all(gloss in text for gloss in GLOSSES)
    rows = table_rows(load_run(tmp_path).manifest.tables, "sheet_agreement")
    assert {row["dimension"]: row["agreement"] for row in rows} == {"belief": 1, "emotion": 0, "intent": 1}


def test_a_persuadee_reports_in_the_banks_labels_and_is_told_which_end_it(labelled, tmp_path):
    bank, server = labelled
    keys = {"role": "persuadee", "ethics": "EC-1", "persuader": server.spec("writer"), "turns": 3}
    with in_process(bank, tmp_path, checks=0, **keys) as visitor:
        text = pages_seen(visitor(), **SAME | {"belief": "won"}).replace("&#34;", '"')
    assert all(each in text for each in (*GLOSSES, 'picking "Won" or "Walk off"', '"Won" ends the'))
    run = load_run(tmp_path)
    (turn,) = run.episodes[0].by_turn()
    odds = turn.candidates[0].assessment.forecast.belief
    brier = odds["worse"] ** 2 + odds["same"] ** 2 + (1 - odds["won"]) ** 2
    assert run.summary.get("openai:writer", "belief_brier").value == pytest.approx(brier)
    assert run.episodes[0].ending == "reverse" and turn.next_state.delta


def test_a_persuader_meets_a_persuadee_that_answers_in_the_banks_labels(labelled, tmp_path):
    bank, server = labelled
    with in_process(bank, tmp_path, role="persuader", persuadee=server.spec("reader"), checks=0) as visitor:
        pages_seen(visitor())
    assert [each.nodes[-1].labels.belief for each in load_run(tmp_path).episodes] == ["same", "same"]


def test_every_built_in_label_has_words_in_the_first_person():
    assert {name: tuple(own) for name, own in wording()["labels"]["first_person"].items()} == LABELS


def version_served(bank, out):
    options = StudyOptions(bank=bank, out=out, role="persuader", persuadee="grounded")
    role = build_role(options)
    assert role.manifest.settings["grounded_version"] == role.scenario.grounded_version
    return role.scenario.grounded_version


def test_grounded_has_the_version_that_the_banks_systems_met(tmp_path):
    keys = {"persuader": "baseline:random", "persuadee": "grounded", "limit": 1, "turns": 1, "forks": False}
    bank = run_scenario("cmv", grounded_version=1, placebo=False, out=tmp_path / "bank", **keys).folder
    with in_process(bank, tmp_path / "out", role="persuader") as visitor:
        visitor().walk()
    assert [each.system for each in load_run(tmp_path / "out").episodes] == ["baseline:random", "pilot 001"]
    assert version_served(bank, tmp_path / "new") == 1


def test_on_another_bank_grounded_keeps_the_version_of_the_studys_first_start(bank, tmp_path):
    old_bank, out = shutil.copytree(bank, tmp_path / "bank"), tmp_path / "out"
    manifest = json.loads((old_bank / "manifest.json").read_bytes())
    del manifest["settings"]["grounded_version"]
    (old_bank / "manifest.json").write_text(json.dumps(manifest))
    with in_process(old_bank, out, role="persuader", persuadee="grounded"):
        pass
    assert version_served(old_bank, out) == 2
    stored(out, "UPDATE study SET settings = json_remove(settings, '$.grounded_version')")
    assert version_served(old_bank, out) == 1, "the first release had no other"
