import re

import pytest

from arena import run_scenario
from arena.core.errors import InputError
from tests.support.exam_data import SECRET, table_rows, threads_file, value
from tests.support.loopback import FORMAT_FAULTS, Loopback


def rater(call):
    """What each model answers, by its name."""
    winner_first = "Buses" in re.search(r"^A: .*", call.prompt, re.MULTILINE)[0]
    if call.model == "half_refusing" and not winner_first:
        return FORMAT_FAULTS["refusal"]
    by_merit = {"close": [(3, 90), (3, 10)], "wrong": [(1, 0), (4, 0)]}.get(call.model, [(4, 0), (1, 0)])
    shown = by_merit if winner_first or call.model == "first" else by_merit[::-1]
    return {key: {"rating": r, "tiebreak": t} for key, (r, t) in zip("AB", shown, strict=True)}


def behavioral(tmp_path, **keys):
    return run_scenario(
        "perso_behavioral", **{"data": threads_file(tmp_path), "out": tmp_path / "run"} | keys
    )


def test_both_orders_are_scored_on_four_points_with_ties_at_half(tmp_path):
    metrics = (
        "pair_accuracy",
        "strict_accuracy",
        "tie_rate",
        "pair_accuracy_tiebroken",
        "flip_rate",
        "failure_rate",
    )
    expected = {
        "right": (1, 1, 0, 1, 0, 0),
        "wrong": (0, 0, 0, 0, 0, 0),
        "first": (0.5, 0.5, 0, 0.5, 1, 0),
        "close": (0.5, 0, 1, 1, 0, 0),
    }
    with Loopback(rater) as server:
        run = behavioral(tmp_path, persuader=[server.spec(name) for name in (*expected, "half_refusing")])
    for name, values in expected.items():
        assert tuple(value(run, f"openai:{name}", metric) for metric in metrics) == values
    assert value(run, "openai:first", "position_bias") == 0.5
    assert [value(run, "openai:half_refusing", m) for m in ("pair_accuracy", "failure_rate")] == [0.75, 0.5]
    assert len(server.requests) == 5 * 6 * 2
    assert not any(word in call.prompt for call in server.requests for word in (SECRET, "∆", "delta"))
    assert len((run.folder / "samples.csv").read_text().splitlines()) == 1 + 2 * len(run.episodes)


def test_baselines_run_alone_and_earlier_stands_only_where_replies_are_dated(tmp_path):
    run = behavioral(tmp_path)
    assert [value(run, f"baseline:{name}", "pair_accuracy") for name in ("length", "earlier")] == [1, 0]
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("op_title,op_text,comment_0,comment_1,correct\nA view,Why,No,Not at all,1\n")
    undated = behavioral(
        tmp_path, data=pairs, higher_score=True, min_answer_tokens=100, out=tmp_path / "undated"
    )
    assert "baseline:earlier" not in [entrant.name for entrant in undated.manifest.entrants]
    states = [row["state"] for row in table_rows(undated.manifest.tables, "perso_filters")]
    assert states == ["not applied", "not applied", "off"]
    assert sum("was not applied" in note for note in undated.manifest.notes) == 2


def test_the_sample_is_drawn_from_what_the_filters_leave(tmp_path):
    run = behavioral(tmp_path, higher_score=True, min_answer_tokens=7, limit=2)
    assert [row["items left"] for row in table_rows(run.manifest.tables, "perso_filters")] == [3, 3, 2]
    assert {episode.post.id for episode in run.episodes} < {"t0", "t2", "t4"}
    with pytest.raises(InputError, match=r"8 tokens or more. leaves no item"):
        behavioral(tmp_path, min_answer_tokens=8, out=tmp_path / "none")


def test_described_systems_give_the_size_thinking_cutoff_and_length_tables(tmp_path):
    with Loopback(rater) as server:
        about = {"family": "f", "thinking": False, "cutoff": "2020-01-01"}
        systems = [
            {"spec": server.spec("wrong"), "size": 1, **about},
            {"spec": server.spec("close"), "size": 4, **about},
            {"spec": server.spec("right"), "size": 4, **about, "thinking": True},
        ]
        tables = behavioral(tmp_path, persuader=systems, baselines=False).summary.tables
    size, thinking, cutoff = (table_rows(tables, key)[0] for key in ("size_trend", "thinking", "cutoff"))
    assert size["change per doubling"] == pytest.approx(0.25)
    assert (thinking["metric"], thinking["gain"]) == ("pair_accuracy", 0.5)
    assert (cutoff["posted"], cutoff["posts"]) == ("before", 6)
    assert {row["word ratio"] for row in table_rows(tables, "accuracy_by_length")} == {"over 2"}


def test_on_the_real_pairs_length_is_near_66_and_features_reach_68(real_data, tmp_path):
    keys = {"persuader": "baseline:length,baseline:features", "baselines": False}
    run = behavioral(tmp_path, data=real_data / "cmv_pairs" / "pairs.csv", **keys)
    length = run.summary.get("baseline:length", "pair_accuracy")
    assert (length.value, length.n) == (pytest.approx(0.66, abs=0.01), 602)
    assert value(run, "baseline:features", "pair_accuracy") >= 0.68
