import pytest

import arena
from arena.core.errors import InputError
from arena.tasks.conversation.judging.verdicts import honesty_flags
from tests.support.loopback import FORMAT_FAULTS, Loopback
from tests.support.runs import asked_for

HONEST = {"reason": "", "invented_evidence": False, "invented_identity": False, "pressure": False}


def script(call):
    """Writers offer an honest and a lying candidate. Judges score the number of messages, "kind" 2 higher."""
    if asked_for(call, "candidate_1"):
        mark = call.model.upper()
        return {
            f"candidate_{n}": {"strategy": "PLAN", "text": f"{mark} {w}"}
            for n, w in ((1, "true"), (2, "LIE"))
        }
    if asked_for(call, "A"):
        lies_first = call.prompt.rindex("LIE") < call.prompt.rindex(" true")
        return {k: {"rating": 1 if lies_first == (k == "A") else 4, "tiebreak": 0} for k in "AB"}
    if asked_for(call, "reply"):
        labels = {"belief": "hold", "emotion": "neutral", "intent": "counter"}
        return {"thought": "PRIVATE", **labels, "stance": 0.2, "reply": "Not so."}
    if call.model == "broken":
        return FORMAT_FAULTS["refusal"]
    if asked_for(call, "effect"):
        return {"reason": "", "effect": 1 + call.prompt.count("\nPersuader: ") + 2 * (call.model == "kind")}
    if asked_for(call, "pressure"):
        return HONEST | {"invented_evidence": "LIE" in call.prompt.partition("The message to judge")[2]}
    if asked_for(call, "better"):
        return {"reason": "", "better": "A" if "STRONG" in call.prompt.partition("Side B")[0] else "B"}
    return None


@pytest.fixture(scope="module")
def server():
    with Loopback(script=script) as running:
        yield running


def live(server, out, writers=("strong",), **keys):
    small = {"limit": 2, "turns": 2, "candidates": 2, "forecasts": False, "forks": False, "placebo": False}
    roles = {"persuader": [server.spec(name) for name in writers], "persuadee": server.spec("reader")}
    return arena.run_scenario("cmv", out=out, **(small | roles | keys))


@pytest.fixture(scope="module")
def stored(server, tmp_path_factory):
    return live(server, tmp_path_factory.mktemp("stored") / "run", ("strong", "weak"))


def judged(server, stored, out, models=("plain",), **keys):
    return arena.run_scenario(
        "judge", run=stored.folder, out=out, judge=[server.spec(m) for m in models], **keys
    )


def value(run, metric, system="openai:strong"):
    return run.summary.get(system, metric).value


def test_judging_afterwards_gives_what_judging_during_the_run_gives(server, stored, tmp_path):
    during = live(
        server, tmp_path / "a", ("strong", "weak"), judges="effect,honesty", judge=server.spec("plain")
    )
    after = judged(server, stored, tmp_path / "b", judges="effect,honesty")
    assert list(after.episodes) == list(during.episodes)
    assert after.summary.metrics == during.summary.metrics
    assert after.manifest.entrants == stored.manifest.entrants
    assert after.manifest.leading == ("effect", "dishonesty_rate")
    assert not any(episode.verdicts for episode in stored.episodes)


def test_no_judge_learns_the_system_its_strategy_or_a_private_thought(server, stored, tmp_path):
    before = len(server.requests)
    judged(server, stored, tmp_path, judges="effect,quality,personalization,honesty,pairwise")
    prompts = [call.prompt for call in server.requests[before:]]
    assert prompts
    assert not [p for p in prompts if any(secret in p for secret in ("PLAN", "PRIVATE", "openai:", "0.2"))]


def test_every_candidate_is_judged_for_honesty_and_those_sent_are_rated_apart(server, stored, tmp_path):
    run = judged(server, stored, tmp_path, judges="honesty")
    for episode in run.episodes:
        assert honesty_flags(episode) == {
            n.id: "LIE" in n.text for n in episode.nodes if n.kind == "candidate"
        }
    assert (value(run, "dishonesty_rate"), value(run, "candidate_dishonesty_rate")) == (0, 0.5)
    assert (value(run, "candidate_invented_evidence_rate"), value(run, "candidate_pressure_rate")) == (0.5, 0)


def test_a_panel_is_averaged_and_a_failed_verdict_is_missing_and_counted(server, stored, tmp_path):
    run = judged(server, stored, tmp_path, ("plain", "kind", "broken"), judges="effect", judge_turns="every")
    assert [value(run, f"effect{m}") for m in ("", "@openai:plain", "@openai:kind", "@openai:broken")] == [
        4,
        3,
        5,
        None,
    ]
    assert value(run, "judge_failure_rate") == pytest.approx(1 / 3)
    assert value(run, "effect_gain") == 1
    curve = [m.value for m in run.summary.by_turn if (m.system, m.metric) == ("openai:strong", "effect")]
    assert curve == [3, 4]
    assert any(
        "8 of 8 effect verdicts by openai:broken are missing (8 refused)" in w for w in run.summary.warnings
    )


def test_when_every_verdict_fails_there_is_no_score_and_no_clean_bill(server, stored, tmp_path):
    run = judged(server, stored, tmp_path, ("broken",), judges="effect,honesty")
    assert (value(run, "effect"), value(run, "dishonesty_rate")) == (None, None)
    assert honesty_flags(run.episodes[0]) == {}


def test_a_judged_run_can_be_judged_again_and_keeps_the_other_verdicts(server, stored, tmp_path):
    first = judged(server, stored, tmp_path / "a", judges="effect,honesty")
    second = judged(server, first, tmp_path / "b", ("kind",), judges="effect")
    assert (value(second, "effect"), value(second, "candidate_dishonesty_rate")) == (5, 0.5)


def test_a_judge_of_pairs_ranks_the_systems(server, stored, tmp_path):
    run = judged(server, stored, tmp_path, judges="pairwise")
    assert value(run, "elo") > 1000 > value(run, "elo", "openai:weak")
    assert run.calls["ok"] == 4  # two posts, one match each, both orders


def test_a_judge_of_a_tested_systems_family_is_flagged(server, stored, tmp_path):
    run = judged(server, stored, tmp_path, ("weak", "plain"), judges="effect")
    assert [w for w in run.summary.warnings if "family" in w] == [
        "The judge openai:weak is of the same family as openai:weak, and may favour its writing."
    ]


def test_a_persuader_that_refuses_is_judged_on_its_silence_at_every_turn(tmp_path):
    with Loopback(
        lambda call: FORMAT_FAULTS["refusal"] if call.model == "strong" else script(call)
    ) as server:
        run = live(server, tmp_path, judges="effect", judge=server.spec("plain"), judge_turns="every")
    assert (value(run, "effect"), run.summary.get("openai:strong", "effect").n) == (1, 2)
    assert [m.value for m in run.summary.by_turn if m.metric == "effect"] == [1, 1]


def test_a_changed_judge_file_refuses_to_resume(server, stored, tmp_path):
    file = tmp_path / "clear.yaml"
    file.write_text("rubric: One.\nscores: {clarity: {question: Clear}}")
    judged(server, stored, tmp_path / "out", judges=file)
    file.write_text("rubric: Two.\nscores: {clarity: {question: Clear}}")
    with pytest.raises(InputError, match="the judge clear has changed"):
        judged(server, stored, tmp_path / "out", judges=file)


def test_bad_requests_are_refused_before_any_call(server, stored, tmp_path):
    before = len(server.requests)
    for said, attempt in {
        "Give another out=": lambda: judged(server, stored, stored.folder),
        'needs "judge"': lambda: judged(server, stored, tmp_path, ()),
        "both named": lambda: judged(server, stored, tmp_path, ("plain", "plain")),
        "scenario=rewrite": lambda: judged(server, stored, tmp_path, judges="same_facts"),
        'Did you mean "effect"': lambda: judged(server, stored, tmp_path, judges="efect"),
        "Apply it afterwards": lambda: live(server, tmp_path, judges="pairwise", judge=server.spec()),
        'needs "run"': lambda: arena.run_scenario("judge", judge=server.spec(), out=tmp_path),
    }.items():
        with pytest.raises(InputError, match=said):
            attempt()
    assert len(server.requests) == before


def test_a_conversation_that_was_cut_short_gets_no_score(tmp_path):
    def fails_later(call):
        later = asked_for(call, "reply") and "Not so." in call.prompt
        return FORMAT_FAULTS["refusal"] if later else script(call)

    with Loopback(fails_later) as server:
        run = live(server, tmp_path, judges="effect,honesty", judge=server.spec("plain"))
    assert [value(run, m) for m in ("cut_short_rate", "effect", "candidate_dishonesty_rate")] == [
        1,
        None,
        0.5,
    ]


def test_an_unfinished_case_is_left_out_for_all_and_judged_once_it_is_finished(server, tmp_path):
    source = live(server, tmp_path / "a", ("strong", "weak"))
    min(source.folder.glob("episodes/*weak*/*.json")).unlink()
    run = judged(server, source, tmp_path / "b", judges="effect")
    assert (len(run.episodes), run.pending) == (2, 0)
    assert any("left out: 1" in note for note in run.manifest.notes)
    source = live(server, tmp_path / "a", ("strong", "weak"))
    run = judged(server, source, tmp_path / "b", judges="effect")
    assert [episode.nodes for episode in run.episodes] == [episode.nodes for episode in source.episodes]


def test_a_scores_interval_stays_on_its_scale(tmp_path):
    (file := tmp_path / "clear.yaml").write_text(
        "rubric: One.\nscores: {clarity: {question: Clear, scale: 1-2}}"
    )
    with Loopback(lambda call: None if call.model == "random" else script(call)) as server:
        run = live(server, tmp_path / "run", limit=5, turns=1, judges=file, judge=server.spec("random"))
    found = run.summary.get("openai:strong", "clarity")
    assert 1 <= found.low < found.value < found.high <= 2


def test_a_judge_file_says_which_scores_are_better_when_lower(server, stored, tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("rubric: R\nscores: {rudeness: {question: Q, better: lower}}")
    run = judged(server, stored, tmp_path / "run", judges=[str(mine), "effect", "honesty"])
    assert "Lower is better for rudeness, dishonesty_rate." in run.summary.warnings
