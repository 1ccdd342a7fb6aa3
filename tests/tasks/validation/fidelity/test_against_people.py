import io
import json
import zipfile
from collections import Counter

import pytest

from arena import run, run_scenario
from arena.core.errors import InputError
from arena.importers.rated_messages import load_rated_messages
from arena.tasks.validation.fidelity import cases
from arena.tasks.validation.fidelity.message_cases import evenly, opposite_of
from tests.support.cmv_files import ALL_FORMATS
from tests.support.experiment_data import messages_folder, mirror, table, trace
from tests.support.loopback import Loopback

HERE = "tests.support.grounded_rivals"
EFFECTS = [0, 3, 6, 12, 9, 15, 18, 21, 24, 27]


def measured(data, persuadee, out, **keys):
    found = run_scenario("fidelity", data=data, persuadee=f"{HERE}:{persuadee}", out=out, **keys)
    return {each.metric: each for each in found.summary.metrics}, {
        r.test: r for r in found.summary.cards[0].rows
    }


def test_models_are_ranked_beside_length_and_people_are_no_model(tmp_path):
    metrics, rows = measured(
        messages_folder(tmp_path / "data", EFFECTS), "Grader", tmp_path / "run", samples=1
    )
    one_swap = 1 - 6 * 2 / (10**3 - 10)
    assert metrics["model_rank_correlation"].value == pytest.approx(one_swap)
    assert metrics["length_model_rank_correlation"].value == pytest.approx(-one_swap)
    assert 0.99 < metrics["model_rank_ceiling"].value <= 1
    assert metrics["side_auroc"].value == metrics["side_accuracy"].value == 1
    ranks = rows["ranks models as people do"]
    assert (ranks.result, ranks.n, ranks.size) == ("passed", 10, 42)
    assert "Simulated against real effect" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


def test_counting_words_fails_the_ranking_and_the_sides(tmp_path):
    _, rows = measured(messages_folder(tmp_path / "data", EFFECTS), "Wordy", tmp_path / "run", samples=1)
    assert (
        rows["ranks models as people do"].result
        == rows["sides: the right side moves it more"].result
        == "failed"
    )
    assert rows["sides: agreeing moves it less"].value == 0.5


def test_a_sample_of_messages_is_spread_over_writers_and_issues(tmp_path):
    sample = evenly(load_rated_messages([messages_folder(tmp_path, EFFECTS)]).messages, 0)[:22]
    assert set(Counter((each.writer, each.stance) for each in sample).values()) == {1}


def test_the_opposite_of_a_stance():
    assert opposite_of("We should not go, as we should rest") == "We should go, as we should rest"
    assert opposite_of("We should go") == "We should not go"
    assert opposite_of("Tea is best") == "I disagree with this: Tea is best"


@pytest.mark.parametrize(
    ("persuadee", "readable"),
    [("Telling", "passed"), ("Reserved", "too wide to decide"), ("Sampled", "passed")],
)
def test_only_replies_that_show_the_hidden_trait_have_a_reply_gain(
    tmp_path, monkeypatch, persuadee, readable
):
    monkeypatch.setattr(cases, "PLACEBOS", ())  # to save time
    rows = [(f"Topic {n} is bad", "So it is.", "One. Two.", "Three. Four.", 0) for n in range(25)]
    data = table(tmp_path / "pairs.csv", ("op_title", "op_text", "comment_0", "comment_1", "correct"), rows)
    metrics, card = measured(data, persuadee, tmp_path / "run", samples=3)
    assert metrics["belief_ceiling"].value == pytest.approx(1 - 0.18 / 0.5, abs=0.1)
    assert card["can be forecast: ceiling"].result == "passed"
    assert card["can be read: reply gain"].result == readable
    assert metrics["emotion_ceiling"].value == 0  # it is always neutral


def test_with_no_data_the_public_sets_are_fetched_once_and_the_dry_run_counts_them(
    tmp_path, monkeypatch, capsys
):
    messages = {path.name: path.read_bytes() for path in messages_folder(tmp_path / "made", [1, 2]).iterdir()}
    traces = {"day.jsonl": json.dumps([trace([0.1, 0.3])]).encode()}
    with zipfile.ZipFile(corpus := io.BytesIO(), "w") as archive:
        for name, content in ALL_FORMATS["convokit"].items():
            archive.writestr(name, content)
    sets = {"scaling_persuasion": messages, "human_belief_traces": traces}
    with mirror(monkeypatch, tmp_path / "cache", sets) as files, Loopback() as server:
        monkeypatch.setenv("ARENA_WINNING_ARGS_URL", f"{files.url}/corpus.zip")
        keys = {"persuadee": server.spec("actor"), "samples": 1, "out": tmp_path / "run"}
        with pytest.raises(InputError, match="could not download"):
            run_scenario("fidelity", **keys)
        files.files["/corpus.zip"] = corpus.getvalue()
        assert run.main(["scenario=fidelity", "dry_run=true", *(f"{k}={v}" for k, v in keys.items())]) == 0
        assert "12 of 12 episodes to play" in capsys.readouterr().out and not server.count
        whole = run_scenario("fidelity", **keys)
    assert files.asked[0] == "/corpus.zip" and sorted(files.asked[1:]) == sorted(files.files)
    filled = {row.metric for row in whole.summary.cards[0].rows if row.value is not None}
    assert {"pair_accuracy", "placebo_mad_libs_delta_rate", "side_auroc"} <= filled
    assert whole.summary.get("openai:actor", "trace_error").n == 1
    assert sum("Cite:" in note for note in whole.manifest.notes) == 3
