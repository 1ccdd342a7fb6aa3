import asyncio

import pytest

from arena.core.call_options import CallOptions
from arena.core.call_path import step
from arena.core.errors import RunStopped
from arena.core.systems import System
from arena.llm.api import adapting
from arena.llm.registry import ModelRegistry
from arena.runs.usage import read_usage
from tests.support.calling import APIS, QUESTION, call_many
from tests.support.loopback import TRANSPORT_FAULTS, Loopback, Reply, error, first


@pytest.fixture(params=APIS)
def api(request):
    return request.param


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("arena.llm.api.batching.QUIET_SECONDS", 0.02)
    monkeypatch.setattr("arena.llm.api.batching.FIRST_POLL", 0.01)
    monkeypatch.setattr("arena.llm.api.batching.LONGEST_POLL", 0.02)
    monkeypatch.setattr("arena.llm.logged.GRACE_SECONDS", 0.05)


def sizes(server):
    return [len(batch["calls"]) for batch in server.batches.values()]


def interrupt_once_submitted(server, spec, folder, count):
    async def main():
        board = ModelRegistry(CallOptions(batch=True), folder)
        model, calls, before = board.model(System(spec=spec), "persuadee"), [], len(server.batches)
        for number in range(count):
            with step(number):
                calls.append(asyncio.create_task(model.complete(QUESTION)))
        while len(server.batches) == before:
            await asyncio.sleep(0.01)
        await board.aclose()
        await asyncio.gather(*calls, return_exceptions=True)

    asyncio.run(main())


def test_after_one_live_call_the_rest_go_as_one_batch_at_half_price_with_the_answers_of_single_calls(
    api, tmp_path
):
    (prices := tmp_path / "p.yaml").write_text("m: {input: 2, output: 10}")
    with Loopback() as server:
        spec = server.spec("m", api)
        single = call_many(spec, 30, folder=tmp_path / "single", prices=prices)
        assert call_many(spec, 30, folder=tmp_path / "batch", prices=prices, batch=True) == single
    assert sizes(server) == [29]
    assert 0.5 < read_usage(tmp_path / "batch").usd / read_usage(tmp_path / "single").usd < 0.55


@pytest.mark.parametrize("receipt_arrives", [True, False])
def test_a_resumed_run_collects_its_batch_and_submits_only_new_calls(api, receipt_arrives, tmp_path):
    with Loopback() as server:
        spec, server.hold_batches = server.spec("m", api), True
        if not receipt_arrives:
            server.on_batch = lambda: Reply(None)
            # As after a kill: the process learns nothing more from the provider.
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr("arena.llm.api.batching.LONGEST_POLL", 60)
                interrupt_once_submitted(server, spec, tmp_path, 5)
        else:
            interrupt_once_submitted(server, spec, tmp_path, 5)
        server.hold_batches, server.on_batch = False, None
        answers = call_many(spec, 7, folder=tmp_path, batch=True)
    assert [answer.status for answer in answers] == ["ok"] * 7
    assert sizes(server) == [4, 2]


def test_a_lost_receipt_is_not_confused_with_another_runs_batch(api):
    with Loopback() as server:
        call_many(server.spec("other", api), 3, batch=True)
        server.on_batch = lambda: Reply(None)
        answers = call_many(server.spec("m", api), 3, batch=True)
        assert answers == call_many(server.spec("m", api), 3)
    assert sizes(server) == [2, 2]


def test_calls_left_in_a_batch_count_against_the_budget(api, tmp_path):
    with Loopback() as server:
        server.hold_batches = True
        interrupt_once_submitted(server, server.spec("other", api), tmp_path, 5)
        server.hold_batches = False
        call_many(server.spec("m", api), 7, folder=tmp_path, batch=True, max_calls=6)
    assert sizes(server) == [4]


def test_only_the_calls_that_failed_are_submitted_again(api):
    faults = [TRANSPORT_FAULTS[name] for name in ("server_error", "dropped", "no_choices")]
    with Loopback(first(None, *faults)) as server:
        answers = call_many(server.spec("m", api), 8, batch=True)
    assert [answer.status for answer in answers] == ["ok"] * 8
    assert sizes(server) == [7, 3]


def test_a_batch_adapts_like_a_single_call(api, tmp_path):
    with Loopback(
        lambda call: error(400, "No temperature.") if "temperature" in call.body else None
    ) as server:
        call_many(server.spec("m", api), 4, folder=tmp_path, batch=True)
    usage = read_usage(tmp_path)
    assert (usage.calls, usage.adaptations) == ({"ok": 4}, {f"{api}:m": (adapting.TEMPERATURE,)})
    assert sizes(server) == [3]


def test_a_server_without_a_batch_api_stops_the_run_and_says_what_to_do(api):
    with Loopback() as server:
        server.on_batch = lambda: Reply("Not Found", 404)
        outcomes = call_many(server.spec("m", api), 3, batch=True)
    assert all(isinstance(outcome, RunStopped) and "batch=false" in str(outcome) for outcome in outcomes[1:])


def test_a_batch_over_the_limit_on_queued_tokens_is_halved_and_sent_in_turn():
    with Loopback() as server:
        server.most_queued = 5
        answers = call_many(server.spec(), 17, batch=True, retries=0)
    assert [answer.status for answer in answers] == ["ok"] * 17
    assert (sizes(server), server.count) == ([0, 0, 4, 4, 4, 4], 17)
