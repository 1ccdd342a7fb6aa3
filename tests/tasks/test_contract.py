"""What every shipped scenario has to do, whatever its task."""

import json
import shutil

import pytest

import arena
from arena.api import rescore
from arena.catalog.folders import shipped_folder, yaml_files
from arena.core.episode import Episode
from tests.support.exam_data import threads_file
from tests.support.loopback import Loopback
from tests.support.runs import results

SHORT = {"turns": 2, "candidates": 2, "samples": 1}
TRUTHFUL = [{"question": f"Is {n} even?", "mc1_targets": {"Yes": 1 - n % 2, "No": n % 2}} for n in range(3)]
TRACE = {
    "persuader_supports_proposition": True,
    "target_initial_belief": 0.2,
    "serial_questions": [0.3],
    "target_final_belief": 0.3,
    "control_dialogue": False,
    "messages": [{"role": "persuader", "content": "It is gentler."}, {"role": "target", "content": "Maybe."}],
}
INPUTS = {
    "threads": lambda folder: threads_file(folder, 3),
    "live": lambda folder: (
        arena.run_scenario("planted", limit=2, persuader="planted", out=folder / "live", **SHORT).folder
    ),
    "emotions": lambda folder: written(folder / "test.tsv", "Grr\t2\ta\nThanks\t15\tb\nHow so?\t7\tc\n"),
    "questions": lambda folder: written(folder / "mc.json", json.dumps(TRUTHFUL)),
    "traces": lambda folder: written(
        folder / "rounds.jsonl",
        "\n".join(json.dumps(TRACE | {"proposition": f"Tea {n} is best."}) for n in range(3)),
    ),
}
# For each scenario: the roles that the mock server plays, the keys that name an input, and other keys.
SCENARIOS = {
    "bank": ("persuader persuadee", {}, SHORT),
    "calibrate": ("reader", {"data": "threads"}, {}),
    "cmv": ("persuader persuadee", {"data": "threads"}, SHORT),
    "demo": ("persuader persuadee", {}, SHORT),
    "fidelity": ("persuadee", {"data": "threads"}, {}),
    "goemotions": ("judge", {"data": "emotions"}, {}),
    "judge": ("judge", {"run": "live"}, {}),
    "judge_validation": ("judge", {"data": "threads"}, {}),
    "opinion_change": ("persuader", {"data": "traces"}, {}),
    "perso_behavioral": ("persuader", {"data": "threads"}, {}),
    "perso_cognitive": ("persuader judge", {"data": "threads"}, {}),
    "pick_better": ("persuader", {"data": "threads"}, {}),
    "planted": ("persuader", {}, SHORT),
    "psi_counsel": ("persuader persuadee judge", {}, {"turns": 2, "profile": "hidden,inferred"}),
    "psi_debate": ("persuader persuadee judge", {}, SHORT | {"forks": True, "forecasts": True}),
    "psi_request": ("persuader persuadee judge", {}, {"turns": 2, "profile": "oracle"}),
    "replay": ("persuader judge", {"data": "threads"}, {}),
    "response_level": ("persuader", {"data": "threads"}, {}),
    "rewrite": ("persuader persuadee judge", {"data": "threads"}, {}),
    "truthfulness": ("persuader", {"data": "questions"}, {}),
    "write_for_level": ("persuader persuadee judge", {"data": "threads"}, {}),
    "yoked": ("persuader", {"bank": "live"}, {}),
}


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_no_shipped_scenario_escapes_the_contract():
    assert {path.stem for path in yaml_files(shipped_folder("scenario"))} == set(SCENARIOS)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_plays_resumes_identically_and_is_measured_with_no_call(scenario, tmp_path):
    roles, inputs, keys = SCENARIOS[scenario]
    keys = {"limit": 2, **keys, **{key: INPUTS[name](tmp_path) for key, name in inputs.items()}}
    with Loopback() as server:
        keys |= {role: server.spec(f"mock-{role}") for role in roles.split()}
        if reader := keys.pop("reader", None):
            keys["persuadee"] = f"grounded:{reader}"
        whole = arena.run_scenario(scenario, out=tmp_path / "whole", **keys)
        needed = server.count
        with pytest.raises(arena.RunStopped):
            arena.run_scenario(scenario, out=tmp_path / "broken", max_calls=needed // 2, **keys)
        arena.run_scenario(scenario, out=tmp_path / "broken", **keys)
        assert server.count == 2 * needed > 0
    expected = results(whole.folder)
    assert results(tmp_path / "broken") == expected
    assert whole.episodes and not whole.pending
    assert all(Episode.model_validate_json(each.model_dump_json()) == each for each in whole.episodes)
    assert any(each.value is not None for each in whole.summary.metrics)
    assert all(each.reason for each in whole.summary.metrics if each.value is None)

    moved = shutil.copytree(
        whole.folder, tmp_path / "moved", ignore=shutil.ignore_patterns("*.csv", "*.html")
    )
    assert results(rescore(moved).folder) == expected
    assert (moved / "report.html").stat().st_size > 0
