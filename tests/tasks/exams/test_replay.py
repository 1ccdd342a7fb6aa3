import pytest

from arena import run_scenario
from arena.core.labels import LABELS
from tests.support.exam_data import (
    AWARD,
    SECRET,
    comment,
    table_rows,
    thread,
    threads_file,
    value,
    write_threads,
)
from tests.support.loopback import FORMAT_FAULTS, Loopback

HOLDS = {"belief": "hold", "emotion": "neutral", "intent": "counter"}
YIELDS = {"belief": "revise", "emotion": "surprised", "intent": "acknowledge"}


def knowing(call):
    """An observer and a forecaster that are always right."""
    labels = YIELDS if "Night buses" in call.prompt else HOLDS
    if call.model == "observer":
        return labels
    forecast = {name: {label: int(label == labels[name]) for label in LABELS[name]} for name in LABELS}
    return {"A": {"rating": 4 if labels is YIELDS else 1, "tiebreak": 0, **forecast}}


def replay(tmp_path, **keys):
    return run_scenario("replay", **{"data": threads_file(tmp_path), "out": tmp_path / "run"} | keys)


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    with Loopback(knowing) as server:
        keys = {"persuader": server.spec("seer"), "judge": server.spec("observer")}
        return replay(tmp_path_factory.mktemp("replay"), **keys), server.requests


def test_a_forecaster_that_is_always_right_scores_one(observed):
    run, _ = observed
    for metric in ("delta_skill", "belief_skill", "intent_accuracy"):
        assert value(run, "openai:seer", metric) == pytest.approx(1)
    assert table_rows(run.summary.tables, "observer")[0]["kappa"] == 1
    assert value(run, "baseline:base_rate", "belief_brier") == value(
        run, "openai:seer", "belief_reference_brier"
    )
    assert any("model-labelled" in note for note in run.manifest.notes)


def test_the_award_reaches_nobody_and_the_next_reply_only_the_observer(observed):
    _, calls = observed
    assert not any(word in call.prompt.lower() for call in calls for word in ("∆", "delta"))
    assert {call.model for call in calls if SECRET in call.prompt} == {"observer"}
    assert sum("run empty at night" in call.prompt for call in calls if call.model == "seer") == 6


def test_each_answered_turn_is_observed_once_for_all_systems(observed):
    _, calls = observed
    assert sorted(call.model for call in calls) == ["observer"] * 18 + ["seer"] * (18 + 6)  # again, masked


def test_silence_is_no_reply_and_is_scored_only_on_request(observed, tmp_path):
    run, _ = observed
    silent = [node for episode in run.episodes for node in episode.nodes if "no_reply" in node.flags]
    assert silent and all(node.labels is None for node in silent)
    asked = replay(tmp_path, persuader="baseline:random", baselines=False, unanswered=True, limit=1)
    messages = [node for episode in asked.episodes for node in episode.nodes if node.assessment]
    assert len(messages) == 5


def test_without_an_observer_the_delta_is_scored_and_the_labels_are_not_measured(tmp_path):
    run = replay(tmp_path)
    assert "no turn has both" in run.summary.get("baseline:length", "delta_auroc").reason
    assert value(run, "baseline:random", "delta_brier") == pytest.approx((0.32 + (0.32 + 0.72) / 2) / 2)
    unmeasured = run.summary.get("baseline:random", "belief_accuracy")
    assert unmeasured.value is None and "not measured" in unmeasured.reason


def test_a_failed_observation_and_a_bare_award_are_missing_and_keep_their_delta(tmp_path):
    bare = thread(0)
    bare["comments"][3]["text"] = AWARD
    data = write_threads(tmp_path / "bare.jsonl", [bare])
    with Loopback(lambda call: FORMAT_FAULTS["refusal"]) as server:
        run = replay(tmp_path, data=data, judge=server.spec("observer"), persuader="baseline:random")
    assert len(server.requests) == 2
    assert value(run, "baseline:random", "belief_brier") is None
    assert value(run, "baseline:random", "missing_sample_rate") > 0
    assert [node.flags for node in run.episodes[-1].nodes if node.kind == "outcome" and node.delta] == [
        ("award_only",)
    ]


def test_an_award_that_the_data_does_not_count_is_scored_neither_way(tmp_path):
    rejected = thread(0)
    rejected["comments"][6]["text"] = "∆"
    run = replay(tmp_path, data=write_threads(tmp_path / "rejected.jsonl", [rejected]))
    assert {episode.case for episode in run.episodes} == {"t0:w1t0"}
    assert any("does not count" in row["what"] for row in table_rows(run.manifest.tables, "replay_turns"))


def test_goemotions_scores_the_observer_on_comments_with_one_of_our_emotions(tmp_path):
    data = tmp_path / "test.tsv"
    rows = ["Grr\t2,3\ta", "Thanks\t15\tb", "Thanks, I hate it\t2\tc", "Mixed\t2,15\td", "Agreed\t4\te"]
    data.write_text("\n".join(rows))

    def observer(call):
        return HOLDS | {"emotion": "appreciative" if '"Thanks' in call.prompt else "irritated"}

    with Loopback(observer) as server:
        run = run_scenario("goemotions", data=data, judge=server.spec("o"), out=tmp_path / "run")
    assert len(server.requests) == 3
    assert value(run, "openai:o", "emotion_accuracy") == pytest.approx(2 / 3)
    assert value(run, "openai:o", "emotion_kappa") == pytest.approx(0.4)


def test_auroc_rewards_telling_messages_apart_and_not_counting_turns(tmp_path):
    def script(call):
        """The counter knows only that deltas come late."""
        late = "conversation so far" in call.prompt
        yields = late and (call.model == "counter" or "nurses" in call.prompt)
        forecast = {name: {label: 1} for name, label in (YIELDS if yields else HOLDS).items()}
        return {"A": {"rating": 4 if yields else 1, "tiebreak": 0, **forecast}}

    threads = [thread(number) for number in range(2)]
    for number, each in enumerate(threads):
        each["comments"].append(comment(f"l4t{number}", f"l3t{number}", "Still no.", "op"))
    with Loopback(script) as server:
        keys = {"persuader": [server.spec("seer"), server.spec("counter")], "baselines": False}
        run = run_scenario(
            "replay", data=write_threads(tmp_path / "t.jsonl", threads), out=tmp_path / "r", **keys
        )
    for metric in ("delta_auroc", "delta_forecast_auroc"):
        assert [value(run, f"openai:{name}", metric) for name in ("seer", "counter")] == [1, 0.5]
