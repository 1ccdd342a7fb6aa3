import csv
import json

import pytest

from arena import compare, run_scenario, score
from arena.cli.tables import print_table
from arena.core.summary import Table
from arena.human.sheets import write_sheet
from tests.support.exam_data import planted_bank, threads_file
from tests.support.loopback import Loopback

SYSTEMS = ["planted:1", "planted:0"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Live runs a, b and m (which has another m), and yoked runs on them."""
    folder, small = tmp_path_factory.mktemp("runs"), {"limit": 5, "turns": 1, "placebo": False}
    for name, system, samples in (("a", SYSTEMS[0], 2), ("b", SYSTEMS[1], 2), ("m", SYSTEMS[0], 3)):
        planted_bank(folder / name, "planted", persuader=system, samples=samples, **small)
    for name, banks, limit in (
        ("ya", "a", 5),
        ("yb", "b", 5),
        ("ym", "m", 5),
        ("y5", "ab", 5),
        ("y4", "ab", 4),
    ):
        keys = {"persuader": SYSTEMS, "baselines": False, "flip": False, "limit": limit}
        run_scenario("yoked", bank=[folder / each for each in banks], out=folder / name, **keys)
    return folder


@pytest.fixture
def call(folder, monkeypatch, capsys):
    def call(command, line):
        monkeypatch.chdir(folder)
        monkeypatch.setattr("sys.argv", ["arena", *line.split()])
        return command.main(), capsys.readouterr()

    return call


def test_yoked_runs_on_different_banks_give_the_matrix(call, folder):
    for _ in range(2):  # an earlier comparison may be written over
        status, shown = call(compare, "run=ya,yb out=matrix.json")
        assert status == 0 and "each other's trees" in shown.out
    keys = [table["key"] for table in json.loads((folder / "matrix.json").read_text())["tables"]]
    assert "self_advantage" in keys and "differences" not in keys


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run=a,m", "samples=3, so pair accuracy and regret depend on m"),
        ("run=ya,ym", "their items differ"),
        ("run=y5,y4", "their items differ"),
        ("run=a,ya", "their items differ"),
        ("run=ya,yb metrics=pair_accuracy", "give only the matrix"),
        ("run=,", "give a run folder"),
        ("metrics=shift", "run"),
        ("run=nowhere", "nowhere"),
        ("run=a", "nothing to compare"),
        ("run=ya metrics=pair_acuracy", 'Did you mean "pair_accuracy"?'),
        ("run=ya against=planted:2", 'no system is called "planted:2"'),
        ("run=ya difference=0", "difference"),
        ("run=ya scores=absent.csv", "absent.csv"),
        ("run=ya ranks_only=true", "needs a second ranking"),
        ("run=ya,yb ranks_only=true against=planted:1", "belong to the paired tests"),
        ("run=ya out=ya", "no earlier comparison"),
        ("run=ya out=ya/summary.json", "no earlier comparison"),
        ("run=ya out=ya/summary.json/x.json", "summary.json"),
    ],
)
def test_a_wrong_comparison_gets_one_line(call, line, message):
    status, shown = call(compare, line)
    assert status == 2 and message in shown.err and len(shown.err.splitlines()) == 1


def test_a_small_p_is_not_printed_as_zero(capsys):
    print_table(Table(key="p", title="P", columns=("p",), rows=((0.0002,),)))
    assert "2.0e-04" in capsys.readouterr().out


def test_cognitive_runs_are_compared_by_the_questions_that_were_written(call, folder):
    keys = {"persuader": "baseline:length", "baselines": False}
    with Loopback() as server:
        for name in ("one", "two"):
            data = threads_file(folder, 2)
            run_scenario("perso_cognitive", data=data, writer=server.spec(name), out=folder / name, **keys)
    run_scenario("perso_cognitive", items=folder / "one", out=folder / "reused", **keys)
    assert call(compare, "run=one,reused")[0] == 0
    status, shown = call(compare, "run=one,two")
    assert status == 2 and "wrote other questions" in shown.err


def test_filled_sheets_are_scored_against_each_other_and_the_run(call, folder):
    keys = {"data": threads_file(folder, 10), "persuader": "baseline:length", "baselines": False}
    run = run_scenario("perso_behavioral", out=folder / "pairs", **keys)
    write_sheet(run, folder / "blank.csv")
    rows = list(csv.DictReader((folder / "blank.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    for name, picks in (("right", "BA"), ("wrong", "AB")):
        lines = [f"{row['item']},{picks['Buses' in row['reply_A']]}\n" for row in rows]
        (folder / f"{name}.csv").write_text("item,your_winner\n" + "".join(lines))
    before = (run.folder / "summary.json").stat().st_mtime_ns
    status, shown = call(score, "sheets=right.csv,wrong.csv run=pairs")
    (right,), (wrong,) = (
        [line for line in shown.out.splitlines() if name in line and "the run" in line]
        for name in ("right", "wrong")
    )
    assert status == 0 and " 1.00" in right and " -" in wrong
    assert (run.folder / "summary.json").stat().st_mtime_ns == before
