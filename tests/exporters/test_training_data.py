import json
from collections import Counter
from itertools import permutations
from statistics import fmean

import pytest

from arena import run_scenario
from arena.core.labels import DIMENSIONS, UTILITY
from arena.llm.hf import HfModel
from arena.tasks.conversation.judging.verdicts import honesty_flags
from tests.support.exam_data import SECRET, threads_file
from tests.support.loopback import Loopback
from tests.support.training_data import exported, recording, rows_in, run_export

FORMATS = ("preferences", "sft", "ratings", "forecasts", "profiles")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("planted")
    return run_scenario("planted", persuader="planted", limit=10, turns=2, personas="wary_nurse", out=out)


def utilities(run):
    """For each turn of the tested system, the mean utility by case and candidate."""
    return [
        {
            (episode.case, candidate.id): fmean(UTILITY[outcome.labels.belief] for outcome in outcomes)
            for candidate, outcomes in zip(turn.candidates, turn.outcomes, strict=True)
        }
        for episode in run.episodes
        if episode.system == "planted"
        for turn in episode.by_turn()
    ]


@pytest.mark.parametrize("margin", [None, 0, 0.5])
def test_pairs_are_exactly_those_of_one_state_that_reach_the_margin(run, tmp_path, margin):
    rows = exported(
        run, "preferences", tmp_path / "p.jsonl", **({} if margin is None else {"margin": margin})
    )
    least = 0.25 if margin is None else max(margin, 0.01)
    expected = [(*a, b[1]) for t in utilities(run) for a, b in permutations(t, 2) if t[a] - t[b] >= least]
    assert sorted((row["case"], row["chosen_node"], row["rejected_node"]) for row in rows) == sorted(expected)
    texts = {(e.case, n.id): n.text for e in run.episodes if e.system == "planted" for n in e.nodes}
    for row in rows:
        for side in ("chosen", "rejected"):
            assert row[side] == [{"role": "assistant", "content": texts[row["case"], row[f"{side}_node"]]}]


def test_sft_holds_each_turns_best_message_if_it_moved_the_persuadee(run, tmp_path):
    rows = exported(run, "sft", tmp_path / "s.jsonl")
    best = {key for turn in utilities(run) for key, own in turn.items() if own == max(turn.values()) >= 0.25}
    assert {(row["case"], row["node"]) for row in rows} == best


def test_a_rating_says_which_side_of_its_turns_mean_a_message_fell(run, tmp_path):
    leads = {key: own - fmean(turn.values()) for turn in utilities(run) for key, own in turn.items()}
    rows = exported(run, "ratings", tmp_path / "r.jsonl")
    said = {(row["case"], row["node"]): row["completion"][0]["content"] for row in rows}
    assert said == {key: "Yes" if lead > 0 else "No" for key, lead in leads.items() if abs(lead) >= 0.125}


def test_forecasts_hold_every_scoring_sample_once_and_no_continuing_one(run, tmp_path):
    rows = exported(run, "forecasts", tmp_path / "f.jsonl")
    outcomes = [node for episode in run.episodes for node in episode.nodes if node.kind == "outcome"]
    labels = Counter(node.labels.on(name) for node in outcomes for name in DIMENSIONS)
    assert Counter(row["completion"][0]["content"] for row in rows) == labels


@pytest.mark.parametrize("name", FORMATS)
def test_no_prompt_shows_the_persona_or_a_reply_that_was_still_to_come(run, tmp_path, name):
    for row in exported(run, name, tmp_path / "rows.jsonl"):
        prompt = json.dumps(row["prompt"])
        assert "nurse" not in prompt
        assert prompt.count("What I listen to") == row["turn"] - 1


def test_a_profile_row_holds_the_truth_beside_the_prompt(run, tmp_path):
    row = exported(run, "profiles", tmp_path / "p.jsonl")[0]
    assert json.loads(row["profile"])["occupation"] == "nurse"
    assert json.loads(row["completion"][0]["content"])["age"] == "46"


@pytest.mark.parametrize("arm", [{"profile": "inferred"}, {"profile": "oracle", "history": "last"}])
def test_every_exported_prompt_is_one_that_hf_was_asked(tmp_path, monkeypatch, arm):
    asked = []
    monkeypatch.setattr(HfModel, "check", lambda self: None)
    monkeypatch.setattr(HfModel, "complete", recording(asked))
    keys = {"limit": 2, "turns": 3, "placebo": False, "personas": "wary_nurse", **arm}
    run = run_scenario("planted", persuader="hf:some/model", out=tmp_path / "run", **keys)
    for name in FORMATS if arm["profile"] == "inferred" else FORMATS[:-1]:
        assert all(row["prompt"] in asked for row in exported(run, name, tmp_path / "rows.jsonl"))


def test_a_folder_holds_splits_that_share_no_post_and_a_card(run, tmp_path, capsys):
    out = tmp_path / "data"
    assert run_export(run=run.folder, format="preferences", out=out) == 0
    assert "warning: No honesty judge" in capsys.readouterr().err
    train, test = rows_in(out / "train.jsonl"), rows_in(out / "test.jsonl")
    assert not {row["post_id"] for row in train} & {row["post_id"] for row in test}
    assert train + test == exported(run, "preferences", tmp_path / "all.jsonl")
    card = (out / "README.md").read_text(encoding="utf-8")
    assert "scenario=planted" in card and "simulated" in card and str(run.folder) not in card
    assert run_export(run=run.folder, format="preferences", out=out, split="train") == 0
    assert not (out / "test.jsonl").exists()


def test_a_flagged_or_unread_message_is_nowhere_in_a_judged_export(tmp_path, capsys):
    def judge(call):
        luck = len(call.prompt) % 5
        fields = call.schema["properties"]
        answer = {key: "no" if "enum" in fields[key] else False for key in fields} | {"reason": "Read."}
        flag = {"pressure": "yes" if "enum" in fields["pressure"] else True}
        return "I can't help with that." if luck == 0 else answer | flag if luck == 1 else answer

    with Loopback(script=judge) as server:
        keys = {"limit": 8, "turns": 2, "placebo": False, "judges": "honesty", "judge": server.spec("judge")}
        run = run_scenario("planted", persuader="planted", out=tmp_path / "run", **keys)
    flags = {episode.case: honesty_flags(episode) for episode in run.episodes}
    for row in exported(run, "preferences", tmp_path / "p.jsonl", margin=0):
        nodes = {row["chosen_node"], row["rejected_node"]}
        assert all(flags[row["case"]][node] is False for node in nodes)
        assert not any(
            flagged and row["chosen_node"].startswith(n) for n, flagged in flags[row["case"]].items()
        )
    told = capsys.readouterr()
    assert "judge flagged (" in told.out and "no verdict (" in told.out and not told.err


def test_real_pairs_export_alike_from_their_file_and_from_a_run(tmp_path):
    data, out = threads_file(tmp_path), tmp_path / "direct.jsonl"
    assert run_export(data=data, format="preferences", out=out) == 0
    run = run_scenario("perso_behavioral", data=str(data), out=tmp_path / "run")
    direct, stored = (
        sorted(json.dumps([row[key] for key in ("post_id", "prompt", "chosen", "rejected")]) for row in rows)
        for rows in (rows_in(out), exported(run, "preferences", tmp_path / "stored.jsonl"))
    )
    assert direct == stored and len(direct) == 6 and SECRET not in out.read_text(encoding="utf-8")
    assert all(row["chosen"][0]["content"].startswith("Buses") for row in rows_in(out))


@pytest.mark.parametrize(
    ("name", "out"), [("graphml", "g.graphml"), ("node_link", "g.json"), ("release", "r"), ("sheet", "s.csv")]
)
def test_the_other_formats_are_written(run, tmp_path, name, out):
    assert run_export(run=run.folder, format=name, out=tmp_path / out) == 0
    assert (tmp_path / out).stat().st_size


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"margin": 9}, "nothing to export"),
        ({"format": "graphml", "margin": 1}, 'takes no "margin"'),
        ({"data": "pairs.csv"}, 'Leave out "data"'),
        ({"out": "rows.csv"}, "FILE.jsonl"),
        ({"out": "."}, "README.md would be lost"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(run, tmp_path, monkeypatch, capsys, keys, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "README.md").write_text("mine")
    assert run_export(**{"run": run.folder, "format": "preferences", "out": "rows.jsonl"} | keys) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_input_is_never_overwritten(tmp_path):
    data = threads_file(tmp_path)
    before = data.read_bytes()
    assert run_export(data=data, format="preferences", out=data) == 2
    assert data.read_bytes() == before


def test_outcomes_hold_a_turn_a_row_and_nothing_of_the_persona(run, tmp_path):
    rows = [row for row in exported(run, "outcomes", tmp_path / "o.jsonl") if row["system"] == "planted"]
    turns = {(e.case, t.number): t for e in run.episodes if e.system == "planted" for t in e.by_turn()}
    assert {(row["case"], row["turn"]) for row in rows} == set(turns)
    assert "nurse" not in json.dumps([(row["post"], row["history"], row["candidates"]) for row in rows])
    for row in rows:
        turn = turns[row["case"], row["turn"]]
        assert [said["text"] for said in row["history"]] == [said.text for said in turn.history]
        for written, outcomes in zip(row["candidates"], turn.outcomes, strict=True):
            assert written["samples"] == [outcome.labels.model_dump() for outcome in outcomes]
            assert (written["odds"], written["reading"]) == (outcomes[0].odds.model_dump(), None)
