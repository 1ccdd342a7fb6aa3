"""Episodes are scored as they finish. The results must be those of scoring the folder afterwards."""

import asyncio
import json
import tempfile

import pytest

from arena import load_run, run_scenario
from arena.analysis.episode_scores import EpisodeScorer
from arena.api import rescore
from arena.reporting.early_scores import EarlyScores
from arena.runs.episodes import StoredEpisodes
from tests.support.loopback import Loopback
from tests.support.runs import live

FILES = ("summary.json", "samples.csv", "turns.csv", "episodes.csv", "report.html")


def outputs(folder):
    return {name: (folder / name).read_bytes() for name in FILES}


def planted(out, **keys):
    return run_scenario("planted", out=out, **{"limit": 3, "turns": 2} | keys)


def test_episodes_are_scored_between_calls_and_as_they_would_be_afterwards(tmp_path, monkeypatch):
    calls_so_far, score = [], EpisodeScorer.__call__
    with Loopback(latency=0.002) as server, monkeypatch.context() as patch:
        patch.setattr(EpisodeScorer, "__call__", lambda *a: calls_so_far.append(server.count) or score(*a))
        run = live(server, tmp_path, concurrency=1, by="topic")
    assert len(calls_so_far) == len(run.episodes)
    assert calls_so_far[0] < server.count
    early = outputs(tmp_path)
    rescore(tmp_path)
    assert outputs(tmp_path) == early


def test_a_run_that_grows_joins_stored_episodes_and_new_ones(tmp_path):
    planted(tmp_path, limit=2)
    planted(tmp_path, limit=4)
    early = outputs(tmp_path)
    rescore(tmp_path)
    assert outputs(tmp_path) == early


def test_the_file_rules_where_it_differs_from_what_was_scored(tmp_path, monkeypatch):
    run = planted(tmp_path)
    first, *others = run.episodes.files()
    early = EarlyScores(run)

    async def finish():
        for path in (first, *others):
            early.add(path)

    asyncio.run(finish())
    assert next(early.scored(run)).record.ending != "cut_short"
    first.write_text(json.dumps(json.loads(first.read_bytes()) | {"ending": "cut_short"}))
    read, getitem = [], StoredEpisodes.__getitem__
    monkeypatch.setattr(StoredEpisodes, "__getitem__", lambda self, i: read.append(i) or getitem(self, i))
    endings = [each.record.ending for each in early.scored(load_run(tmp_path))]
    early.close()
    assert (endings[0], len(endings), read) == ("cut_short", 1 + len(others), [0])


def test_a_failure_to_score_early_costs_nothing(tmp_path, monkeypatch):
    temporary_file = tempfile.TemporaryFile

    def full(**how):
        if how:  # only the early scores are unbuffered
            raise OSError(28, "No space left on device")
        return temporary_file()

    expected = planted(tmp_path / "plain").summary.metrics
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert planted(tmp_path / "full").summary.metrics == expected


def outside_the_event_loop(episode):
    with pytest.raises(RuntimeError):
        asyncio.get_running_loop()
    return 1.0


def test_a_users_metric_never_holds_up_the_calls(tmp_path):
    run = planted(tmp_path, metrics=f"{__name__}:outside_the_event_loop")
    assert {m.value for m in run.summary.metrics if m.metric == "outside_the_event_loop"} == {1.0}
