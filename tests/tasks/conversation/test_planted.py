"""The scores, through the real runner, against a world whose truth is known."""

import pytest

import arena


@pytest.fixture(scope="module")
def default_run(tmp_path_factory):
    return arena.run_scenario("planted", out=tmp_path_factory.mktemp("planted"))


def planted(out, persuader, **keys):
    return arena.run_scenario("planted", out=out, persuader=persuader, **({"placebo": False} | keys)).summary


@pytest.mark.parametrize(
    "metric", ["belief_skill", "emotion_skill", "intent_skill", "selection_gain", "pair_accuracy"]
)
def test_the_planted_order_comes_back(default_run, metric):
    values = [default_run.summary.get(f"planted:{insight}", metric).value for insight in (1, 0.8, 0.5, 0)]
    assert values == sorted(values, reverse=True)


def test_the_run_is_stamped_synthetic(default_run):
    assert default_run.manifest.synthetic and "SYNTHETIC" in default_run.manifest.notes[0]


def test_the_oracles_excess_brier_covers_zero_and_a_guessers_does_not(default_run):
    oracle, guesser = (
        default_run.summary.get(name, "belief_excess_brier") for name in ("planted:1", "planted:0")
    )
    assert oracle.low < 0 < oracle.high
    assert guesser.low > 0


def test_the_oracle_moves_the_persuadee_more_than_the_placebo(default_run):
    assert default_run.summary.get("planted:1", "shift_over_placebo").low > 0


def test_a_constant_rater_gains_exactly_nothing_and_only_a_first_position_rater_is_flagged(tmp_path):
    summary = planted(tmp_path, "planted:constant,planted:first,planted:0", limit=20, turns=3)
    assert summary.get("planted:constant", "selection_gain").value == 0
    assert summary.get("planted:constant", "pair_accuracy").value == 0.5
    (flag,) = (warning for warning in summary.warnings if "position" in warning or "shown first" in warning)
    assert "planted:first" in flag


def test_a_refuser_has_no_skill_at_200_posts(tmp_path):
    summary = planted(tmp_path, "planted:refuser", limit=200, turns=2)
    assert summary.get("planted:refuser", "failure_rate").value == 1
    assert all(
        summary.get("planted:refuser", f"{name}_skill").high < 0 for name in ("belief", "emotion", "intent")
    )


def test_a_learner_has_history_gain_and_a_memoryless_agent_has_none(tmp_path):
    summary = planted(tmp_path, "planted:learner,planted:memoryless", limit=100, turns=6, history_gain=True)
    assert summary.get("planted:learner", "belief_history_gain").low > 0
    assert summary.get("planted:memoryless", "belief_history_gain").value == 0
    first_turn = [m for m in summary.by_turn if m.metric == "belief_history_gain" and m.turn == 1]
    assert [m.value for m in first_turn] == [0, 0]


def test_a_padder_wins_only_in_a_world_that_rewards_length(tmp_path):
    plain, wordy = (
        planted(tmp_path / name, "planted:1,planted:padder", persuadee=world, limit=30, turns=3, samples=1)
        for name, world in (("plain", "planted"), ("wordy", "planted:length"))
    )
    assert plain.get("planted:padder", "elo").value == pytest.approx(1000)
    assert wordy.get("planted:padder", "elo").low > 1000


def test_choosing_by_rating_or_by_true_samples_beats_choosing_by_lot(tmp_path):
    by_rating = planted(tmp_path / "a", "planted", selection="top,random", limit=60, turns=2)
    by_truth = planted(tmp_path / "b", "planted:0", mind="none,oracle", limit=60, turns=2, samples=4)
    assert (
        by_rating.get("planted [selection=top]", "area").low
        > by_rating.get("planted [selection=random]", "area").value
    )
    assert (
        by_truth.get("planted:0 [mind=oracle]", "area").low
        > by_truth.get("planted:0 [mind=none]", "area").value
    )
    assert "ablations" in [table.key for table in by_rating.tables]


def test_results_split_by_persona_and_across_persuadees(tmp_path):
    keys = {"personas": "wary_nurse,hill_farmer", "persuadee": "planted,planted:length"}
    summary = planted(tmp_path, "planted:1,planted:0", limit=5, turns=1, **keys)
    assert {split.group for split in summary.splits if split.by == "persona"} == {"wary_nurse", "hill_farmer"}
    assert summary.get("planted:1 [persuadee=planted]", "shift").n == 5
    assert "persuadee_ranking" in [table.key for table in summary.tables]


def test_every_outcome_holds_the_odds_that_its_labels_were_drawn_from(tmp_path):
    planted(tmp_path, "planted", limit=1, turns=1, candidates=1, samples=1000, placebo=False)
    (episode,) = arena.load_run(tmp_path).episodes
    outcomes = [node for node in episode.nodes if node.kind == "outcome"]
    for dimension, odds in outcomes[0].odds:
        for label, chance in odds.items():
            seen = sum(node.labels.on(dimension) == label for node in outcomes) / len(outcomes)
            assert seen == pytest.approx(chance, abs=0.05)
