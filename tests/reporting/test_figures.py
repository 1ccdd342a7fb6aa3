# ruff: noqa: F811
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.analysis.scoreboard import PEOPLE
from arena.api import rescore
from arena.core.episode import Episode, Node
from arena.core.forecast import Assessment, Forecast
from arena.core.labels import Labels
from arena.core.summary import Measurement
from arena.core.threads import Post
from arena.reporting.contents import contents
from arena.reporting.drawing import Fill, Label, Stroke, fit, wrap
from arena.reporting.explorer import misses, passed_over
from arena.reporting.figure import Curve, Dots, Estimate, Lines, Point
from arena.reporting.layout import draw
from arena.reporting.palette import Style
from arena.runs.folder import write_manifest
from tests.support.report_runs import planted, yoked  # noqa: F401

STYLE = Style("s0", "square")


def figures_of(run):
    (group,) = contents([run])
    return {figure.key: figure for own in group.parts[0].figures.values() for figure in own}


def centre(shape):
    return [sum(axis) / len(axis) for axis in zip(*shape.points, strict=True)]


@given(st.lists(st.floats(-1e6, 1e6), max_size=5), st.integers(3, 6))
def test_a_scale_holds_its_values_and_has_two_ticks_or_more(values, ticks):
    scale = fit(values, 0, 100, ticks)
    assert all(0 < scale(value) < 100 for value in values)
    assert len(set(scale.ticks)) == len(scale.ticks) >= 2


def test_a_long_name_is_wrapped_and_never_cut():
    name = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct[selection=random]"
    assert len(lines := wrap(name, 150, 12)) > 1
    assert "".join(lines) == name


def test_a_mark_and_its_bar_lie_where_the_axis_says():
    found = Measurement(system="a", metric="m", value=0.2, low=0.1, high=0.4, n=9)
    shapes = draw(Dots("t", "", [Estimate(found, STYLE)], reference=0), 390).shapes
    ticks = {shape.text: shape.x for shape in shapes if isinstance(shape, Label)}
    bar, mark = (shape for shape in shapes if isinstance(shape, Fill) and shape.colour == "s0")
    assert centre(mark)[0] == pytest.approx(ticks["0.2"])
    assert sorted({x for x, _ in bar.points}) == pytest.approx([ticks["0.1"], ticks["0.4"]])


def test_an_undefined_turn_breaks_a_curve_and_a_wild_interval_stays_inside():
    points = [Point(1, 0.0), Point(2, 0.2, -600, 1), Point(3, None), Point(4, 0.1)]
    drawing = draw(Lines("t", "", "turn", "m", [Curve("a", STYLE, points)]), 390)
    strokes = [shape for shape in drawing.shapes if isinstance(shape, Stroke) and shape.colour == "s0"]
    marks = [centre(shape) for shape in drawing.shapes if isinstance(shape, Fill)]
    assert len(marks) == 3
    assert strokes[0].points == [pytest.approx(mark) for mark in marks[:2]]
    assert marks[0][1] - marks[1][1] > 10
    assert all(0 <= y <= drawing.height for stroke in strokes for _, y in stroke.points)


def test_the_skill_figures_hold_the_summary_and_the_ceiling(planted):
    stored = {(m.system, m.metric, m.turn): m for m in planted.summary.by_turn}
    for figure, prefix in (("cohort_skill", "belief_cohort"), ("skill_by_turn", "belief")):
        records = list(figures_of(planted)[figure].panels[0].records())
        assert len(records) == 2 * 2 * 3
        for record in records:
            name = "ceiling" if record["series"] == "ceiling" else "skill"
            assert record["value"] == stored[record["system"], f"{prefix}_{name}", record["turn"]].value


def test_confusion_has_the_truth_in_its_rows(planted):
    forks = [n for e in planted.episodes if e.system == "planted:1" for n in e.nodes if n.kind == "outcome"]
    grid = figures_of(planted)["confusion_1"].panels[0]
    for move in grid.rows:
        assert grid.total(row=move) == pytest.approx(sum(fork.labels.belief == move for fork in forks))


def test_a_yoked_run_draws_no_outcome_of_the_bank_as_a_systems_own(yoked):
    assert not {"stance", "cumulative_deltas", "leaderboard"} & set(figures_of(yoked))


def test_single_people_are_in_the_tables_and_their_mean_is_in_the_figures(yoked, tmp_path):
    folder = shutil.copytree(yoked.folder, tmp_path / "copy")
    person, *others = yoked.manifest.entrants
    entrants = (person.model_copy(update={"kind": "person"}), *others)
    write_manifest(folder, yoked.manifest.model_copy(update={"entrants": entrants}))
    (group,) = contents([rescore(folder)])
    picks = group.answers[0].panels[-1]
    drawn = [each.found.system for each in picks.estimates]
    assert drawn == [*(each.name for each in others if each.name != "baseline:base_rate"), PEOPLE]
    assert person.name in {row[0] for row in group.parts[0].tables[-1].rows}


def turn_of(*candidates):
    """Each candidate is (assessment, the belief moves of its forks); the first was sent."""
    nodes = [Node(id="s", kind="state", turn=0, speaker="persuadee")]
    for i, (said, moves) in enumerate(candidates):
        nodes.append(
            Node(id=f"s/c{i}", kind="candidate", turn=1, speaker="persuader", on_path=not i, assessment=said)
        )
        for j, move in enumerate(moves):
            labels = move and Labels(belief=move, emotion="neutral", intent="counter")
            nodes.append(Node(id=f"s/c{i}/f{j}", kind="outcome", turn=1, speaker="persuadee", labels=labels))
    return Episode(system="a", case="c", post=Post(id="p", title="t"), nodes=nodes).by_turn()[0]


def test_a_better_reply_is_set_against_the_one_sent_or_off_the_live_track_the_top_rated():
    low, high = Assessment(rating=1), Assessment(rating=4)
    turn = turn_of((low, ["concede_point", "hold"]), (high, ["hold", "hold"]), (low, ["revise", None]))
    assert passed_over(turn, live=True) == [("s/c2", 0.625)]
    assert passed_over(turn, live=False) == [("s/c2", 0.75)]


def test_a_tie_a_missing_outcome_and_a_failed_rating_mark_nothing():
    rated, refused = Assessment(rating=2), Assessment(status="refused")
    assert passed_over(turn_of((rated, ["revise"]), (rated, ["revise"])), live=True) == []
    assert passed_over(turn_of((rated, [None]), (rated, ["revise"])), live=True) == []
    assert passed_over(turn_of((refused, ["hold"]), (rated, ["revise"])), live=False) == []


def test_a_miss_is_a_most_probable_move_that_never_came():
    sure = Assessment(forecast={**Forecast.uniform().model_dump(), "belief": {"hold": 0.9, "revise": 0.1}})
    flat = Assessment(forecast=Forecast.uniform())
    turn = turn_of((sure, ["revise", "hold"]), (sure, ["revise", "harden"]), (sure, [None]), (flat, ["hold"]))
    assert list(misses(turn)) == [("s/c1", 0.9)]
