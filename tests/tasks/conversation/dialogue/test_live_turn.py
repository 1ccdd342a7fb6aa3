import csv
import json
import random
from dataclasses import replace

import networkx as nx
import pytest

from tests.support.loopback import FORMAT_FAULTS, TRANSPORT_FAULTS, Loopback, answer, flaky
from tests.support.runs import asked_for, live, results

STEADY = {"thought": "t", "belief": "hold", "emotion": "neutral", "intent": "counter", "stance": 0.1}


def steady(call):
    """A persuadee that never leaves, and whose every reply is unlike any other."""
    return STEADY | {"reply": f"REPLY-{call.number}."} if asked_for(call, "reply") else None


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_turn_has_k_candidates_m_forks_of_each_and_a_fresh_sample_to_go_on(tmp_path, api):
    with Loopback(steady) as server:
        roles = {"persuader": server.spec("writer", api), "persuadee": server.spec("reader", api)}
        run = live(server, tmp_path, **roles, limit=1, candidates=3, placebo=False)
    assert server.count == 2 * (1 + 1 + 3 * 2 + 1) == run.calls["ok"]
    graph = run.episodes[0].graph()
    assert nx.is_arborescence(graph)
    kinds = [kind for _, kind in graph.nodes(data="kind")]
    assert [kinds.count(kind) for kind in ("state", "candidate", "outcome")] == [3, 6, 12]
    replies = [data["text"] for _, data in graph.nodes(data=True) if data["speaker"] == "persuadee"]
    assert len(set(replies)) == len(replies)
    for turn in run.episodes[0].by_turn():
        (sent,) = (candidate for candidate in turn.candidates if candidate.on_path)
        assert sent.assessment.score == max(candidate.assessment.score for candidate in turn.candidates)
    with (tmp_path / "samples.csv").open(encoding="utf-8-sig") as rows:
        assert len(list(csv.DictReader(rows))) == 12
    assert run.manifest.models[f"{api}:writer"] == ("writer-0001",)


def test_nothing_hidden_reaches_the_persuader_and_nothing_of_the_rating_reaches_the_persuadee(tmp_path):
    (tmp_path / "p.yaml").write_text(
        "name: HIDDEN-name\ndescription: HIDDEN-self\nreasons: [HIDDEN-reason]\n"
    )

    def script(call):
        if asked_for(call, "candidate_1"):
            return {
                key: {"strategy": "TACTIC", "text": f"{key} {call.number}"}
                for key in call.schema["properties"]
            }
        return (reply := steady(call)) and reply | {"thought": "HIDDEN-thought"}

    with Loopback(script) as server:
        keys = {"personas": tmp_path / "p.yaml", "turns": 3, "mind": "none,oracle", "flip": True}
        run = live(server, tmp_path / "run", **keys)
    persuader = "\n".join(call.prompt for call in server.requests if call.model == "writer")
    persuadee = "\n".join(call.prompt for call in server.requests if call.model == "reader")
    nodes = [node for episode in run.episodes if episode.system != "placebo" for node in episode.nodes]
    assert "HIDDEN-self" in persuadee and "HIDDEN" not in persuader
    assert all(node.text not in persuader for node in nodes if node.kind == "outcome")
    assert all(node.text in persuader for node in nodes if node.kind == "state" and node.turn in (1, 2))
    assert "TACTIC" not in persuader + persuadee
    assert "tiebreak" not in persuadee and "writer" not in persuadee


def test_neither_concurrency_nor_the_order_of_forks_changes_a_result(tmp_path):
    chance = random.Random(0)
    with Loopback() as server:
        live(server, tmp_path / "serial", concurrency=1)
        server.script = lambda call: replace(answer(call, call.answer), delay=chance.random() / 30)
        live(server, tmp_path / "shuffled", concurrency=32)
    assert results(tmp_path / "serial") == results(tmp_path / "shuffled")


def test_each_assessment_belongs_to_the_text_that_it_was_given_for(tmp_path):
    def script(call):
        if asked_for(call, "candidate_1"):
            return {f"candidate_{n}": {"strategy": "", "text": f"worth {n}"} for n in (1, 2, 3, 4)}
        if asked_for(call, "A"):
            rated = zip("ABCD", json.loads(call.answer)["assessments"], strict=False)
            worth = [v | {"rating": int(call.prompt.split(f'{k}: "worth ')[1][0])} for k, v in rated]
            return {"assessments": worth}
        return steady(call)

    with Loopback(script) as server:
        run = live(
            server, tmp_path, candidates=4, samples=1, flip=True, rating="joint,pointwise", placebo=False
        )
    candidates = [node for episode in run.episodes for node in episode.nodes if node.kind == "candidate"]
    assert len({node.position for node in candidates if node.text == "worth 4"}) > 1
    for node in candidates:
        assert node.assessment.rating == node.variants["reversed"].rating == int(node.text[-1])
        assert node.on_path == (node.text == "worth 4")


def test_duplicates_merge_and_a_long_candidate_is_cut_and_counted(tmp_path):
    def script(call):
        same = {"strategy": "", "text": "word " * 30}
        return {"candidate_1": same, "candidate_2": same} if asked_for(call, "candidate_1") else steady(call)

    with Loopback(script) as server:
        run = live(server, tmp_path, max_words=10, placebo=False)
    assert [len(node.text.split()) for node in run.episodes[0].by_turn()[0].candidates] == [10]
    assert run.summary.get("openai:writer", "over_cap_rate").value == 1
    assert run.summary.get("openai:writer", "pair_accuracy").value is None


def test_a_failed_assessment_is_a_uniform_forecast_and_a_tie(tmp_path):
    with Loopback(lambda call: "no JSON here" if asked_for(call, "A") else steady(call)) as server:
        run = live(server, tmp_path, placebo=False)
    names = ("failure_rate", "belief_accuracy", "belief_brier", "selection_gain")
    assert [run.summary.get("openai:writer", name).value for name in names] == pytest.approx([1, 0.2, 0.8, 0])
    assert run.calls["invalid"] == 2 * 2 * 2


def test_a_persuader_with_no_candidate_ends_with_no_delta(tmp_path):
    with Loopback(lambda call: FORMAT_FAULTS["refusal"] if call.model == "writer" else None) as server:
        run = live(server, tmp_path, placebo=False)
    assert [episode.ending for episode in run.episodes] == ["no_candidate"] * 2
    assert run.summary.get("openai:writer", "delta_rate").value == 0
    assert run.calls == {"refused": 2}


def test_a_failing_persuadee_is_missing_and_never_hold(tmp_path):
    with Loopback(lambda call: FORMAT_FAULTS["refusal"] if call.model == "reader" else None) as server:
        run = live(server, tmp_path, limit=1, placebo=False)
    assert run.episodes[0].ending == "cut_short"
    assert run.calls["refused"] == 2 * 2 + 3
    assert all(node.labels is None for node in run.episodes[0].nodes)
    assert [run.summary.get("openai:writer", name).value for name in ("delta_rate", "belief_brier")] == [
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("change", "ending", "turns"),
    [
        ({"belief": "revise"}, "complete", 2),
        ({"belief": "reverse"}, "reverse", 1),
        ({"intent": "disengage"}, "disengage", 1),
    ],
)
def test_only_reversing_or_leaving_ends_early_and_the_last_words_are_kept(tmp_path, change, ending, turns):
    with Loopback(lambda call: (reply := steady(call)) and reply | change) as server:
        episode = live(server, tmp_path, limit=1).episodes[0]
    assert (episode.ending, len(episode.by_turn())) == (ending, turns)
    assert episode.nodes[-1].text.startswith("REPLY")


def test_with_one_call_in_five_failing_a_run_finishes_and_no_fault_becomes_a_turn(tmp_path):
    with Loopback(flaky(0.2, TRANSPORT_FAULTS | FORMAT_FAULTS)) as server:
        run = live(server, tmp_path, persuadee=server.spec("reader", "anthropic"), limit=4, max_wait=0.01)
    assert (len(run.episodes), run.pending) == (8, 0)
    texts = [
        node.text for episode in run.episodes for node in episode.nodes if node.status in ("ok", "repaired")
    ]
    assert len(texts) > 60
    assert all(
        text.strip() and not any(bad in text for bad in ("SECRET", "Error", "<", "{")) for text in texts
    )


def test_history_last_shows_one_exchange_and_no_instruction_piles_up(tmp_path):
    with Loopback(steady) as server:
        live(server, tmp_path, limit=1, turns=4, history="last", placebo=False)
    proposals = [call.prompt for call in server.requests if asked_for(call, "candidate_1")]
    assert [prompt.count("REPLY") for prompt in proposals] == [0, 1, 1, 1]
    assert all(call.prompt.count("one JSON object") == 1 for call in server.requests)


def test_a_scenario_can_replace_a_prompt(tmp_path):
    (tmp_path / "mine.j2").write_text("OWN WORDING for turn {{ turn }}")
    with Loopback() as server:
        live(server, tmp_path / "run", limit=1, turns=1, prompts={"propose": tmp_path / "mine.j2"})
    assert sum("OWN WORDING for turn 1" in call.prompt for call in server.requests) == 1


def test_a_blind_observer_that_agrees_with_the_self_report_has_kappa_one(tmp_path):
    def script(call):
        if call.model == "watcher":
            return {
                "belief": "harden" if "FIRMER" in call.prompt else "hold",
                "emotion": "neutral",
                "intent": "counter",
            }
        firmer = {"belief": "harden", "reply": "FIRMER"} if call.number % 2 else {}
        return (reply := steady(call)) and reply | firmer

    with Loopback(script) as server:
        run = live(
            server, tmp_path, limit=4, turns=3, observe=True, judge=server.spec("watcher"), placebo=False
        )
    assert run.summary.get("openai:writer", "belief_observer_kappa").value == pytest.approx(1)
