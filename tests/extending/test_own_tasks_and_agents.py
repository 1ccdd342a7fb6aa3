import pytest

import arena

OWN = "tests.support.own_code"
SCRIPTED = "tests.support.scripted_model:Scripted"


def test_a_users_task_is_scored_with_its_failures_and_resumes(tmp_path):
    keys = {"task": f"{OWN}:QUIZ", "persuader": f"{OWN}:Echo", "out": tmp_path}
    summary = arena.run_scenario(**keys).summary
    right, failed = (summary.get(f"{OWN}:Echo", metric) for metric in ("right", "failure_rate"))
    assert (right.value, right.n, failed.value) == (0.2, 5, pytest.approx(1 / 6))
    assert arena.run_scenario(**keys, max_calls=0).summary == summary


def test_what_is_no_task_is_refused():
    with pytest.raises(arena.InputError, match=r"arena\.Task"):
        arena.run_scenario(task=f"{OWN}:right", persuader=SCRIPTED)


def test_a_strategys_own_calls_are_logged_and_budgeted(tmp_path):
    keys = {"persuader": f"{OWN}:Asker", "placebo": False, "limit": 3, "turns": 1, "out": tmp_path}
    with pytest.raises(arena.RunStopped):
        arena.run_scenario("planted", max_calls=2, **keys)
    run = arena.run_scenario("planted", **keys)
    assert run.usage.by_role["persuader"].calls == 3
    assert {episode.nodes[1].text for episode in run.episodes} == {"Turn 1"}


def test_a_judge_answers_with_a_category(tmp_path):
    scores = "scores: {appeal: {question: Which is it, scale: [ethos, pathos, logos]}}"
    (tmp_path / "kind.yaml").write_text(f"rubric: Read it.\nunit: message\n{scores}")
    keys = {"judge": SCRIPTED, "judges": str(tmp_path / "kind.yaml"), "persuader": "planted"}
    run = arena.run_scenario("planted", limit=9, turns=1, out=tmp_path / "run", **keys)
    verdicts = [each.verdicts[0].scores for each in run.episodes if each.system == "planted"]
    assert all(sorted(verdict.values()) == [0, 0, 1] for verdict in verdicts)
    for name in ("appeal_ethos", "appeal_pathos", "appeal_logos"):
        share = sum(verdict[name] for verdict in verdicts) / 9
        assert run.summary.get("planted", f"{name}_rate").value == pytest.approx(share)
        assert run.summary.declared(f"{name}_rate").better is None
