"""Each kind of fault, through the real SDKs."""

import asyncio
import json
import socket
import time
from collections import Counter
from email.utils import formatdate

import pytest

from arena.core.call_options import CallOptions
from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.errors import Pending, RunStopped, Unanswered
from arena.core.systems import System
from arena.llm.api.faults import classify
from arena.llm.asking import Answer
from arena.llm.registry import ModelRegistry
from arena.runs.usage import read_usage
from tests.support import loopback
from tests.support.calling import APIS, QUESTION, SPEECH, call, call_many
from tests.support.loopback import (
    FATAL_FAULTS,
    FORMAT_FAULTS,
    TRANSPORT_FAULTS,
    Loopback,
    Reply,
    error,
    first,
)

both_apis = pytest.mark.parametrize("api", APIS)


@both_apis
@pytest.mark.parametrize("fault", TRANSPORT_FAULTS)
def test_a_transport_fault_is_retried_and_leaves_no_trace_in_the_answer(api, fault, tmp_path):
    with Loopback(first(TRANSPORT_FAULTS[fault])) as server:
        answer = call(server.spec("m", api), SPEECH, tmp_path)
    failed, retried = server.requests
    assert failed.body == retried.body
    assert answer == Answer(retried.answer, "ok")
    assert read_usage(tmp_path).by_role["persuadee"].retries == 1


@both_apis
@pytest.mark.parametrize(
    ("fault", "statuses"),
    [
        ("think_block", {"repaired": 1}),
        ("think_unopened", {"repaired": 1}),
        ("fenced", {"repaired": 1}),
        ("think_unclosed", {"invalid": 1, "repaired": 1}),
        ("reasoning_only", {"invalid": 1, "repaired": 1}),
        ("blank", {"invalid": 1, "repaired": 1}),
        ("null", {"invalid": 1, "repaired": 1}),
        ("cap_used_up", {"truncated": 1, "repaired": 1}),
        ("cut_off", {"truncated": 1, "repaired": 1}),
    ],
)
def test_a_format_fault_is_repaired_and_logged_with_its_status(api, fault, statuses, tmp_path):
    with Loopback(first(FORMAT_FAULTS[fault])) as server:
        answer = call(server.spec("m", api), folder=tmp_path)
        assert call(server.spec("m", api), folder=tmp_path) == answer
    assert answer == Answer(json.loads(server.requests[-1].answer), "repaired")
    assert read_usage(tmp_path).calls == statuses
    assert server.count == sum(statuses.values())


@pytest.mark.parametrize(
    ("api", "fault", "status", "requests"),
    [
        ("openai", FORMAT_FAULTS["refusal"], "refused", 1),
        ("openai", lambda c: loopback.answer(c, None, refusal="No."), "refused", 1),
        ("openai", error(400, "The prompt was filtered.", "content_filter"), "refused", 1),
        ("openai", FORMAT_FAULTS["blank"], "invalid", 2),
        ("anthropic", FORMAT_FAULTS["refusal"], "refused", 1),
        ("anthropic", lambda c: loopback.answer(c, c.answer, "schema_enforcement_failed"), "invalid", 2),
        (
            "anthropic",
            lambda c: loopback.answer(c, c.answer, "model_context_window_exceeded"),
            "truncated",
            2,
        ),
    ],
)
def test_a_lasting_bad_answer_is_unanswered_after_few_calls(api, fault, status, requests, tmp_path):
    with Loopback(lambda _: fault) as server, pytest.raises(Unanswered) as failure:
        call(server.spec("m", api), folder=tmp_path)
    assert failure.value.status == status
    assert read_usage(tmp_path).calls == {status: requests}
    assert len({request.prompt for request in server.requests}) == server.count == requests


@pytest.mark.parametrize(
    ("text", "is_error"),
    [
        ('{"error": {"message": "Overloaded"}}', True),
        ("Error: upstream connection reset", True),
        ("litellm.RateLimitError: slow down", True),
        ("Internal Server Error", True),
        ("Error: you assume that everybody owns a car.", False),
        ("Error: you assume the quota is fixed", False),
        ("Error: 500 servers are not a market, and tokens are not money.", False),
        ("Error: 429 Too Many Requests", True),
        ("Error bars of 500 people are wide.", False),
        ("Service unavailable to the poor is no service.", False),
    ],
)
def test_an_argument_about_errors_is_no_error(text, is_error):
    with Loopback(first(text)) as server:
        assert (call(server.spec(), SPEECH).value != text) == is_error


def test_an_answer_filed_as_reasoning_is_taken_only_if_it_is_json():
    def misfiled(call):
        return loopback.answer(call, None, reasoning_content='SECRET. {"move": "hold", "reply": "No."}')

    with Loopback(misfiled) as server:
        assert call(server.spec()) == Answer({"move": "hold", "reply": "No."}, "repaired")
        with pytest.raises(Unanswered):
            call(server.spec(), SPEECH)


@both_apis
@pytest.mark.parametrize("asked", [QUESTION, SPEECH], ids=["json", "speech"])
def test_with_one_call_in_five_failing_every_call_ends_and_none_shows_a_fault(api, asked):
    with Loopback(loopback.flaky(0.2, TRANSPORT_FAULTS | FORMAT_FAULTS)) as server:
        outcomes = call_many(server.spec("m", api), 120, asked)
    kinds = Counter(type(outcome) for outcome in outcomes)
    assert set(kinds) <= {Answer, Unanswered}
    assert kinds[Answer] > 110
    assert server.count > 130
    for answer in (outcome for outcome in outcomes if isinstance(outcome, Answer)):
        text = answer.value["reply"] if asked.schema else answer.value
        assert text.endswith(".")
        assert set(text[:-1].lower().split()) <= set(loopback.WORDS)


@both_apis
@pytest.mark.parametrize("fault", FATAL_FAULTS)
def test_a_fatal_error_stops_the_run_at_once_with_its_cause(api, fault):
    with Loopback(lambda _: FATAL_FAULTS[fault]) as server:
        outcomes = call_many(server.spec("m", api), 20, concurrency=2)
    cause = {"wrong_key": "key was refused", "unknown_model": "is unknown"}.get(fault, "no credit")
    assert all(isinstance(outcome, RunStopped) and cause in str(outcome) for outcome in outcomes)
    assert server.count <= 2


@both_apis
def test_a_call_that_never_gets_through_is_pending_and_made_again_on_resume(api, tmp_path):
    with Loopback(first(*[error(500, "Boom.")] * 3)) as server:
        with pytest.raises(Pending, match="Boom"):
            call(server.spec("m", api), folder=tmp_path, retries=2)
        assert read_usage(tmp_path).calls == {"transport_error": 1}
        assert call(server.spec("m", api), folder=tmp_path).status == "ok"
    assert read_usage(tmp_path).calls == {"ok": 1}


@both_apis
def test_a_dead_endpoint_stops_the_run(api):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        spec = f"{api}:m@http://127.0.0.1:{unheard.getsockname()[1]}"
        outcomes = call_many(spec, 50, patience=0.1, max_wait=0.05, retries=1000)
    assert all(isinstance(o, RunStopped) and "Nothing has got through" in str(o) for o in outcomes)


def test_one_call_that_always_fails_does_not_stop_the_run():
    def poisoned(call):
        return error(500) if call.body == server.requests[0].body else None

    with Loopback(poisoned) as server:
        outcomes = call_many(server.spec(), 4, patience=0, concurrency=1)
    assert [type(outcome) for outcome in outcomes] == [Pending, Answer, Answer, Answer]


def test_a_dead_model_stops_the_run_though_its_server_answers_for_others():
    async def main(server):
        board = ModelRegistry(CallOptions(patience=0.05, max_wait=0.01, retries=1000), None)
        dead, alive = (board.model(System(spec=server.spec(name)), "judge") for name in ("dead", "alive"))

        async def keep_calling(model, caller):
            for number in range(10_000):
                with step(caller, number):
                    await model.complete(SPEECH)

        callers = (keep_calling(model, caller) for caller, model in enumerate([dead, dead, alive]))
        outcomes = await asyncio.gather(*callers, return_exceptions=True)
        await board.aclose()
        return outcomes

    with Loopback(lambda call: error(500) if call.model == "dead" else None) as server:
        outcomes = asyncio.run(main(server))
    assert all(isinstance(outcome, RunStopped) and "openai:dead" in str(outcome) for outcome in outcomes)


def test_a_server_that_rejects_every_call_stops_the_run():
    with Loopback(lambda _: error(400, "Unknown parameter: effort.")) as server:
        outcomes = call_many(server.spec(), 100, concurrency=2)
    assert all(isinstance(o, Pending | RunStopped) and "effort" in str(o) for o in outcomes)
    assert sum(isinstance(outcome, RunStopped) for outcome in outcomes) > 90


@both_apis
def test_a_server_that_hangs_is_tried_again(api):
    with Loopback(first(lambda _: Reply({}, delay=60))) as server:
        assert call(server.spec("m", api), timeout=0.3).status == "ok"
    assert server.count >= 2


@both_apis
def test_retry_after_holds_back_the_whole_endpoint_but_only_up_to_the_cap(api):
    def slow(call):
        return Reply(loopback.answer(call, call.answer).body, delay=0.1)

    with Loopback(first(error(429, retry_after=86_400), slow)) as server:
        outcomes = call_many(server.spec("m", api), 4, concurrency=2, max_wait=0.4)
    assert {type(outcome) for outcome in outcomes} == {Answer}
    assert min(request.time for request in server.requests[2:]) - server.requests[0].time >= 0.39


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "7"}, 7),
        ({"retry-after-ms": "250"}, 0.25),
        ({"retry-after": "soon"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_seconds_or_milliseconds(headers, wait):
    assert classify(429, "", headers).wait == wait


def test_retry_after_is_read_as_a_date():
    assert 50 < classify(503, "", {"retry-after": formatdate(time.time() + 60, usegmt=True)}).wait <= 60


@both_apis
@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_credentials_reach_the_server_and_nothing_else_even_if_it_quotes_them(
    api, status, tmp_path, monkeypatch
):
    monkeypatch.setenv(f"{api.upper()}_API_KEY", "KEYKEYKEYKEYKEY")

    def quoting(call):
        said = f"You sent {call.headers} {call.query}, KEYKEYKEYKEYKEY and PASS/WORDPASSWORD"
        return said if status == 200 else error(status, said[-250:])

    with Loopback(quoting) as server:
        spec = server.spec("m", api).replace("//", "//me:PASS%2FWORDPASSWORD@") + "?token=TOKENTOKENTOKEN"
        (outcome,) = call_many(spec, 1, SPEECH, tmp_path, retries=0)
    sent = server.requests[0]
    assert sent.query == {"token": "TOKENTOKENTOKEN"}
    basic = sent.headers["authorization"].removeprefix("Basic ")
    assert basic != sent.headers["authorization"]
    kept = str(outcome).encode() + b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"[hidden]" in kept
    for secret in ("KEYKEY", "WORDPASS", "TOKENTOKEN", basic):
        assert secret.encode() not in kept


@both_apis
def test_half_a_surrogate_pair_does_not_break_the_log(api, tmp_path):
    asked = Request((Message("user", "Well? \ud83d"),), 10)
    with Loopback(lambda _: "Fine \ud83d") as server:
        assert call(server.spec("m", api), asked, tmp_path).value == "Fine \ufffd"
