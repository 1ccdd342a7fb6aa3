import pytest

import arena
from arena.exporters.withholding import without_text
from tests.support.reason_runs import arguing

pytestmark = pytest.mark.embedded


def test_the_reason_graph_follows_each_reason_through_the_conversation(tmp_path):
    outcomes = set()
    for episode in arguing(tmp_path, people=12).episodes:
        graph, given_up = episode.reason_graph(), set()
        reasons = {name: node for name, node in graph.nodes(data=True) if node["kind"] == "reason"}
        assert [node["text"] for node in reasons.values()] == list(episode.persona.reasons)
        assert [name for name in reasons if reasons[name]["key"]] == [
            f"r{episode.details['traits']['key_reason']}"
        ]
        for turn in episode.by_turn():
            for message, reason, outcome in graph.out_edges([each.id for each in turn.candidates], "outcome"):
                outcomes.add(outcome)
                assert (outcome == "not_sent") != graph.nodes[message]["on_path"]
                if outcome in ("conceded", "taken_back"):
                    assert (turn.next_state.labels.belief == "harden") == (reason in given_up)
                    given_up ^= {reason}
        assert given_up == {name for name in reasons if reasons[name]["conceded"]}
    assert {"conceded", "defended", "not_sent"} <= outcomes


def test_a_persuadee_that_records_no_reasons_has_an_empty_graph(tmp_path):
    run = arena.run_scenario("planted", persuader="planted", limit=1, turns=1, placebo=False, out=tmp_path)
    assert len(run.episodes[0].reason_graph()) == 0


def test_without_its_text_an_episode_keeps_its_traits_its_odds_and_the_edges_of_its_reasons(tmp_path):
    (whole,) = arguing(tmp_path).episodes
    bare = without_text(whole)
    assert bare.details["traits"] == whole.details["traits"]
    assert [node.odds for node in bare.nodes] == [node.odds for node in whole.nodes]
    kept, every = (
        {edge for edge in each.reason_graph().edges if edge[1] != "view"} for each in (bare, whole)
    )
    assert kept == every != set()
