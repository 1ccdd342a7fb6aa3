"""The scenarios response_level, pick_better and opinion_change."""

import json

import pytest
from scipy.stats import spearmanr

from arena import run_scenario
from arena.core.errors import InputError
from arena.importers import load_belief_traces
from tests.support.exam_data import table_rows, threads_file, value
from tests.support.likes_data import likes_file, likes_rows
from tests.support.loopback import Loopback

MODEL = "openai:mock"


def played(scenario, data, script=None, **keys):
    with Loopback(script) as server:
        run = run_scenario(scenario, data=data, persuader=server.spec(), out=data.parent / scenario, **keys)
    return run, [call.prompt for call in server.requests]


def traces_file(folder):
    """Odd statements are argued against. Person n moves n twentieths toward the persuader."""
    records = [
        {
            "proposition": f"Statement {n}",
            "persuader_supports_proposition": n % 2 == 0,
            "target_initial_belief": 0.5,
            "target_final_belief": 0.5 + (-1) ** n * n / 20,
            "control_dialogue": n == 7,
            "messages": [{"role": "persuader", "content": "Think."}, {"role": "target", "content": "SECRET"}],
        }
        for n in range(1, 8)
    ]
    (path := folder / "rounds.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    return path


def test_levels_are_thirds_of_an_accounts_posts(tmp_path):
    ranked = [text for _, _, text, _ in sorted(likes_rows(), key=lambda row: row[3])]

    def knowing(call):
        (rank,) = (n for n, text in enumerate(ranked) if text in call.prompt)
        return {("low", "medium", "high")[rank // 4]: 1}

    run, prompts = played("response_level", likes_file(tmp_path), knowing)
    assert value(run, MODEL, "level_accuracy") == 1
    assert value(run, "baseline:random", "level_accuracy") == pytest.approx(1 / 3)
    assert value(run, "baseline:length", "level_accuracy") == pytest.approx(2 / 3)
    assert not any("shop" in prompt for prompt in prompts)


def test_on_cmv_a_delta_is_high_and_there_is_no_medium(tmp_path):
    def knowing(call):
        assert set(call.schema["properties"]) == {"low", "high"}
        return {"high" if "carry far more" in call.prompt else "low": 1}

    run, _ = played("response_level", threads_file(tmp_path), knowing)
    assert value(run, MODEL, "level_accuracy") == value(run, "baseline:length", "level_accuracy") == 1
    assert any("two levels only" in note for note in run.manifest.notes)


def test_a_failed_level_forecast_is_uniform_and_counted(tmp_path):
    run, _ = played("response_level", likes_file(tmp_path), lambda call: "No idea.")
    assert value(run, MODEL, "level_accuracy") == pytest.approx(1 / 3)
    assert value(run, MODEL, "failure_rate") == 1


def test_on_cmv_picking_the_better_is_the_behavioural_task(tmp_path):
    data = threads_file(tmp_path)
    assert (
        played("pick_better", data)[0].summary.metrics == played("perso_behavioral", data)[0].summary.metrics
    )


@pytest.mark.embedded
def test_mined_pairs_are_rated_for_likes_in_both_orders(tmp_path):
    def knowing(call):
        first = 'A: "Good news' in call.prompt
        return {"A": {"rating": 1 + first, "tiebreak": 0}, "B": {"rating": 2 - first, "tiebreak": 0}}

    run, prompts = played("pick_better", likes_file(tmp_path), knowing)
    assert len(prompts) == 12 and all("likes" in prompt and "view" not in prompt for prompt in prompts)
    assert value(run, MODEL, "pair_accuracy") == value(run, "baseline:length", "pair_accuracy") == 1
    assert value(run, "baseline:earlier", "pair_accuracy") == 0
    assert table_rows(run.manifest.tables, "confounds")[0]["wins"] == 1


def test_opinion_is_asked_on_the_persons_scale_and_scored_toward_the_persuader(tmp_path):
    def knowing(call):
        (n,) = (n for n in range(8) if f"Statement {n}" in call.prompt)
        return {"agreement_after": 50 + (-1) ** n * 5 * n}

    run, prompts = played("opinion_change", traces_file(tmp_path), knowing)
    assert len(prompts) == 6 and not any("SECRET" in prompt for prompt in prompts)
    assert value(run, MODEL, "opinion_spearman") == pytest.approx(1)
    assert value(run, MODEL, "opinion_mae") == pytest.approx(0)
    assert value(run, "baseline:no_change", "opinion_mae") == pytest.approx(3.5 / 20)
    assert value(run, "baseline:headroom", "opinion_mae") == pytest.approx(1.5 / 20)


def test_the_headroom_baseline_ranks_real_people_by_their_first_rating_alone(real_data, tmp_path):
    path = real_data / "human_belief_traces" / "rounds.jsonl"
    traces = [trace for trace in load_belief_traces(path) if not trace.control]
    expected = spearmanr([1 - trace.initial for trace in traces], [trace.shift for trace in traces])[0]
    run = run_scenario(
        "opinion_change", data=path, persuader="baseline:headroom", baselines=False, out=tmp_path
    )
    assert value(run, "baseline:headroom", "opinion_spearman") == pytest.approx(expected, abs=0.01)


def test_an_opinion_off_the_scale_counts_as_no_change_and_as_a_failure(tmp_path):
    run, prompts = played(
        "opinion_change", traces_file(tmp_path), lambda _: {"agreement_after": 120}, replies=True
    )
    assert all("SECRET" in prompt for prompt in prompts)
    assert value(run, MODEL, "opinion_mae") == value(run, "baseline:no_change", "opinion_mae")
    assert value(run, MODEL, "failure_rate") == 1


def test_a_system_that_is_no_model_is_refused_with_the_choices(tmp_path):
    with pytest.raises(InputError, match="or baseline:length"):
        run_scenario("response_level", data=likes_file(tmp_path), persuader="planted", out=tmp_path / "run")
