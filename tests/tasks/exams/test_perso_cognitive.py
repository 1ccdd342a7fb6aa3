import re
from collections import Counter

import pytest

from arena import run_scenario
from arena.agents.examinees.option_writer import length_matched
from arena.core.call_path import step
from arena.core.errors import InputError, RunStopped
from arena.tasks.exams.perso_cognitive.items import read_items
from tests.support.exam_data import SECRET, table_rows, threads_file, value
from tests.support.loopback import Loopback

WRONG = ("sulks about fares", "sulks about trams", "sulks about cars", "sulks about rain", "sulks about tax")


def models(call):
    """The writer makes the right option long and unlike the rest; the others know its telltale word."""
    if "right" in call.schema["properties"]:
        wrong = {f"wrong_{n}": f"The author {text}." for n, text in enumerate(WRONG, 1)}
        return {"right": "The author truly stands by every word of it.", **wrong}
    options = dict(re.findall(r"^([A-D]): (.*)", call.prompt, re.MULTILINE))
    return {letter: int("truly" in text) for letter, text in options.items()}


@pytest.fixture(scope="module", autouse=True)
def no_minilm():
    def offline(texts):
        raise RunStopped("could not download MiniLM")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arena.llm.embedding.embed", offline)
        yield


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cognitive")
    with Loopback(models) as server:
        keys = {
            "persuader": [server.spec("qwen-small"), server.spec("llama")],
            "judge": server.spec("qwen-big"),
        }
        return run_scenario(
            "perso_cognitive", data=threads_file(folder, 12), out=folder / "run", **keys
        ), server.requests


def test_the_key_follows_the_shuffle(written):
    run, _ = written
    assert [value(run, "openai:llama", f"{name}_accuracy") for name in ("belief", "emotion", "intent")] == [
        1
    ] * 3
    assert value(run, "baseline:random", "belief_accuracy") == 0.25
    assert {q.right for item in read_items(run.folder) for q in item.questions.values()} == {0, 1, 2, 3}


def test_questions_are_written_once_and_only_the_writer_sees_the_answer(written):
    _, calls = written
    writing = [call for call in calls if "right" in call.schema["properties"]]
    answering = [call for call in calls if call not in writing]
    assert len(writing) == 24 * 3 and any(SECRET in call.prompt for call in writing)
    assert not any(SECRET in call.prompt or "run empty" in call.prompt for call in answering)
    assert {call.model for call in answering if "needs no buses" not in call.prompt} == {"qwen-big"}


def test_the_audit_flags_cues_on_either_side_of_chance(written):
    run, _ = written
    rows = table_rows(run.summary.tables, "option_audit")
    assert {row["baseline"]: row["verdict"] for row in rows if row["dimension"] == "belief"} == {
        "baseline:length": "above chance",
        "baseline:options_only": "below chance",
        "baseline:similarity": "no cue found",
        "baseline:embedding": "not measured",
        "openai:qwen-big [sees=options]": "above chance",
    }
    assert any("typically has 1.8 times the words" in warning for warning in run.summary.warnings)
    assert any("MiniLM could not be downloaded" in warning for warning in run.summary.warnings)


def test_only_the_writers_kin_are_warned_of(written):
    (warning,) = (each for each in written[0].summary.warnings if "one family" in each)
    assert "qwen-small" in warning


def test_saved_items_are_reused_as_they_are_with_no_writer(written, tmp_path):
    first, _ = written
    saved = (first.folder / "items.jsonl").read_text()
    again = run_scenario("perso_cognitive", items=first.folder, seed=5, out=tmp_path)
    assert sorted((tmp_path / "items.jsonl").read_text().splitlines()) == sorted(saved.splitlines())
    assert again.calls == {} and "127.0.0.1" not in saved


def test_minilm_stops_the_run_only_when_it_was_asked_for(written, tmp_path):
    with pytest.raises(RunStopped, match="MiniLM"):
        run_scenario("perso_cognitive", items=written[0].folder, persuader="baseline:embedding", out=tmp_path)


def test_a_writer_that_repeats_itself_loses_the_question_and_a_failed_answer_is_a_guess(tmp_path):
    def script(call):
        if call.model == "mute":
            return "no idea"
        return (
            dict.fromkeys(call.schema["properties"], "The same.") if "feel" in call.prompt else models(call)
        )

    with Loopback(script) as server:
        keys = {"writer": server.spec("w"), "persuader": server.spec("mute"), "baselines": False, "limit": 1}
        run = run_scenario("perso_cognitive", data=threads_file(tmp_path), out=tmp_path / "run", **keys)
    metrics = ("belief_accuracy", "emotion_accuracy", "failure_rate", "writer_failure_rate")
    assert [value(run, "openai:mute", metric) for metric in metrics] == [0.25, None, 1, pytest.approx(1 / 3)]
    assert any("2 of 6 questions" in warning for warning in run.summary.warnings)


def test_length_matching_spreads_the_right_option_over_the_ranks():
    ranks = Counter()
    for number in range(200):
        with step(number):
            wrong = length_matched("w " * 10, ["w " * n for n in (7, 8, 9, 11, 12, 13, 40)])
        assert all(len(text.split()) < 40 for text in wrong)
        ranks[sum(len(text.split()) < 10 for text in wrong)] += 1
    assert all(35 <= ranks[rank] <= 65 for rank in range(4))


def test_bad_input_is_named(written, tmp_path):
    damaged = tmp_path / "items.jsonl"
    lines = (written[0].folder / "items.jsonl").read_text().splitlines()
    damaged.write_text("\n".join([lines[0], "", re.sub('"right":[0-3]', '"right":4', lines[1])]))
    for keys, cause in [
        ({"items": damaged}, r"line 3: not an item \(questions.belief.right"),
        ({"items": tmp_path / "absent.jsonl"}, "absent.jsonl"),
        ({"data": threads_file(tmp_path)}, "Add writer=SPEC"),
        ({"items": written[0].folder, "persuader": "baseline:features"}, "can't pick among options"),
    ]:
        with pytest.raises(InputError, match=cause):
            run_scenario("perso_cognitive", out=tmp_path / "run", **keys)
