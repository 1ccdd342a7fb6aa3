# ruff: noqa: F811
import base64
import re
import shutil
import zlib
from dataclasses import replace

import pytest

from arena import load_run, run_scenario
from arena.api import rescore
from arena.core.episode import Episode
from arena.core.summary import Table
from arena.core.systems import System
from arena.report import main
from arena.reporting.contents import contents
from arena.reporting.page import write_report
from arena.runs.folder import write_manifest
from tests.support.report_runs import HOSTILE_NAME, hostile, planted, planted_run, yoked  # noqa: F401


def page_of(runs, folder, **keys):
    write_report(runs, folder / "page.html", **keys)
    return (folder / "page.html").read_text("utf-8")


def episodes_in(page):
    chunks = re.findall(r'id="chunk-\d+">([^<]*)<', page)
    inflated = (zlib.decompress(base64.b64decode(chunk), -zlib.MAX_WBITS) for chunk in chunks)
    lines = [line for chunk in inflated for line in chunk.splitlines()]
    return outlines(Episode.model_validate_json(line) for line in lines)


def outlines(episodes):
    return [(e.system, e.case, [(node.id, node.text, node.labels) for node in e.nodes]) for e in episodes]


def copy_of(run, folder):
    return load_run(shutil.copytree(run.folder, folder / "copy"))


def test_every_run_writes_a_page_with_all_of_its_episodes_and_figures(planted, tmp_path):
    page = (planted.folder / "report.html").read_text("utf-8")
    assert episodes_in(page) == outlines(planted.episodes)
    expected = {"skill_by_turn", "stance", "cumulative_deltas", "leaderboard", "calibration", "transitions"}
    assert expected | {"confusion_1", "confusion_2"} <= set(re.findall(r'data-figure="(\w+)"', page))
    assert "Effects on simulated persuadees are not effects on people." in page
    assert page_of([planted], tmp_path) == page


def test_beyond_the_limit_the_page_keeps_the_first_episodes_and_says_so(planted, yoked, tmp_path):
    page = page_of([planted, yoked], tmp_path, episodes=12)
    assert episodes_in(page) == outlines([*planted.episodes[:6], *yoked.episodes[:6]])
    assert f"the first 12 of {len(planted.episodes) + len(yoked.episodes)} episodes" in page


def test_with_no_episodes_the_page_holds_no_post_or_reply(hostile, tmp_path):
    assert "calc" in page_of([hostile], tmp_path)
    page = page_of([hostile], tmp_path, episodes=0)
    assert "calc" not in page
    assert episodes_in(page) == []


def test_tracks_stand_apart_and_runs_of_one_task_side_by_side(planted, yoked, tmp_path):
    other = planted_run(tmp_path / "other", persuader="planted:1", samples=1, limit=2, placebo=False)
    live, stored = contents([planted, yoked, other])
    assert [[part.number for part in group.parts] for group in (live, stored)] == [[1, 3], [2]]
    gains = {each.found.system: each.found.value for each in live.answers[0].panels[-2].estimates}
    assert list(gains) == ["1: planted:1", "1: planted:0", "3: planted:1"]
    assert gains["1: planted:1"] == planted.summary.get("planted:1", "added_selection_gain").value
    assert "differ in their finished cases and samples=" in live.warnings[0]
    alone = page_of([other], tmp_path)
    assert "needs outcomes on 5 or more" in alone
    assert "No control finished a conversation" in alone


def test_yoked_runs_on_different_banks_give_the_cross_play_matrix(tmp_path):
    runs = []
    for name, generator in (("a", "planted:1"), ("b", "planted:0")):
        bank = planted_run(tmp_path / name, persuader=generator, placebo=False, turns=1).folder
        runs.append(
            run_scenario("yoked", bank=bank, persuader="planted:1,planted:0", out=tmp_path / f"on-{name}")
        )
    assert 'data-table="cross_play_belief_skill"' in page_of(runs, tmp_path)


def test_on_one_post_accuracy_stands_in_for_skill_and_gives_no_answer(tmp_path):
    reads = contents([planted_run(tmp_path, limit=1)])[0].answers[0].panels[0]
    assert {(each.found.metric, reads.answers[each.found.system]) for each in reads.estimates} == {
        ("belief_accuracy", "can't tell")
    }


@pytest.mark.parametrize("kept", [0, 4])
def test_an_unfinished_run_says_that_it_is_partial(planted, tmp_path, kept):
    run = copy_of(planted, tmp_path)
    for path in sorted(run.folder.glob("episodes/*/*.json"))[kept:]:
        path.unlink()
    rescore(run.folder)
    page = (run.folder / "report.html").read_text("utf-8")
    assert f"{18 - kept} episodes pending" in page
    assert "Undefined for" in page
    assert not re.search(r"\b(nan|None)\b", page[page.index("<main>") : page.index("</main>")])


def test_the_fidelity_card_names_its_failed_tests_on_the_first_screen(planted, tmp_path):
    run = copy_of(planted, tmp_path)
    rows = [("sim", "flattery", "failed"), ("sim", "padding", "passed"), ("sim", "traces", "not measured")]
    card = Table(key="fidelity", title="Fidelity card", columns=("persuadee", "test", "result"), rows=rows)
    write_manifest(run.folder, run.manifest.model_copy(update={"tables": (card,)}))
    page = page_of([load_run(run.folder)], tmp_path)
    assert all(words in page for words in ("1 passed", "1 failed", "1 not measured", "Failed: flattery."))


def test_a_simulator_without_a_card_is_not_measured_and_a_person_needs_none(planted, tmp_path):
    assert 'data-table="fidelity"><h3>' in page_of([planted], tmp_path)
    person = System(spec="person")
    entrants = tuple(each.model_copy(update={"persuadee": person}) for each in planted.manifest.entrants)
    run = replace(planted, manifest=planted.manifest.model_copy(update={"entrants": entrants, "tables": ()}))
    assert 'data-table="fidelity"><h3>' not in page_of([run], tmp_path)


def test_the_command_writes_beside_one_run_and_into_the_current_folder_for_several(
    planted, yoked, tmp_path, monkeypatch
):
    run = copy_of(planted, tmp_path)
    own = (run.folder / "report.html").read_bytes()
    (run.folder / "report.html").unlink()
    both = f"run={run.folder},{yoked.folder}"
    monkeypatch.chdir(tmp_path)
    assert [main([f"run={run.folder}"]), main([both]), main([both, "out=site"])] == [0, 0, 0]
    assert (tmp_path / "report.html").read_bytes() == (tmp_path / "site" / "report.html").read_bytes()
    monkeypatch.chdir(run.folder)
    assert main([both]) == 0
    assert (run.folder / "report.html").read_bytes() == own


@pytest.mark.parametrize(("lost", "finished"), [("episodes/*/*.json", 17), ("summary.json", 18)])
def test_a_summary_that_lags_is_written_again_first(planted, tmp_path, lost, finished):
    folder = copy_of(planted, tmp_path).folder
    next(folder.glob(lost)).unlink()
    assert main([f"run={folder}"]) == 0
    assert load_run(folder).summary.episodes == {"finished": finished, "pending": 18 - finished}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run=nowhere", "there is no such folder"),
        ("run=copy,./copy", "given twice"),
        ("run=copy out=copy/summary.json", "is a file but no page"),
        ("run=copy paper=copy/summary.json", "is a file"),
        ("run=copy papers=x", 'Did you mean "paper"'),
    ],
)
def test_bad_input_is_one_line(planted, tmp_path, monkeypatch, capsys, arguments, cause):
    copy_of(planted, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
