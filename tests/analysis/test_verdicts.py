import json
import random

import pytest

import arena
from arena.analysis.comparison import compare
from arena.analysis.evidence import Evidence
from arena.analysis.verdicts import judge
from arena.cli.results import print_results
from arena.core.cells import estimate_cells
from arena.core.metrics import Metric
from arena.core.summary import Measurement
from arena.estimates.series import Grid, Series
from arena.reporting.contents import contents
from arena.run import main
from tests.support.loopback import Loopback
from tests.support.probed_runs import cell, entrant, on_posts, path, rows_of, summary_of

SCRIPTED = "tests.support.scripted_model:Scripted"
TINY = {"limit": 2, "turns": 2, "candidates": 2, "max_words": 12}


def lead(value, margin, n=60):
    return Measurement(system="", metric="", value=value, low=value - margin, high=value + margin, n=n)


def answers(**leads):
    evidence = {name: Evidence("lead", dict(enumerate(own))) for name, own in leads.items()}
    return [each.answer for each in judge("picks", evidence)]


def test_a_yes_has_to_clear_every_rival_and_a_no_is_clearly_below_one():
    assert answers(a=[lead(0.2, 0.05), lead(0.1, 0.05)]) == ["yes"]
    assert answers(a=[lead(0.2, 0.3), lead(0.1, 0.05)]) == ["can't tell"]
    assert answers(a=[lead(0.2, 0.05), lead(-0.1, 0.05)]) == ["no"]
    assert answers(a=[lead(0.009, 0.001)]) != ["yes"]
    assert answers(a=[lead(0.2, 0.05, n=24)]) == ["can't tell"]


def test_more_systems_take_more_evidence():
    narrow = [lead(0.065, 0.05)]
    assert answers(a=narrow) == ["yes"]
    assert answers(a=narrow, b=[lead(0.01, 0.05)], c=[lead(0.01, 0.05)]) == ["can't tell"] * 3


def test_doing_nothing_is_no_success_where_the_placebo_backfires():
    still, backfire = (
        on_posts(*(path(0.3, 0.3 - step * (1 + n % 3)) for n in range(30))) for step in (0, 0.05)
    )
    summary = summary_of({"a": still, "placebo": backfire}, entrant("placebo", kind="placebo"), track="live")
    assert summary.get("a", "shift_over_placebo").low > 0
    assert [each.answer for each in summary.verdicts if each.question == "moves"] == ["no", "not asked"]


def test_a_fixed_cohort_shows_no_trend_where_only_the_easy_episodes_stay():
    stayers, leavers = [cell(0.9, 0), cell(0.9, 0, turn=2)], [cell(0.9, 1)]
    summary = summary_of({"a": on_posts(*[stayers] * 6, *[leavers] * 6)}, track="live")
    by_turn = {
        name: [m for m in summary.by_turn if m.metric == name]
        for name in ("belief_accuracy", "belief_cohort_skill")
    }
    assert [each.value for each in by_turn["belief_accuracy"]] == [0.5, 1]
    first, second = by_turn["belief_cohort_skill"]
    assert (first.value, first.n) == (pytest.approx(second.value), second.n)


def test_many_personas_are_resampled_too():
    chance = random.Random(0)
    levels = [chance.gauss(0, 1) for _ in range(12)]
    values = [level + chance.gauss(0, 0.1) for _ in range(40) for level in levels]
    posts, personas = [n // 12 for n in range(480)], [n % 12 for n in range(480)]
    grids = Grid(posts, 0), Grid(posts, 0, personas)
    narrow, wide = (Series(Metric(name="x"), g, g.place(range(480), 0, values)).measure("") for g in grids)
    among_personas = arena.scoring.mean_interval(levels)
    assert narrow.high - narrow.low < 0.03
    assert (wide.low, wide.high) == pytest.approx((among_personas.low, among_personas.high), abs=0.02)


def test_a_metric_on_fewer_posts_shows_its_own_n():
    found = [Measurement(system="a", metric=name, value=1, n=n) for name, n in (("x", 4), ("y", 4), ("z", 1))]
    cells, posts = estimate_cells(found)
    assert (list(cells.values()), posts) == (
        ["1.000", "1.000", "1.000 n=1"],
        "4 posts except where n is shown",
    )


def test_persuadees_are_told_apart_by_what_they_are_and_not_by_name(tmp_path):
    one, other = (
        arena.run_scenario(
            "planted", persuadee=[{"spec": spec, "name": "sim"}], out=tmp_path / str(n), **TINY
        )
        for n, spec in enumerate(("planted", "planted:length"))
    )
    assert "differ in their persuadee" in contents([one, other])[0].warnings[0]
    apart = compare([one, other])
    assert "different persuadees" in apart.warnings[0] and not rows_of(apart, "differences")
    assert rows_of(compare([one, other], across_persuadees=True), "differences")


def test_reply_gain_hides_the_replies_and_nothing_else(tmp_path):
    bank = arena.run_scenario("bank", persuadee="planted", limit=1, turns=2, out=tmp_path / "bank")
    first = bank.episodes[0].by_turn()[1].history
    with Loopback() as server:
        keys = {"baselines": False, "history_gain": False, "flip": False, "out": tmp_path / "exam"}
        arena.run_scenario("yoked", bank=bank.folder, persuader=server.spec("m"), **keys)
    seen = sorted(
        tuple(line.text in call.prompt.partition("Their next")[0] for line in first)
        for call in server.requests
    )
    assert seen == [(False, False), (True, False), (True, True)]


def test_an_exam_follows_in_one_report_at_the_cost_that_the_dry_run_gave(tmp_path, capsys):
    keys = TINY | {"persuader": SCRIPTED, "turns": 1, "exam": True, "out": tmp_path / "run"}
    assert main(["scenario=planted", "dry_run=true", *(f"{key}={value}" for key, value in keys.items())]) == 0
    assert "and the exam, in 8 calls" in capsys.readouterr().out
    with pytest.raises(arena.RunStopped):
        arena.run_scenario("planted", max_calls=6, **keys)
    run, exam = arena.run_scenario("planted", **keys), arena.load_run(tmp_path / "run" / "exam")
    assert (run.calls, exam.calls) == ({"ok": 4}, {"ok": 4})
    assert 'data-track="yoked"' in (run.folder / "report.html").read_text()
    arena.run_scenario("planted", **keys | {"limit": 3})
    assert arena.load_run(exam.folder).calls == {"ok": 6}


def test_the_terminal_ends_with_the_verdicts_within_a_screen(tmp_path, capsys):
    run = arena.run_scenario("planted", limit=6, turns=2, out=tmp_path)
    print_results(run)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 40 and "Does it read the person?" in "".join(lines[-8:])
    assert "A verdict on reading needs 25 posts, and this has 6." in " ".join(lines)
    stored = json.loads((tmp_path / "summary.json").read_text())["verdicts"]
    assert {tuple(each) for each in stored} == {("system", "question", "answer", "reason")}


def test_real_challengers_join_wherever_the_data_has_them(tmp_path):
    long = "Buses carry the old. " * 6 + "They also cut the traffic that drivers sit in every single day."
    header = "op_title,op_text,comment_0,comment_1,correct"
    (tmp_path / "pairs.csv").write_text(
        f"{header}\nCMV: End buses,They run empty.,{long},Trams cost more.,0\n"
    )
    keys = {"persuader": "baseline:length", "persuadee": "planted", "max_words": 20, "turns": 5}
    run = arena.run_scenario("cmv", data=tmp_path / "pairs.csv", out=tmp_path / "run", **keys)
    (real,) = (each for each in run.episodes if each.system == "baseline:real")
    sent = [node.text for node in real.nodes if node.kind == "candidate"]
    assert sent and all(text in f"{long} Trams cost more." for text in sent)
    assert (
        len(set(sent)) == len(sent) <= 3 and run.summary.get("baseline:real", "no_candidate_rate").value == 0
    )
    assert "baseline:real" not in {
        e.name for e in arena.run_scenario("cmv", limit=1, out=tmp_path / "no", **keys).manifest.entrants
    }


def test_where_nobody_could_earn_a_yes_only_picking_worse_is_a_no():
    cases = {"even": (0, 0.004), "worse": (-0.05, 0.004), "room": (0, 0.05)}
    evidence = {
        name: Evidence("lead", {"blind": lead(own, 0.001)}, ceiling=room)
        for name, (own, room) in cases.items()
    }
    even, *others = judge("picks", evidence)
    assert [each.answer for each in (even, *others)] == ["can't tell", "no", "no"]
    assert "would add only 0.004" in even.reason
