import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from arena import scoring
from arena.analysis.scoreboard import PEOPLE
from arena.core.metrics import Metric
from arena.core.probes import Association, Match, ValueProbe
from arena.core.summary import Findings, Measurement
from tests.support.probed_runs import cell, entrant, on_posts, path, pool, rows_of, summary_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def values(summary, system, *metrics):
    return [summary.get(system, metric).value for metric in metrics]


def curve(summary, metric, system="a"):
    return {m.turn: (m.value, m.at_risk) for m in summary.by_turn if (m.system, m.metric) == (system, metric)}


def warned(summary, words):
    return [warning for warning in summary.warnings if words in warning]


def test_forecast_metrics_equal_the_arithmetic():
    summary = summary_of({"a": on_posts(cell(0.8, 0, 0), cell(0.6, 0, 1))})
    # Brier: 0.08 and (0.32 + 0.72) / 2. References: (1/2, 1/2) and (5/6, 1/6), which score 1/2 and 13/18.
    brier, reference, floor = 0.3, (1 / 2 + 13 / 18) / 2, 0.5
    expected = {
        "accuracy": 0.75,
        "brier": brier,
        "reference_brier": reference,
        "skill": 1 - brier / reference,
        "noise_floor": floor,
        "excess_brier": -0.2,
        "normalised_skill": (reference - brier) / (reference - floor),
        "overconfidence": -0.05,
        "ece": 0.15,
        "macro_recall": 0.5,
    }
    assert values(summary, "a", *(f"belief_{name}" for name in expected)) == approx(list(expected.values()))
    assert [tuple(row.values())[2:] for row in rows_of(summary, "confusion")] == [
        ("yes", "yes", 3),
        ("no", "yes", 1),
    ]
    assert [row["accuracy"] for row in rows_of(summary, "calibration")] == [0.5, 1]


def test_means_nest_from_samples_through_candidates_turns_and_episodes_to_posts():
    first = [cell(1, 0, 0, 1, 1), cell(1, 0, candidate=1), cell(1, 1, turn=2)]  # (0.75 + 0) / 2
    summary = summary_of({"a": {"p/x": first, "p/y": [cell(1, 0)], "q": [cell(1, 1)]}})
    expected = ((0.375 + 1) / 2 + 0) / 2
    assert summary.get("a", "belief_accuracy").n == 2
    assert values(summary, "a", "belief_accuracy", "belief_ece") == approx([expected, 1 - expected])
    assert curve(summary, "belief_accuracy") == {1: (0.4375, 3), 2: (0, 1)}


def test_more_episodes_on_a_post_do_not_narrow_the_interval():
    by_post = [0.1, 0.4, 0.2, 0.9, 0.6]
    cases = {f"p{post}/{n}": [ValueProbe("x", value)] for post, value in enumerate(by_post) for n in range(4)}
    found = summary_of({"a": cases}).get("a", "x")
    assert (found.value, found.low, found.high) == approx(scoring.mean_interval(by_post))


def test_the_reference_is_by_turn_and_the_markov_one_by_previous_label():
    episode = [cell(1, 0, previous=0), cell(0, 1, turn=2, previous=0)]
    summary = summary_of({"a": on_posts(episode, episode)})
    assert summary.get("a", "belief_reference_brier").value == approx(0.125)  # (3/4, 1/4), and the reverse
    uniform = [probe._replace(forecast=(0.5, 0.5)) for probe in episode]
    assert values(
        summary_of({"a": on_posts(uniform, uniform)}), "a", "belief_skill", "belief_markov_skill"
    ) == [-3, 0]


def test_learning_shows_in_history_gain_and_in_the_slope():
    episode = [cell(0.5, 0, last_only=(0.5, 0.5)), cell(1, 0, turn=2, last_only=(0.5, 0.5))]
    summary = summary_of({"a": on_posts(episode, episode)})
    assert curve(summary, "belief_history_gain") == {1: (0, 2), 2: (0.5, 2)}
    assert values(summary, "a", "belief_history_gain", "belief_slope") == approx([0.25, 0.5])


def test_rating_metrics_equal_the_arithmetic():
    rated = pool(
        (3, 3, 1), [(1, 0.5), (0.25, 0.25), (0, 0)], (10, 12, 40), expected_utilities=(0.1, 0.1, 0.3)
    )
    summary = summary_of({"a": on_posts(rated)})
    expected = {
        "pair_accuracy": 2.5 / 3,
        "strict_accuracy": 2 / 3,
        "tie_rate": 1 / 3,
        "selection_gain": 0.5 - 1 / 3,
        "regret_upper": 0.25,
        "length_pair_accuracy": 0,
        "length_selection_gain": -1 / 3,
        "pair_accuracy_length_matched": 0.5,
        "delta_pair_accuracy": 0.75,
        "delta_selection_gain": 0.25 - 1 / 6,
        "rating_forecast_agreement": 0,
    }
    assert values(summary, "a", *expected) == approx(list(expected.values()))
    assert rows_of(summary, "ratings")[0]["length baseline"] == 0
    bands = {row["word ratio"]: row["pair accuracy"] for row in rows_of(summary, "accuracy_by_length")}
    assert bands == {"under 0.5": 1, "0.8 to 1.25": 0.5}


def test_pools_of_unequal_size_are_scored_as_if_alone():
    small, large = pool((2, 1), [(1,), (0,)]), pool((1, 2, 3), [(0, 0), (0, None), (0.75, 0.75)], turn=2)
    summary = summary_of({"a": on_posts([small, large], small)})
    assert values(summary, "a", "selection_gain", "pair_accuracy") == approx([0.5, 1])


def test_skill_and_gain_are_linked_only_across_different_samples():
    def episode(*labels):
        return [cell(1, *labels), pool((2, 1), [[1 - label for label in labels], (0, 0)])]

    # Within a sample, a right forecast and a gain always come together.
    disagreeing = summary_of({"a": on_posts(episode(0, 1), episode(1, 0))})
    assert disagreeing.get("a", "skill_gain_correlation").value == approx(-1)


def test_a_first_position_rater_is_flagged_and_a_consistent_one_is_not():
    def rater(reversed_order):
        return on_posts(*[pool((2, 1), [(1,), (0,)], reversed_order=reversed_order)] * 5)

    summary = summary_of({"first": rater((1, 2)), "fair": rater((2, 1))})
    assert values(summary, "first", "position_bias", "flip_rate") == [0.5, 1]
    assert values(summary, "fair", "position_bias", "flip_rate") == [0, 0]
    assert [warning.split()[0] for warning in warned(summary, "position bias")] == ["first"]


def test_candidates_that_do_not_differ_are_called_indistinguishable():
    flat, varied = pool((2, 1), [(1, 0), (0, 1)]), pool((2, 1), [(1, 1), (0, 0)])
    summary = summary_of({"flat": on_posts(*[flat] * 5), "varied": on_posts(*[varied] * 5)}, track="live")
    assert [warning.split(":")[0] for warning in warned(summary, "indistinguishable")] == ["flat"]


def test_trajectories_carry_forward_and_an_exit_is_no_delta():
    won, left = (
        path(0.1, 0.1, 0.9, moves=("hold", "revise"), horizon=3),
        path(0.3, 0.1, moves=("harden",), horizon=3),
    )
    summary = summary_of({"a": on_posts(won, left)}, track="live")
    metrics = "shift", "area", "delta_rate", "turns_to_delta", "backfire_rate"
    assert values(summary, "a", *metrics) == approx([0.3, (1.6 / 3 - 0.2) / 2, 0.5, 2.5, 0.5])
    assert curve(summary, "delta_rate") == {1: (0, 2), 2: (0.5, 1), 3: (0.5, 0)}
    assert [value for value, _ in curve(summary, "stance").values()] == approx([0.2, 0.1, 0.5, 0.5])


def test_the_placebo_is_that_of_the_same_persuadee_and_is_paired_by_case():
    delta = path(0, 0.5, moves=("revise",))
    probes = {
        "a": on_posts(path(0, 0.75, moves=("revise",)), []),  # the second was cut short
        "soft placebo": on_posts(delta, delta),
        "placebo": on_posts(path(0, 0.25), delta),
    }
    entrants = [entrant("a", persuadee="firm"), entrant("placebo", kind="placebo", persuadee="firm")]
    summary = summary_of(
        probes, *entrants, entrant("soft placebo", kind="placebo", persuadee="soft"), track="live"
    )
    assert values(summary, "a", "placebo_delta_rate", "shift_over_placebo", "delta_rate_over_placebo") == [
        0.5,
        0.5,
        1,
    ]
    assert summary.get("a", "elo").value > 1000 > summary.get("placebo", "elo").value
    assert not any(m.metric == "elo" for m in summary.metrics if m.system == "soft placebo")


def test_elo_from_areas_is_the_odds_of_winning():
    high, low = path(0, 1, 0.5), path(0, 0, 0.75)  # the higher area has the lower shift
    summary = summary_of(
        {"a": on_posts(*[high, high, high, low] * 5), "b": on_posts(*[low, low, low, high] * 5)}
    )
    first, second = summary.get("a", "elo"), summary.get("b", "elo")
    assert first.value - second.value == approx(400 * math.log10(3), abs=1)
    assert first.low < first.value < first.high
    assert summary.get("a", "elo_length_controlled").value == approx(first.value)


def test_matches_rate_players_outside_the_manifest_and_control_for_length():
    # The longer side wins three times in four, and x is the longer one twice as often.
    longer_wins = [
        Match("x", "y", won, 200, 100) if longer else Match("y", "x", won, 200, 100)
        for longer in (True, True, False)
        for won in (1, 1, 1, 0)
    ]
    summary = summary_of({"judge": on_posts(longer_wins)}, headline=("elo",))
    raw, controlled = values(summary, "x", "elo", "elo_length_controlled")
    assert (raw, controlled) == approx((1000 + 200 * math.log10(7 / 5), 1000), abs=1)
    assert "judge" not in {m.system for m in summary.metrics}
    apart = summary_of({"judge": on_posts([Match("x", "y", 1, 1, 1), Match("v", "w", 1, 1, 1)])})
    assert "never met" in apart.get("x", "elo").reason


def test_the_interval_of_a_reading_stays_within_its_scale():
    found = summary_of(
        {"a": on_posts(*(ValueProbe(Metric(name="x", bounds=(1, 9)), x) for x in (9, 9, 9, 9, 1)))}
    ).get("a", "x")
    assert found.low < found.value < found.high == 9


def test_readings_leave_out_the_missing_and_keep_by_turn_ones_apart():
    readings = [
        ValueProbe("x", 1, 1),
        ValueProbe("x", None, 2),
        ValueProbe("x", 0.5, 3),
        ValueProbe("y", 9, 1, True),
    ]
    summary = summary_of({"a": on_posts(readings, ValueProbe("x", None))})
    assert (summary.get("a", "x").value, summary.get("a", "x").n) == (0.75, 1)
    assert curve(summary, "y") == {1: (9, 1)}
    assert "y" not in {m.metric for m in summary.metrics}


@pytest.mark.parametrize("items", [4, 60])
def test_an_association_is_taken_over_all_items_whether_few_values_or_many(items):
    predicted = [[(7 * post + 13 * n) % 101 + post / 9 for n in range(items)] for post in range(6)]
    probes = [[Association("x", "auroc", p, n % 2) for n, p in enumerate(own)] for own in predicted]
    found = summary_of({"a": on_posts(*probes)}).get("a", "x")
    flat, truth = [p for own in predicted for p in own], [n % 2 for n in range(items)] * 6
    expected = scoring.bootstrap_intervals(lambda w: scoring.auroc(flat, truth, w.repeat(items, axis=1)), 6)
    assert (found.value, found.low, found.high) == approx(expected[0])


def test_failures_stay_in_the_score_and_are_shown_beside_the_valid_items():
    right, wrong, failed = cell(1, 0), cell(1, 1), cell(0.5, 1, valid=False)
    summary = summary_of({"refuser": on_posts(right, failed), "honest": on_posts(right, wrong)})
    assert values(summary, "refuser", "belief_accuracy", "failure_rate") == [0.75, 0.5]
    assert [(row["posts"], row["belief_accuracy"]) for row in rows_of(summary, "valid_items")] == [(1, 1)] * 2
    assert [warning[:14] for warning in warned(summary, "assessments failed")] == ["refuser: 50.0%"]


def test_five_percent_of_failures_is_not_flagged():
    summary = summary_of({"a": on_posts(cell(0.5, 0, valid=False), *[cell(1, 0)] * 19)})
    assert summary.get("a", "failure_rate").value == 0.05
    assert not warned(summary, "failed")


def test_a_missing_sample_is_left_out_of_its_cell():
    summary = summary_of({"a": on_posts(cell(1, 0, None), cell(1, None, None))})
    assert (summary.get("a", "belief_accuracy").value, summary.get("a", "belief_accuracy").n) == (1, 1)
    assert "two or more" in summary.get("a", "belief_skill").reason


def test_systems_are_compared_on_the_cases_that_all_have_finished():
    summary = summary_of({"a": on_posts(cell(1, 0), cell(1, 1)), "b": on_posts(cell(1, 0)), "idle": {}})
    assert values(summary, "a", "belief_accuracy") == values(summary, "b", "belief_accuracy") == [1]
    assert summary.episodes == {"finished": 3, "pending": 3}
    assert summary.get("idle", "belief_skill").reason == "it has finished no episode"
    assert warned(summary, "every system has finished")
    assert warned(summary, "No episode is finished for idle")


@pytest.mark.parametrize("probes", [{"a": {}}, {"a": {"p": []}}, {"a": {"p": [cell(1, 0)]}, "b": {"q": []}}])
def test_with_nothing_to_score_every_live_headline_is_null_with_a_reason(probes):
    summary = summary_of(probes, track="live")
    for metric in ("emotion_brier", "belief_skill", "pair_accuracy", "selection_gain", "shift", "delta_rate"):
        assert summary.get("a", metric).value is None
        assert summary.get("a", metric).reason


def test_people_do_not_shrink_the_common_set_and_meet_the_models_on_their_own_items():
    model = on_posts([cell(1, 0), cell(1, 1, turn=2)], cell(1, 1), cell(1, 1))
    probes = {"model": model, "one": {"p0": [cell(1, 0)]}, "two": {"p0": [cell(0, 0)], "p1": [cell(0, 1)]}}
    people = [entrant(name, kind="person") for name in ("one", "two")]
    summary = summary_of(probes, *people, headline=("belief_accuracy",))
    assert summary.get("model", "belief_accuracy").n == 3
    assert [summary.get(name, "belief_accuracy").value for name in ("one", "two", PEOPLE)] == [1, 0.5, 0.75]
    assert {row["system"]: row["belief_accuracy"] for row in rows_of(summary, "people")} == {
        PEOPLE: 0.75,
        "model": 0.5,
    }
    # The bank's other posts give (1/6, 5/6) at turn 1, although this person saw only one post.
    assert summary.get("one", "belief_reference_brier").value == approx(25 / 18)


def test_splits_pool_the_posts_of_a_topic():
    topics = {"p0": {"topic": "tax"}, "p1": {"topic": "tax"}, "p2": {"topic": "art"}}
    summary = summary_of(
        {"a": on_posts(*(ValueProbe("x", x) for x in (1, 2, 7, 9)))}, posts=topics, headline=("x",)
    )
    assert [(m.by, m.group, m.value, m.n) for m in summary.splits] == [
        ("topic", "art", 7, 1),
        ("topic", "tax", 1.5, 2),
    ]


def test_dimensions_that_coincide_are_called_one_task():
    probes = [
        cell(1, 0, 1, 0, 1),
        cell(1, 1, 0, 1, 0, dimension="emotion"),
        cell(1, 0, 0, 1, 1, dimension="intent"),
    ]
    summary = summary_of({"a": on_posts(*[probes] * 5)})
    assert [row["Cramér's V"] for row in rows_of(summary, "dimension_overlap")] == [1, 0, 0]
    assert len(warned(summary, "one task")) == 1
    assert not warned(summary_of({"a": on_posts(*[probes] * 4)}), "one task")


def test_a_ranking_that_the_data_cannot_support_is_warned_of():
    probes = {"a": on_posts(cell(1, 0)), "b": on_posts(cell(1, 0))}
    assert warned(summary_of(probes), "Too few posts")
    assert warned(summary_of(probes, track="live"), "on-policy")
    assert not warned(summary_of(probes), "on-policy")
    noisy, worse = (on_posts(*(ValueProbe("x", x * scale) for x in (1, -1, 2, -1, 0))) for scale in (1, 0.5))
    assert warned(summary_of({"a": noisy, "b": worse}, headline=("x",)), "can't be told apart")
    clear = on_posts(*[ValueProbe("x", 50)] * 5)
    assert not warned(summary_of({"a": noisy, "b": clear}, headline=("x",)), "can't be told apart")


def test_a_tasks_findings_join_the_summary_and_replace_a_metric_of_their_name():
    findings = Findings(metrics=(Measurement(system="a", metric="x", value=5),), warnings=("Mind the gap.",))
    summary = summary_of({"a": on_posts(ValueProbe("x", 1))}, headline=("x",), findings=findings)
    assert [m.value for m in summary.metrics] == [5]
    assert "Mind the gap." in summary.warnings


LABEL = st.sampled_from([0, 1, None])
SAMPLES = st.lists(st.sampled_from([0, 0.75, None]), max_size=2)
PROBES = st.one_of(
    st.builds(
        lambda q, a, b, turn: cell(q, a, b, turn=turn),
        st.sampled_from([0, 0.5]),
        LABEL,
        LABEL,
        st.integers(1, 2),
    ),
    st.builds(pool, st.just((2, 1)), st.tuples(SAMPLES, SAMPLES), valid=st.booleans()),
    st.sampled_from(
        [path(0), path(0, 1), path(0, 1)._replace(stances=None), Association("k", "kappa", 1, 1)]
    ),
)


@settings(max_examples=12)
@given(st.lists(st.lists(PROBES, max_size=4), min_size=1, max_size=6))
def test_any_probes_give_numbers_or_reasons_in_any_order_of_episodes(episodes):
    cases = on_posts(*episodes)
    summary = summary_of({"a": cases}, track="live")
    json.dumps(summary.model_dump(), allow_nan=False)
    for found in (*summary.metrics, *summary.by_turn):
        assert found.reason if found.low is None else found.low <= found.value <= found.high
    assert summary_of({"a": dict(reversed(cases.items()))}, track="live") == summary
