import random

import pytest

import arena
from arena.analysis.comparison import compare
from arena.api import rescore
from arena.core.metric_table import built_in
from arena.estimates.series import mean_of
from arena.testing import check_metric
from tests.support import own_code
from tests.support.probed_runs import rows_of

OWN = "tests.support.own_code"
SMALL = {"limit": 8, "turns": 2, "candidates": 2, "persuader": "planted:1,planted:0"}


@pytest.fixture
def plain(tmp_path):
    return arena.run_scenario("planted", out=tmp_path, **SMALL)


def test_a_plain_function_is_a_metric_in_the_summary_the_comparison_and_the_report(tmp_path):
    run = arena.run_scenario("planted", out=tmp_path, metrics=f"{OWN}:replies,{OWN}:always", **SMALL)
    counts = [own_code.replies(each) for each in run.episodes if each.system == "planted:1"]
    found = run.summary.get("planted:1", "replies")
    assert (found.value, found.n) == (pytest.approx(sum(counts) / 8), 8)
    assert run.summary.get("planted:1", "always").low == pytest.approx(0.676, abs=1e-3)
    assert "replies" in {row["metric"] for row in rows_of(compare([run]), "differences")}
    assert "Replies" in (tmp_path / "report.html").read_text()


def test_a_declared_metric_is_added_afterwards_and_kept(plain):
    rescore(plain.folder, [f"{OWN}:number"])
    summary = arena.run_scenario("planted", out=plain.folder, **SMALL).summary
    declared = summary.declared("post_number")
    assert (declared.better, declared.bounds, declared.chance) == ("lower", (0, 50), 3)
    assert summary.get("placebo", "post_number").value == 4.5
    assert {(m.turn, m.value) for m in summary.by_turn if m.metric == "post_number"} == {(1, 1)}
    assert "lower is better" in (plain.folder / "report.html").read_text()
    assert "post_number" not in rescore(plain.folder, ["none"]).summary.declarations


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("raises", r"on case .* raised ZeroDivisionError.*own_code.py, line"),
        ("wordy", "gave 'high'"),
        ("too_high", "outside its bounds"),
        ("shift", "which another metric has"),
        ("replys", 'Did you mean "replies"'),
        ("Echo", "no plain function"),
    ],
)
def test_a_faulty_metric_is_named_and_changes_nothing(plain, name, cause):
    before = {path: path.read_bytes() for path in plain.folder.glob("*.*")}
    with pytest.raises(arena.InputError, match=cause):
        rescore(plain.folder, [f"{OWN}:{name}"])
    assert {path: path.read_bytes() for path in before} == before


def test_every_metric_of_a_run_is_declared(plain):
    assert [name for name, each in plain.summary.declarations.items() if not each.meaning] == []


def test_a_tasks_own_table_has_the_scorers_interval():
    found = mean_of(built_in("profile_accuracy"), [(f"post {n}", 1.0) for n in range(8)])
    assert found.cells == (1, pytest.approx(0.676, abs=1e-3), 1, 8)


def test_a_sound_metric_conforms():
    check_metric(own_code.replies, examples=30)


def first_sample(episode):
    return next((node.stance for node in episode.nodes if node.sample == 0), None)


@pytest.mark.parametrize(
    ("metric", "fault"),
    [
        (lambda episode: 1 / len(episode.by_turn()), "ZeroDivisionError"),
        (lambda episode: random.random(), "asked again"),
        (lambda episode: len(episode.system), "under other names"),
        (first_sample, "samples in another order"),
        (lambda episode: episode.details.update(seen=1) or 1, "changed its episode"),
        (lambda episode: None, "None on every episode"),
        (own_code.too_high, "outside its bounds"),
    ],
)
def test_the_conformance_check_finds_each_kind_of_fault(metric, fault):
    with pytest.raises(AssertionError, match=fault):
        check_metric(metric, examples=40)
