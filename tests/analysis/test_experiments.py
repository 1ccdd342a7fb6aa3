from datetime import UTC, datetime

from pytest import approx

from arena.core.probes import ValueProbe
from tests.support.probed_runs import entrant, on_posts, rows_of, summary_of


def table_of(key, scores, **options):
    """``scores`` is [(entrant, its values of x by post), ...]."""
    probes = {who.name: on_posts(*(ValueProbe("x", x) for x in own)) for who, own in scores}
    return rows_of(summary_of(probes, *(who for who, _ in scores), headline=("x",), **options), key)


def test_an_ablation_is_paired_with_its_control_and_with_nothing_else():
    def arm(selection, mind):
        return entrant(f"{selection} {mind}", "m", arm={"selection": selection, "mind": mind})

    scores = [(arm("top", "own"), [3, 4, 5, 6, 7]), (arm("random", "own"), [2, 3, 4, 5, 6])]
    other_model = entrant("other", arm={"selection": "top", "mind": "none"})
    (row,) = table_of("ablations", [*scores, (other_model, [0] * 5)])
    assert (row["system"], row["against"]) == ("top own", "selection=random")
    assert [row[key] for key in ("gain", "low", "high", "relative gain", "p (Holm)")] == [
        1,
        1,
        1,
        0.25,
        0.0625,
    ]


def test_no_relative_gain_is_given_over_a_control_of_zero():
    scores = [(entrant(value, "m", arm={"mind": value}), [x]) for value, x in (("none", 0), ("own", 1))]
    assert [(row["gain"], row["relative gain"]) for row in table_of("ablations", scores)] == [(1, None)]


def test_a_ranking_is_compared_across_persuadees():
    orders = {"firm": (1, 2, 3), "soft": (5, 7, 6), "twin": (2, 4, 6)}
    scores = [
        (entrant(f"{model} {persuadee}", model, persuadee=persuadee), [x])
        for persuadee, order in orders.items()
        for model, x in zip("abc", order, strict=True)
    ]
    rows = table_of("persuadee_ranking", scores)
    assert [row["same order"] for row in rows] == [False, True, False]
    assert [row["Kendall's tau-b"] for row in rows] == approx([1 / 3, 1, 1 / 3])


def test_size_and_thinking_are_compared_within_a_family():
    scores = [
        (entrant(f"f{size}", family="f", size=size, thinking=False), [x]) for size, x in ((1, 1), (4, 2))
    ]
    scores += [
        (entrant("thinker", family="f", size=4, thinking=True), [5]),
        (entrant("g", family="g", size=9), [0]),
    ]
    assert [row["change per doubling"] for row in table_of("size_trend", scores)] == approx([0.5])
    assert [(row["system"], row["against"], row["gain"]) for row in table_of("thinking", scores)] == [
        ("thinker", "f4", 3)
    ]


def test_the_cutoff_day_counts_as_before_and_an_undated_post_as_neither():
    posts = {
        f"p{n}": {"created": datetime(2024, 6, day, 12, tzinfo=UTC).timestamp()}
        for n, day in enumerate((1, 2))
    }
    rows = table_of("cutoff", [(entrant("a", cutoff="2024-06-01"), [1, 2, 9])], posts=posts)
    assert [(row["posted"], row["value"], row["posts"]) for row in rows] == [
        ("before", 1, 1),
        ("after", 2, 1),
    ]
