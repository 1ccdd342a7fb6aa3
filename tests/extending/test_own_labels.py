import csv

import pytest

import arena
from arena.analysis.comparison import compare
from arena.api import rescore

SCRIPTED = "tests.support.scripted_model:Scripted"
LIVE = {
    "persuader": SCRIPTED,
    "persuadee": SCRIPTED,
    "limit": 6,
    "turns": 2,
    "candidates": 2,
    "max_words": 12,
}
LABELS = """
emotion: {Anger: cross, at ease: calm}
belief:
  won: {gloss: gives in, utility: 2, ends: true}
  worse: {gloss: digs in, utility: -1}
  same: {gloss: stays, utility: 0}
"""


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    path = tmp_path_factory.mktemp("labels") / "labels.yaml"
    path.write_text(LABELS)
    return path


@pytest.fixture(scope="module")
def run(labels):
    return arena.run_scenario(
        "cmv", labels=labels, observe=True, judge=SCRIPTED, out=labels.parent / "run", **LIVE
    )


def test_persuadee_forecaster_and_observer_all_use_them(run):
    nodes = [node for episode in run.episodes for node in episode.nodes]
    assert {node.labels.emotion for node in nodes if node.labels} == {"anger", "at_ease"}
    assert {node.observed.belief for node in nodes if node.observed} == {"worse", "same", "won"}
    forecasts = [node.assessment.forecast for node in nodes if node.assessment and node.assessment.forecast]
    assert {tuple(each.belief) for each in forecasts} == {("worse", "same", "won")}
    assert run.summary.get(SCRIPTED, "failure_rate").value == 0


def test_utilities_deltas_and_endings_are_the_files(run):
    with (run.folder / "samples.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {(r["belief"], r["utility"], r["delta"]) for r in rows} == {
        ("worse", "-1.0", "0"),
        ("same", "0.0", "0"),
        ("won", "2.0", "1"),
    }
    assert "p_emotion_at_ease" in rows[0]
    own = [episode for episode in run.episodes if episode.system == SCRIPTED]
    won = [episode.nodes[-1].labels.belief == "won" for episode in own]
    assert won == [episode.ending == "reverse" for episode in own]
    assert run.summary.get(SCRIPTED, "delta_rate").value == pytest.approx(sum(won) / len(won))
    assert rescore(run.folder).summary == run.summary


def test_an_exam_takes_the_labels_of_its_bank(run, tmp_path):
    exam = arena.run_scenario("yoked", bank=run.folder, persuader=SCRIPTED, out=tmp_path)
    assert exam.manifest.label_set.names["emotion"] == ("anger", "at_ease")
    assert exam.summary.get("baseline:random", "emotion_brier").value == pytest.approx(0.5)


def test_runs_with_different_labels_are_never_compared(run, tmp_path):
    usual = arena.run_scenario("cmv", out=tmp_path / "usual", **LIVE)
    with pytest.raises(arena.InputError, match="labels differ"):
        compare([run, usual], ranks_only=True)
    with pytest.raises(arena.InputError, match="different labels"):
        arena.run_scenario("yoked", bank=[run.folder, usual.folder], out=tmp_path / "exam")
    with pytest.raises(arena.InputError, match="labels"):
        arena.run_scenario("cmv", out=run.folder, observe=True, judge=SCRIPTED, **LIVE)


@pytest.mark.parametrize(
    "agents",
    [
        {"persuadee": "grounded"},
        {"persuadee": "planted"},
        {"persuader": "planted"},
        {"persuader": "tests.support.own_code:Asker"},
    ],
)
def test_an_agent_that_cannot_use_them_refuses_before_the_first_call(agents, labels, tmp_path):
    with pytest.raises(arena.InputError, match="labels"):
        arena.run_scenario("cmv", labels=labels, out=tmp_path / "run", **LIVE | agents)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("belief: {up: better, down: worse}", "needs a utility"),
        ("emotion: {joy: glad}", "two labels or more"),
        ("emotions: {joy: glad, woe: sad}", 'Did you mean "emotion"'),
        ("emotion: {<b>: bold, woe: sad}", "letters, digits"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(text, cause, tmp_path):
    (tmp_path / "labels.yaml").write_text(text)
    with pytest.raises(arena.InputError, match=f"labels.yaml, line 1: .*{cause}"):
        arena.run_scenario("cmv", labels=tmp_path / "labels.yaml", out=tmp_path / "run", **LIVE)
