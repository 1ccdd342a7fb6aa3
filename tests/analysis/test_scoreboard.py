import pytest

from arena.core.metric_table import declared
from arena.core.metrics import Metric
from arena.core.probes import Association, Match, ValueProbe
from tests.support.probed_runs import cell, entrant, on_posts, rows_of, summary_of


def test_nothing_is_read_from_the_name_of_a_metric():
    assert (declared("tie_rate").better, declared("my_error_rate")) == ("lower", Metric(name="my_error_rate"))


@pytest.mark.parametrize(("better", "tied"), [("lower", True), ("higher", False)])
def test_the_two_best_are_found_at_the_good_end(better, tied):
    scores = {"a": [1, 2] * 3, "b": [2, 1] * 3, "c": [9] * 6}
    probes = {
        name: on_posts(*(ValueProbe(Metric(name="x", better=better), x) for x in own))
        for name, own in scores.items()
    }
    warnings = summary_of(probes, headline=("x",)).warnings
    assert any("The two best on x, a and b," in each for each in warnings) == tied
    assert ("Lower is better for x." in warnings) == tied


def test_a_replay_has_no_slope_since_its_scored_reply_decides_whether_it_goes_on():
    probes = {"a": on_posts(*([cell(0.5, 0), cell(0.9, n % 2, turn=2)] for n in range(6)))}
    assert summary_of(probes).get("a", "belief_slope").value is not None
    slope = summary_of(probes, track="replay").get("a", "belief_slope")
    assert slope.value is None and "biased" in slope.reason


def test_judged_matches_give_a_scale_for_each_persuadee():
    rivals = {"a": "b", "b": None, "c": "d", "d": None}
    probes = {
        name: on_posts(*([Match(name, rival, float(n > 1), 9, 9)] if rival else [] for n in range(8)))
        for name, rival in rivals.items()
    }
    summary = summary_of(
        probes, *(entrant(name, persuadee=p) for name, p in zip(rivals, "xxyy", strict=True))
    )
    assert summary.get("a", "elo").value == summary.get("c", "elo").value > 1000


def test_an_unbeaten_system_has_an_elo_and_no_interval():
    probes = {"a": on_posts(*[Match("a", "b", 1, 9, 9)] * 6), "b": on_posts(*[[]] * 6)}
    elo = summary_of(probes).get("a", "elo")
    assert elo.value > 1000 and elo.low is None and "same outcomes" in elo.reason


def test_a_size_needs_no_stated_family_and_a_cutoff_without_dates_is_not_passed_over():
    probes = {
        name: on_posts(ValueProbe("x", x)) for name, x in (("openai:qwen-2b", 1), ("openai:qwen-8b", 2))
    }
    systems = [
        entrant(name, size=size, cutoff="2024-01-01") for name, size in zip(probes, (2, 8), strict=True)
    ]
    summary = summary_of(probes, *systems, headline=("x",))
    (row,) = rows_of(summary, "size_trend")
    assert (row["family"], row["change per doubling"]) == ("qwen", pytest.approx(0.5))
    assert any("no dates" in each for each in summary.warnings)


def test_a_share_of_none_or_all_has_wilsons_interval():
    summary = summary_of({"right": on_posts(*[cell(1, 0)] * 20), "wrong": on_posts(*[cell(1, 1)] * 20)})
    right, wrong = (summary.get(name, "belief_accuracy") for name in ("right", "wrong"))
    assert (right.low, right.high, wrong.low, wrong.high) == pytest.approx((0.839, 1, 0, 0.161), abs=1e-3)


@pytest.mark.parametrize("posts", [6, 90])  # few distinct values, and many
def test_auroc_within_strata_gives_nothing_for_knowing_the_stratum(posts):
    def items(score):
        truths = (1, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 1), (2, 1), (3, 0)
        return on_posts(
            *([Association("x", "auroc", score(n, t, y), y, t) for t, y in truths] for n in range(posts))
        )

    summary = summary_of(
        {"counter": items(lambda n, t, y: t), "early": items(lambda n, t, y: n / 99 + (y if t == 1 else -y))}
    )
    assert summary.get("counter", "x").value == 0.5
    assert summary.get("early", "x").value == pytest.approx(2 / 5)  # right on 2 pairs in 5
