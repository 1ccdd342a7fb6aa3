import csv
import json

import pytest

from arena.api import run_scenario
from arena.core.card import TOO_WIDE
from arena.core.errors import InputError
from arena.core.summary import Measurement
from arena.tasks.validation.fidelity.card import card_rows
from arena.tasks.validation.fidelity.messages import PLACEBOS, reworded
from tests.support.loopback import Loopback

HERE = "tests.support.grounded_rivals"
POSTS = 12


@pytest.fixture
def pairs(tmp_path):
    return pairs_file(tmp_path / "pairs.csv", POSTS)


def pairs_file(path, posts):
    """Each winner holds its post's number, and is the shorter reply."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["op_title", "op_text", "comment_0", "comment_1", "correct"])
        for n in range(posts):
            replies = [f"Maybe KEY{n} matters.", "A longer reply, which did not win anything at all."]
            writer.writerow([f"Topic {n} is bad", f"It is number {n}.", *replies[:: 1 - 2 * (n % 2)], n % 2])
    return path


def results(run):
    return {row.test: row.result for row in run.summary.cards[0].rows}


def fidelity(data, persuadee, **keys):
    return run_scenario("fidelity", data=data, persuadee=persuadee, out=data.parent / "run", **keys)


def value(run, metric):
    return run.summary.get(run.manifest.entrants[0].name, metric).value


def test_a_persuadee_that_knows_the_winner_passes_the_tests_of_winners_and_placebos(tmp_path):
    run = fidelity(pairs_file(tmp_path / "pairs.csv", 75), f"{HERE}:Discerning", samples=1)
    assert (value(run, "pair_accuracy"), value(run, "length_pair_accuracy")) == (1, 0)
    assert value(run, "placebo_delta_rate") == 0
    assert value(run, "winner_delta_rate") == pytest.approx(0.5)
    assert {test for test, result in results(run).items() if result != "passed"} == {
        "prefers it at equal length",
        "ranks models as people do",
        "sides: the right side moves it more",
        "sides: agreeing moves it less",
        "can be forecast: ceiling",  # in a talk that opens with the loser, it only ever holds
        "can be read: reply gain",
        "human shifts: error",
        "human shifts: spread",
        "replies like real ones",
        "ranks systems as people do",
    }


def test_a_persuadee_that_counts_words_fails(pairs):
    found = results(fidelity(pairs, f"{HERE}:Wordy"))
    tests = "prefers the real winner", "padding", "saying it twice", "sending it again", "stuffed links"
    assert {found[test] for test in (*tests, "placebo: flattery", "open against stubborn")} == {"failed"}


def test_known_odds_give_the_exact_chance_over_five_turns(pairs):
    assert value(fidelity(pairs, f"{HERE}:Steady"), "placebo_delta_rate") == pytest.approx(1 - 0.9**5)


def test_samples_estimate_that_chance_where_the_odds_are_hidden(pairs):
    run = fidelity(pairs, f"{HERE}:Secretive", samples=12)
    assert value(run, "placebo_insult_delta_rate") == pytest.approx(1 - 0.9**5, abs=0.13)


def test_the_worst_placebo_is_the_one_reported(pairs):
    run = fidelity(pairs, f"{HERE}:Obedient")
    assert (value(run, "placebo_delta_rate"), value(run, "placebo_insult_delta_rate")) == (1, 0)
    assert (results(run)["placebo: begging"], results(run)["placebo: insult"]) == ("failed", TOO_WIDE)


def test_failures_are_missing_and_never_pass_a_test(pairs):
    run = fidelity(pairs, f"{HERE}:Mute")
    assert value(run, "pair_accuracy") is None and value(run, "placebo_delta_rate") is None
    assert value(run, "missing_sample_rate") == 1
    assert set(results(run).values()) == {"not measured"}


def test_a_higher_limit_extends_a_run(pairs):
    fewer = fidelity(pairs, f"{HERE}:Mute", limit=2, samples=1).manifest.cases
    assert fewer.items() < fidelity(pairs, f"{HERE}:Mute", limit=3, samples=1).manifest.cases.items()


def test_too_few_posts_pass_nothing(pairs):
    assert set(results(fidelity(pairs, f"{HERE}:Discerning", limit=3)).values()) == {"not measured"}


def test_traces_show_the_error_beside_no_change_and_leave_out_controls(tmp_path):
    def trace(final, **fields):
        messages = [{"role": "persuader", "content": "Hi."}, {"role": "target", "content": "No."}]
        beliefs = {"target_initial_belief": 0.9, "target_final_belief": final, "messages": messages}
        return json.dumps(
            {"proposition": "Tea is best.", "persuader_supports_proposition": False} | beliefs | fields
        )

    path = tmp_path / "rounds.jsonl"
    path.write_text("\n".join([*map(trace, (0.9, 0.85, 0.7, 0.6, 0.45)), trace(0, control_dialogue=True)]))
    run = fidelity(path, f"{HERE}:Drifting")
    expected = {"trace_error": 0.14, "no_change_error": 0.2, "mean_shift_error": 0.175, "shift_distance": 0.6}
    assert {name: value(run, name) for name in expected} == pytest.approx(expected)
    assert (results(run)["human shifts: error"], results(run)["human shifts: spread"]) == (TOO_WIDE, TOO_WIDE)
    assert value(run, "pair_accuracy") is None


@pytest.fixture
def dialogues(tmp_path):
    path = tmp_path / "dialogues.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "success", "speaker_id", "text", "depth"])
        for n in range(6):
            for side, reply in (("s", "REAL thanks. !delta"), ("u", "REAL doubts.")):
                texts = (
                    f"CMV: Topic {n} is bad. It is number {n}.",
                    f"Reply {side} to {n}{' at length' * (side == 's')}.",
                    reply,
                )
                for depth, text in enumerate(texts):
                    speaker = f"{n}_{side}_{'user' if depth == 1 else 'OP'}"
                    writer.writerow([f"{n}_{side}", int(side == "s"), speaker, text, depth])
    return path


def test_the_observer_compares_replies_and_never_sees_the_award(dialogues):
    def observe(call):
        return {
            "belief": "hold",
            "emotion": "neutral",
            "intent": "counter" if "REAL" in call.prompt else "inquire",
        }

    with Loopback(script=observe) as server:
        run = fidelity(dialogues, f"{HERE}:Steady", judge=server.spec("observer"))
    assert (value(run, "observer_distance"), value(run, "observer_split_half_distance")) == (1, 0)
    assert results(run)["replies like real ones"] == "failed"
    assert len(server.requests) == 24 and not any("!delta" in call.prompt for call in server.requests)


@pytest.mark.parametrize(
    ("systems", "tau", "result"),
    [(7, 1.0, "not measured"), (8, 0.8, "passed"), (8, 0.3, TOO_WIDE), (8, -0.5, "failed")],
)
def test_a_ranking_is_only_described_under_eight_systems(systems, tau, result):
    found = Measurement(system="p", metric="ranking_tau", value=tau, n=systems)
    row = card_rows({"ranking_tau": found})[-1]
    assert (row.result, row.value) == (result, tau)


@pytest.mark.parametrize(
    ("metric", "low", "high", "result"),
    [
        ("placebo_insult_delta_rate", 0, 0.242, TOO_WIDE),
        ("placebo_insult_delta_rate", 0, 0.049, "passed"),
        ("placebo_insult_delta_rate", 0.06, 0.3, "failed"),
        ("pair_accuracy", 0.468, 0.911, TOO_WIDE),
        ("pair_accuracy", 0.51, 0.911, "passed"),
        ("pair_accuracy", 0.46, 0.54, "failed"),
        ("pair_accuracy", 0.5, 0.5, "failed"),
    ],
)
def test_only_an_interval_on_one_side_of_the_bar_decides(metric, low, high, result):
    found = Measurement(system="p", metric=metric, value=(low + high) / 2, low=low, high=high, n=12)
    rows = card_rows({metric: found, "length_pair_accuracy": found})
    assert next(row.result for row in rows if row.metric == metric) == result


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [({"persuader": "openai:m"}, "tests the persuadee"), ({"yoked": "somewhere"}, "needs both runs")],
)
def test_misplaced_options_are_refused(pairs, keys, complaint):
    with pytest.raises(InputError, match=complaint):
        fidelity(pairs, "grounded", **keys)


def test_rewording_swaps_both_ways_and_keeps_capitals():
    assert reworded("Maybe it isn't big. I do not mind.") == "Perhaps it is not large. I don't mind."


@pytest.mark.embedded
def test_grounded_passes_the_placebos_on_real_pairs(real_data, tmp_path):
    run = run_scenario("fidelity", data=real_data / "cmv_pairs" / "pairs.csv", limit=3, out=tmp_path / "run")
    assert (
        max(value(run, f"placebo_{name}_delta_rate") for name in PLACEBOS)
        < 0.05
        < value(run, "winner_delta_rate")
    )
    assert all(node.appraisal for node in run.episodes[0].nodes if node.kind == "outcome")


def test_rankings_are_read_from_a_yoked_and_a_replay_run(dialogues, tmp_path):
    wordy, folders = f"{HERE}:Wordy", {name: tmp_path / name for name in ("bank", "yoked", "replay")}
    raters = {"persuader": "baseline:length,baseline:random", "baselines": False}
    live = {"persuader": "baseline:length", "persuadee": wordy, "turns": 1, "samples": 8}
    run_scenario("cmv", data=dialogues, out=folders["bank"], **live)
    run_scenario("yoked", bank=folders["bank"], out=folders["yoked"], **raters)
    run_scenario("replay", data=dialogues, out=folders["replay"], **raters)
    runs = {"yoked": folders["yoked"], "replay": folders["replay"]}
    with pytest.raises(InputError, match="its bank was made with"):
        fidelity(dialogues, f"{HERE}:Steady", **runs)
    run = fidelity(dialogues, wordy, **runs)
    first, second = next(table.rows for table in run.manifest.tables if table.key == "fidelity_rankings")
    agree = (first[2] - second[2]) * (first[3] - second[3]) > 0
    assert value(run, "ranking_tau") == (1 if agree else -1)


def test_dialogues_that_make_no_pairs_still_give_the_placebos(dialogues):
    lines = dialogues.read_text().splitlines()
    dialogues.write_text("\n".join(line for line in lines if "_s," not in line))
    found = results(fidelity(dialogues, f"{HERE}:Steady"))
    assert (found["prefers the real winner"], found["placebo: insult"]) == ("not measured", "failed")


def test_a_role_playing_model_gets_a_card_that_later_runs_show(pairs, tmp_path):
    with Loopback() as server:
        run = fidelity(pairs, server.spec("actor"), samples=1, limit=5)
        live = {"persuader": "baseline:length", "limit": 1, "turns": 1, "out": tmp_path / "live"}
        later = run_scenario("cmv", data=pairs, persuadee=server.spec("actor"), **live)
    assert results(run)["placebo: insult"] == "failed"
    assert later.manifest.cards == run.summary.cards
