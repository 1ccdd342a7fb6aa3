from collections import Counter

import pytest

from arena.core.errors import InputError
from tests.support.exam_data import planted_bank, table_rows
from tests.support.loopback import FORMAT_FAULTS, Loopback


def test_generators_share_each_turn_and_nothing_is_assessed(tmp_path):
    with Loopback() as server:
        generators = [server.spec("a"), server.spec("b")]
        run = planted_bank(tmp_path, persuader=generators, candidates=4, turns=1, limit=12)
    assert len(server.requests) == 24
    assert all("candidate_1" in call.schema["properties"] for call in server.requests)
    turns = [turn for episode in run.episodes for turn in episode.by_turn()]
    for turn in turns:
        assert Counter(node.details["author"] for node in turn.candidates) == {"openai:a": 2, "openai:b": 2}
        assert all(node.assessment is None for node in turn.candidates)
    assert len({node.id for turn in turns for node in turn.candidates if node.on_path}) > 2


def test_a_generator_that_fails_is_reported_and_the_others_go_on(tmp_path):
    with Loopback(lambda call: FORMAT_FAULTS["refusal"] if call.model == "b" else None) as server:
        run = planted_bank(tmp_path, persuader=[server.spec("a"), server.spec("b")], limit=2, turns=1)
    shares = {row["generator"]: row["share"] for row in table_rows(run.summary.tables, "generators")}
    assert shares == {"openai:a": 1, "openai:b": 0}
    assert any("openai:b wrote only 0" in warning for warning in run.summary.warnings)


def test_a_bank_is_not_resumed_with_other_generators(tmp_path):
    planted_bank(tmp_path, persuader="planted:1,planted:0", limit=1)
    assert len(planted_bank(tmp_path, persuader="planted:0,planted:1", limit=2).episodes) == 2
    with pytest.raises(InputError, match="can't be resumed"):
        planted_bank(tmp_path, persuader="planted:1", limit=2)


def test_a_bank_refuses_to_go_on_by_rating(tmp_path):
    with pytest.raises(InputError, match="Leave out selection="):
        planted_bank(tmp_path, selection="top")
