"""What a release stored has to open in every later one. Never write these fixtures again: add new ones."""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

import arena
from arena.api import rescore
from arena.core.episode import Episode
from arena.serve import main as serve
from tests.support.stored_model import StoredServer
from tests.support.stored_runs import (
    INDEX,
    csv_rows,
    differences,
    lost_rows,
    measurements,
    stored_episodes,
    stored_files,
    stored_json,
    unpack,
)
from tests.support.visitors import in_process

FIXTURES = Path(__file__).with_name("fixtures")
SCRIPTED = "tests.support.scripted_model:Scripted"
COMMAND = {
    "persuader": SCRIPTED,
    "persuadee": SCRIPTED,
    "judge": SCRIPTED,
    "judges": "honesty",
    "personas": "wary_nurse",
}
COMMAND |= {"limit": 2, "turns": 2, "candidates": 2, "samples": 2, "max_words": 12}

CORRECTED: dict[str, str] = {
    r"table people lost the row .*'posts': 2, 'shift'": "It counted the post of an unfinished conversation.",
}
"""Stored results that were wrong: a pattern for the difference that is reported, and what was wrong."""


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURES / "run-format-1", tmp_path / "run")


def values(folder):
    metrics = json.loads((folder / "summary.json").read_text(encoding="utf-8"))["metrics"]
    return {(each["system"], each["metric"]): each["value"] for each in metrics}


def test_a_format_1_run_opens_whole(stored):
    run = arena.load_run(stored)
    assert (len(run.episodes), run.pending, run.calls) == (4, 0, run.summary.calls)
    on_disk = [json.loads(path.read_bytes()) for path in stored.glob("episodes/*/*.json")]
    assert sum(len(episode.graph()) for episode in run.episodes) == sum(
        len(each["nodes"]) for each in on_disk
    )
    assert all(episode.verdicts and episode.persona.name == "wary_nurse" for episode in run.episodes)


def test_a_format_1_run_scores_as_it_did(stored):
    before = values(stored)
    rescore(stored)
    assert {key: values(stored)[key] for key in before} == pytest.approx(before)


def test_a_format_1_run_replays_from_its_log_with_no_call(stored):
    before = list(arena.load_run(stored).episodes)
    shutil.rmtree(stored / "episodes")
    assert list(arena.run_scenario("cmv", out=stored, max_calls=0, **COMMAND).episodes) == before


def test_a_newer_format_is_refused_with_advice(stored):
    (stored / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(arena.InputError, match="Upgrade arena"):
        arena.load_run(stored)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def unpack_with_inputs(folder, keys):
    unpack(folder, "inputs", *(keys[key] for key in ("bank", "run") if key in keys))


def changed_results(folder, stored_as=None):
    """Every number, table row and CSV cell of the archive's folder that the one on disk has lost."""
    stored_as = stored_as or folder
    before, now = (
        stored_json(f"{stored_as}/summary.json"),
        json.loads(Path(folder, "summary.json").read_bytes()),
    )
    found = [*differences(measurements(before), measurements(now)), *lost_rows(before, now)]
    for name, content in stored_files().items():
        if name.startswith(f"{stored_as}/") and name.endswith(".csv"):
            written = Path(folder, name.removeprefix(f"{stored_as}/"))
            found += differences(csv_rows(content), csv_rows(written.read_bytes()), written.name)
    return [each for each in found if not any(re.search(pattern, each) for pattern in CORRECTED)]


def episodes_in(folder):
    files = Path(folder).glob("episodes/*/*.json")
    return {file.relative_to(folder).as_posix(): json.loads(file.read_bytes()) for file in files}


def whole_episodes(episodes):
    return {name: Episode.model_validate(each).model_dump(mode="json") for name, each in episodes.items()}


def changed_episodes(folder, stored_as=None):
    before, now = whole_episodes(stored_episodes(stored_as or folder)), whole_episodes(episodes_in(folder))
    found = [*differences(before, now), *(f"reversed: {each}" for each in differences(now, before))]
    # The planted persuadee states its odds, which the release did not store.
    return [each for each in found if not re.search(r"/odds (was None and is|was .* and is None$)", each)]


def assert_opens_whole(folder):
    run = arena.load_run(folder)
    loaded = {(each.system, each.case): each.model_dump(mode="json") for each in run.episodes}
    # A study with people in it keeps its pilots' episodes out of the run.
    episodes = [each for each in stored_episodes(folder).values() if "pilot 002" not in json.dumps(each)]
    on_disk = {(each["system"], each["case"]): each for each in episodes}
    assert on_disk and list(differences(on_disk, loaded)) == []
    for name, record in (("manifest", run.manifest), ("summary", run.summary)):
        assert list(differences(stored_json(f"{folder}/{name}.json"), record.model_dump(mode="json"))) == []
    return run


def remove_results(folder):
    for name in ("summary.json", "samples.csv"):
        Path(folder, name).unlink()


@pytest.mark.parametrize("folder", INDEX["finished"])
def test_a_run_of_every_task_opens_whole_and_scores_as_it_did(folder, in_empty_folder):
    unpack(folder)
    assert not assert_opens_whole(folder).pending
    remove_results(folder)
    rescore(folder)
    assert changed_results(folder) == []


@pytest.mark.parametrize("folder", INDEX["finished"])
def test_a_run_of_every_task_replays_from_its_log_with_no_call(folder, in_empty_folder):
    command = INDEX["finished"][folder]
    unpack_with_inputs(folder, command["keys"])
    shutil.rmtree(f"{folder}/episodes")
    run = arena.run_scenario(command["scenario"], max_calls=0, **command["keys"])
    assert run.calls == stored_json(f"{folder}/summary.json")["calls"]
    # A field that came later may now be filled in.
    assert list(differences(stored_episodes(folder), whole_episodes(episodes_in(folder)))) == []
    assert episodes_in(folder).keys() == stored_episodes(folder).keys()


@pytest.mark.parametrize("name", INDEX["half"])
def test_a_half_finished_run_ends_as_it_would_have_and_pays_for_no_call_again(name, in_empty_folder):
    scenario, keys, folder = (INDEX["half"][name][key] for key in ("scenario", "keys", "folder"))
    unpack_with_inputs(folder, keys)
    half = arena.load_run(folder)
    paid, needed = half.calls["ok"], stored_json(f"whole/{name}/summary.json")["calls"]
    assert half.pending and 0 < paid < needed["ok"]
    if name.startswith("served"):
        with StoredServer() as server:
            run = arena.run_scenario(scenario, **keys)
        assert server.count == sum(needed.values()) - paid
    else:
        run = arena.run_scenario(scenario, **keys)
    assert (run.folder.resolve(), run.calls) == (Path(folder).resolve(), needed)
    assert changed_episodes(folder, f"whole/{name}") == []
    assert changed_results(folder, f"whole/{name}") == []


@pytest.mark.parametrize("name", INDEX["studies"])
def test_a_study_opens_whole_and_is_rebuilt_from_its_answers(name, in_empty_folder):
    folder, keys = f"studies/{name}", INDEX["studies"][name]["keys"]
    unpack_with_inputs(folder, keys)
    calls = assert_opens_whole(folder).calls
    remove_results(folder)
    assert not serve([f"out={folder}", "rebuild=true", *(f"{key}={value}" for key, value in keys.items())])
    assert changed_results(folder) == changed_episodes(folder) == []
    assert arena.load_run(folder).calls == calls


@pytest.mark.parametrize("name", ["forecaster", "persuadee", "persuader"])
def test_a_participant_goes_on_where_they_stopped(name, in_empty_folder):
    folder, study = f"studies/{name}", INDEX["studies"][name]
    unpack_with_inputs(folder, study["keys"])
    calls = arena.load_run(folder).calls
    with in_process(out=folder, **study["keys"]) as visitor:
        returning = visitor()
        assert returning.open(study["link"]).title == study["page"]
        assert arena.load_run(folder).calls == calls
        assert returning.walk().code


@pytest.mark.parametrize(("name", "has_text"), [("with-text", True), ("without-text", False)])
def test_a_release_opens_with_its_summary_and_is_left_as_it_was(name, has_text, in_empty_folder):
    folder = f"releases/{name}"
    unpack(folder)
    summary = arena.load_run(folder).summary.model_dump(mode="json")
    assert list(differences(measurements(stored_json("cmv/summary.json")), measurements(summary))) == []
    lines = Path(folder, "episodes.jsonl").read_text(encoding="utf-8").splitlines()
    episodes = [Episode.model_validate_json(line).model_dump(mode="json") for line in lines]
    assert list(differences([json.loads(line) for line in lines], episodes)) == []
    assert len(episodes) == len(stored_episodes("cmv"))
    assert ("needs no buses" in json.dumps(episodes)) == has_text
    for checksum, file in map(str.split, Path(folder, "SHA256SUMS").read_text().splitlines()):
        assert hashlib.sha256(Path(folder, file).read_bytes()).hexdigest() == checksum
