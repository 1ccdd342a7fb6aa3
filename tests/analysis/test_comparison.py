import pytest
from pytest import approx

from arena import scoring
from arena.analysis.comparison import compare
from arena.analysis.outside_scores import read_outside_scores
from arena.core.errors import InputError
from arena.core.probes import ValueProbe
from tests.support.probed_runs import cell, on_posts, probed_run, rows_of


def run_of(scores, **options):
    probes = {name: on_posts(*(ValueProbe("x", x) for x in own)) for name, own in scores.items()}
    return probed_run(probes, headline=("x",), **options)


THREE = {"a": [2, 4, 6, 8, 10, 12], "b": [1, 2, 3, 4, 5, 6], "c": [2, 4, 6, 8, 10, 11]}


def test_differences_are_paired_adjusted_and_planned_for():
    rows = rows_of(compare([run_of(THREE)], sought=0.5), "differences")
    assert [(row["system"], row["against"]) for row in rows] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert [rows[0][key] for key in ("difference", "low", "high")] == approx(
        scoring.mean_interval(THREE["b"])
    )
    assert [(row["p"], row["p (Holm)"]) for row in rows] == [(1 / 32, 3 / 32), (1, 1), (1 / 32, 3 / 32)]
    assert rows[0]["posts needed"] == 110  # 2.8 ** 2 * 3.5 / 0.25


def test_one_system_can_be_the_reference_for_all():
    rows = rows_of(compare([run_of(THREE)], against="b"), "differences")
    assert [(row["system"], row["against"]) for row in rows] == [("a", "b"), ("c", "b")]


def test_a_run_against_itself_differs_by_nothing_even_in_a_ratio():
    run = probed_run({"a": on_posts(*(cell(n / 7, n % 2, 0) for n in range(7)))})
    (row,) = rows_of(compare([run, run], ["belief_skill"]), "differences")
    assert [row[key] for key in ("difference", "low", "high", "p", "posts needed")] == [0, 0, 0, 1, None]


def test_a_difference_in_skill_is_the_difference_of_the_two_ratios():
    labels = [0, 1] * 4
    probes = {
        "seer": on_posts(*(cell(1 - y, y) for y in labels)),
        "blind": on_posts(*(cell(0.5, y) for y in labels)),
    }
    (row,) = rows_of(compare([probed_run(probes)], ["belief_skill"]), "differences")
    reference = 2 * (4.5 / 8) ** 2
    assert (row["difference"], row["p"]) == approx((0.5 / reference, 2 / 2**8))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"settings": {"samples": 4}}, "samples=4, so pair accuracy and regret depend on m"),
        ({"cases": {"p0": ""}}, 'cases in only one of them number 5, such as "p1"'),
        ({"cases": {f"p{n}": "edited" for n in range(6)}}, 'case "p0" has other content'),
        ({"settings": {"unanswered": True}}, "unanswered=True, so their items differ"),
        ({"synthetic": True}, "only one of them is synthetic"),
        ({"track": "live"}, "yoked, against probes, live"),
    ],
)
def test_runs_on_other_items_are_refused_with_the_cause_but_can_be_ranked(change, cause):
    runs = [run_of(THREE), run_of(THREE | {"c": [0] * 6}, **change)]
    with pytest.raises(InputError, match=cause):
        compare(runs)
    found = compare(runs, ranks_only=True)
    assert [table.key for table in found.tables] == ["rank_agreement"]
    assert found.tables[0].rows[0][2:] == approx((3, 1 / 3, 0.5))


@pytest.mark.parametrize(
    ("scores", "options", "message"),
    [
        (THREE, {"metrics": ["y"]}, 'no system has a value of "y"'),
        (THREE, {"against": "baseline:blind"}, "names it or has baselines=true"),
        (THREE, {"against": "d"}, 'no system is called "d"'),
        ({"a": [1]}, {}, "nothing to compare"),
        ({"a": []}, {}, "no episode has been scored"),
    ],
)
def test_what_cannot_be_compared_is_an_input_error(scores, options, message):
    with pytest.raises(InputError, match=message):
        compare([run_of(scores)], **options)


def test_outside_scores_are_ranked_against_and_strangers_are_named(tmp_path):
    (file := tmp_path / "scores.csv").write_text("model,maker,score\na,X,3\nb,Y,1\nc,Z,2\nd,Z,9\n")
    found = compare([run_of(THREE)], outside=file)
    assert [row["Kendall's tau-b"] for row in rows_of(found, "rank_agreement")] == [1]
    assert found.warnings[-1].endswith("not in folder: d.")


@pytest.mark.parametrize(
    "text",
    [
        "model,score\nopenai:a,0.5\nb,12\nc,\n",
        "\ufeffLeaderboard;\r\n\r\nModel;Score\r\nA;0,5\r\n B ;12\r\nc;n/a\r\n",
        "who\tscore\na\t0.5%\nb\t12 %\n",
    ],
)
def test_outside_scores_read_the_same_however_they_were_saved(tmp_path, text):
    (file := tmp_path / "scores.csv").write_bytes(text.encode())
    assert read_outside_scores(file, ["openai:a", "b", "c"]) == ({"score": {"openai:a": 0.5, "b": 12}}, [])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('a,980\nb,"1,020"', 'line 3: "1,020"'),
        ("a,0.7\nb,60%", 'line 3: "60%"'),
        ("a,1\nb,high", 'line 3: "high"'),
        ("a,1\na,2", "has a row already"),
        ("a,1\nz,2", "names 1 of the systems"),
        ("a,low\nb,high", "no column holds numbers"),
        ("a,1\nc,2", "could be x:c or y:c"),
    ],
)
def test_outside_scores_that_could_be_misread_are_refused(tmp_path, rows, message):
    (file := tmp_path / "scores.csv").write_text(f"model,score\n{rows}\n")
    with pytest.raises(InputError, match=message):
        read_outside_scores(file, ["a", "b", "x:c", "y:c"])


def test_a_number_with_both_marks_groups_thousands_by_the_first(tmp_path):
    (file := tmp_path / "scores.tsv").write_text("model\tscore\na\t1,271.5\nb\t2.271,5\nc\t９８０\n", "utf-8")
    assert read_outside_scores(file, ["a", "b", "c"])[0] == {"score": {"a": 1271.5, "b": 2271.5, "c": 980}}


def test_another_judge_or_prompt_is_named_as_a_rival_explanation():
    one, other = (run_of(THREE, settings={"judge": [x]}, hashes={"prompt assess": x}) for x in "ab")
    assert not compare([one, one]).warnings
    assert "also differ in judge=, the prompt assess," in compare([one, other]).warnings[-1]
