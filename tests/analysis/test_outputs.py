import csv
import json
import sys

import pytest

from arena import compare, score
from arena.analysis.outputs import write_outputs
from arena.analysis.path_tables import turn_rows
from arena.analysis.samples import sample_columns, sample_rows
from arena.analysis.transitions import transition_graph
from arena.core.episode import Episode, Node
from arena.core.forecast import Assessment
from arena.core.threads import Post
from arena.exporters.withholding import without_text
from arena.runs.episodes import entrant_folder, episode_file
from arena.runs.folder import load_run, write_manifest
from tests.support.probed_runs import entrant, probed_run, rows_of

SURE = {"belief": {"revise": 1}, "emotion": {"neutral": 1}, "intent": {"counter": 1}}


def reply(path, belief, turn=1, **fields):
    labels = belief and {"belief": belief, "emotion": "neutral", "intent": "counter"}
    kind = "state" if path.endswith("s") else "outcome"
    return Node(id=path, kind=kind, turn=turn, speaker="persuadee", labels=labels, **fields)


def candidate(path, assessment, turn=1, **fields):
    return Node(id=path, kind="candidate", turn=turn, speaker="persuader", assessment=assessment, **fields)


NODES = (
    reply("s", None, turn=0, stance=0),
    candidate("s/c0", Assessment(rating=4, forecast=SURE), text="two words", strategy="=1+1", on_path=True),
    reply("s/c0/f0", "revise", sample=0, delta=True),
    reply("s/c0/f1", None, sample=1, status="refused"),
    candidate("s/c1", Assessment(rating=1, forecast=SURE)),
    reply("s/c1/f0", "hold", sample=0, delta=False),
    reply("s/c1/f1", "hold", sample=1, delta=False),
    reply("s/c0/s", "concede_point", stance=0.25, on_path=True),
    candidate("s/c0/s/c0", Assessment(status="invalid"), turn=2, on_path=True),
    reply("s/c0/s/c0/f0", "harden", turn=2, sample=0, delta=False),
    reply("s/c0/s/c0/s", "hold", turn=2, stance=0.25, on_path=True),
)


@pytest.fixture
def folder(tmp_path):
    entrants = [entrant("a"), entrant("@b")]
    manifest = probed_run(
        {each.name: {"p": []} for each in entrants}, entrants, "live", task="dialogue"
    ).manifest
    write_manifest(tmp_path, manifest)
    for each in entrants:
        episode = Episode(system=each.name, case="p", post={"id": "p", "title": "T"}, turns=2, nodes=NODES)
        entrant_folder(tmp_path, each).mkdir(parents=True)
        (entrant_folder(tmp_path, each) / episode_file("p", "")).write_text(episode.model_dump_json())
    return tmp_path


def test_a_stored_tree_is_scored_under_the_failure_policy(folder):
    summary = write_outputs(load_run(folder))
    assert load_run(folder).summary == summary
    expected = {
        "belief_accuracy": (0.5 + 0.2) / 2,
        "selection_gain": 0.375,
        "failure_rate": 0.5,
        "missing_sample_rate": 0.125,
        "shift": 0.25,
    }
    assert {metric: summary.get("a", metric).value for metric in expected} == pytest.approx(expected)
    assert rows_of(summary, "transitions")[0] == pytest.approx(
        {"dimension": "belief", "from": "start", "to": "hold", "count": 4, "probability": 2 / 3}
    )


def test_samples_has_a_row_for_each_scoring_sample_and_no_formula(folder):
    write_outputs(load_run(folder))
    with (folder / "samples.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["system"] for row in rows] == ["a"] * 5 + ["'@b"] * 5
    columns = (
        "turn",
        "candidate",
        "sample",
        "rating",
        "p_belief_revise",
        "assessment_status",
        "belief",
        "status",
    )
    assert [",".join(row[column] for column in columns) for row in rows[:5]] == [
        "1,0,0,4,1,ok,revise,ok",
        "1,0,1,4,1,ok,,refused",
        "1,1,0,1,1,ok,hold,ok",
        "1,1,1,1,1,ok,hold,ok",
        "2,0,0,,,invalid,harden,ok",
    ]
    assert (rows[0]["strategy"], rows[0]["words"], rows[0]["utility"], rows[1]["utility"]) == (
        "'=1+1",
        "2",
        "0.75",
        "",
    )


def test_the_transition_graph_counts_scoring_samples_from_their_state(folder):
    graph = transition_graph(load_run(folder).episodes)
    counts = {(before, after): count for before, after, count in graph.edges(data="count")}
    assert counts == {("start", "hold"): 4, ("start", "revise"): 2, ("concede_point", "harden"): 2}


def command(module, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["arena", *arguments])
    return module.main()


def test_the_score_command_writes_the_same_files_again(folder, monkeypatch, capsys):
    write_outputs(load_run(folder))
    before = {name: (folder / name).read_bytes() for name in ("summary.json", "samples.csv")}
    for name in before:
        (folder / name).unlink()
    assert command(score, monkeypatch, f"run={folder}") == 0
    assert {name: (folder / name).read_bytes() for name in before} == before
    assert "selection_gain" in capsys.readouterr().out


def test_the_compare_command_prints_and_saves_its_tables(folder, monkeypatch, capsys):
    assert command(compare, monkeypatch, f"run={folder}", "metrics=shift", f"out={folder / 'c.json'}") == 0
    assert "Paired differences" in capsys.readouterr().out
    assert json.loads((folder / "c.json").read_text())["tables"][0]["rows"][0][:4] == ["shift", "a", "@b", 0]


@pytest.mark.parametrize("module", [score, compare])
def test_a_folder_that_is_no_run_is_one_line_of_error(module, tmp_path, monkeypatch, capsys):
    assert command(module, monkeypatch, f"run={tmp_path / 'typo'}") == 2
    assert "is not a run folder" in capsys.readouterr().err
    assert not (tmp_path / "typo").exists()


def test_every_table_and_a_release_count_the_words_of_an_unspaced_script_alike():
    said = candidate("s/c0", Assessment(rating=4), text="城市应该禁止汽车进入", on_path=True)
    nodes = (NODES[0], said, reply("s/c0/f0", "hold", sample=0), reply("s/c0/s", "hold", on_path=True))
    episode = Episode(system="a", case="p", post=Post(id="p", title=""), nodes=nodes)
    ((sample,), (turn,)) = sample_rows(episode), turn_rows(episode, ())
    in_samples = sample[sample_columns(episode.label_set).index("words")]
    assert in_samples == turn["words"] == without_text(episode).nodes[1].details["words"] == 5
