"""What goes to each API, and how it gives way."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.core.calls import Message
from arena.core.errors import Unanswered
from arena.llm import lengths, schemas
from arena.llm.api import adapting
from arena.runs.usage import read_usage
from tests.support import loopback
from tests.support.calling import APIS, QUESTION, SCHEMA, call, call_many
from tests.support.loopback import Loopback, error

DIALOGUE = tuple(
    Message(role, text)
    for role, text in [("system", "Rules"), ("user", "One"), ("assistant", "Two"), ("user", "Three")]
)
LONG = replace(
    QUESTION, messages=(Message("system", "Rules"), Message("user", f"Start {'word ' * 2000}end?"))
)


def test_openai_gets_the_schema_a_seed_for_each_path_and_one_cache_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", " key-1\n")
    with Loopback() as server:
        call_many(server.spec("org/m:7b"), 2)
    one, other = server.requests
    assert (one.model, one.schema, one.headers["authorization"]) == ("org/m:7b", SCHEMA, "Bearer key-1")
    assert one.body["max_tokens"] == 4100
    assert one.body["seed"] != other.body["seed"]
    assert one.body["prompt_cache_key"] == other.body["prompt_cache_key"]


def test_answers_do_not_depend_on_the_servers_address():
    with Loopback() as one, Loopback() as other:
        assert call(one.spec()) == call(other.spec())


def test_anthropic_gets_bounds_in_a_form_that_it_takes_and_marks_on_the_shared_prefix():
    schema = schemas.record(rating=schemas.integer(1, 4), score=schemas.integer(0, 100, "Tiebreak"))
    with Loopback() as server:
        call(server.spec("m", "anthropic") + "/v1/", replace(QUESTION, messages=DIALOGUE, schema=schema))
    (sent,) = server.requests
    assert sent.schema["properties"] == {
        "rating": {"enum": [1, 2, 3, 4]},
        "score": {"type": "integer", "description": "Tiebreak\n\n{minimum: 0, maximum: 100}"},
    }
    assert sent.messages == list(DIALOGUE)
    parts = [sent.body["system"], *(message["content"] for message in sent.body["messages"])]
    assert ["cache_control" in part[0] for part in parts] == [True, False, True, False]


def test_anthropic_never_gets_an_empty_message_or_an_assistant_first():
    messages = (Message("assistant", "My post"), Message("user", " "), Message("user", "Why?"))
    with Loopback() as server:
        call(server.spec("m", "anthropic"), replace(QUESTION, messages=messages))
    assert server.requests[0].messages == [("user", "Begin."), ("assistant", "My post"), ("user", "Why?")]


def test_parameters_add_to_the_body_and_override_it():
    parameters = {"output_config": {"effort": "low"}, "temperature": None, "max_tokens": 77, "top_k": 5}
    with Loopback() as server:
        call({"spec": server.spec("m", "anthropic"), "parameters": parameters})
    body = server.requests[0].body
    assert set(body["output_config"]) == {"effort", "format"}
    assert (body["max_tokens"], body["top_k"], "temperature" in body) == (77, 5, False)


def test_anthropic_gets_its_key_and_version(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-2")
    with Loopback() as server:
        call(server.spec("m", "anthropic"))
    headers = server.requests[0].headers
    assert headers.get("x-api-key") == "key-2" or headers["authorization"] == "Bearer key-2"
    assert "anthropic-version" in headers


def test_an_empty_key_env_sends_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "precious")
    with Loopback() as server:
        call({"spec": server.spec(), "key_env": ""})
    assert "precious" not in str(server.requests[0].headers)


def has(field):
    return lambda call: field in str(call.body)


def repeats_a_role(call):
    return any(one[0] == other[0] for one, other in pairwise(call.messages))


@pytest.mark.parametrize(
    ("api", "offends", "complaint", "adaptation"),
    [
        ("openai", has("response_format"), "'response_format' is not supported.", adapting.SCHEMA),
        ("openai", has("temperature"), "Unsupported value: 'temperature'.", adapting.TEMPERATURE),
        ("openai", has("max_tokens"), "Unknown field max_tokens", adapting.NEWER_TOKEN_FIELD),
        ("openai", has("'system'"), "System role not supported", adapting.SYSTEM_ROLE),
        ("openai", has("'system'"), "Conversation roles must alternate user/assistant", adapting.SYSTEM_ROLE),
        ("openai", has("seed"), 'Unknown name "seed"', adapting.SEED),
        ("openai", has("prompt_cache_key"), "prompt_cache_key: not permitted", adapting.CACHE_HINT),
        ("anthropic", has("output_config"), "output_config: Extra inputs are not permitted", adapting.SCHEMA),
        ("anthropic", has("cache_control"), "cache_control is not supported", adapting.CACHE_HINT),
    ],
)
def test_it_adapts_once_records_that_and_replays_under_the_same_keys(
    api, offends, complaint, adaptation, tmp_path
):
    with Loopback(lambda call: error(400, complaint) if offends(call) else None) as server:
        answers = call_many(server.spec("m", api), 12, folder=tmp_path, concurrency=2)
        assert call_many(server.spec("m", api), 12, folder=tmp_path) == answers
    assert [answer.status for answer in answers] == ["ok"] * 12
    assert server.count <= 14
    assert all("You hold a view." in request.prompt for request in server.requests)
    always = {adapting.TEMPERATURE} if api == "anthropic" else set()
    assert set(read_usage(tmp_path).adaptations[f"{api}:m"]) == {adaptation} | always


def test_roles_are_made_to_alternate_for_a_template_that_insists():
    def template(call):
        wrong = call.messages[0][0] != "user" or repeats_a_role(call)
        return error(500, "Conversation roles must alternate") if wrong else None

    messages = (Message("assistant", "My post"), Message("user", "One"), Message("user", "Two"))
    with Loopback(template) as server:
        call(server.spec(), replace(QUESTION, messages=messages))
    assert server.requests[-1].messages == [
        ("user", "Begin."),
        ("assistant", "My post"),
        ("user", "One\n\nTwo"),
    ]


def test_a_server_that_ignores_the_schema_is_shown_it_in_the_second_ask():
    with Loopback(lambda call: None if "JSON schema" in call.prompt else "I hold my view.") as server:
        assert call(server.spec()).status == "repaired"
        assert call({"spec": server.spec(), "parameters": {"response_format": None}}).status == "ok"


@pytest.mark.parametrize("api", APIS)
def test_an_overlong_prompt_loses_its_middle_and_is_counted(api, tmp_path):
    complaint = error(400, "prompt is too long: 2500 tokens > 1500 maximum")
    with Loopback(lambda call: complaint if len(call.prompt) > 6000 else None) as server:
        call(server.spec("m", api), LONG, tmp_path)
    rules, question = (text for _, text in server.requests[-1].messages)
    assert rules == "Rules"
    assert question.startswith("Start") and question.endswith("end?") and lengths.GAP in question
    assert read_usage(tmp_path).warnings()[-1].startswith("1 of 1 persuadee prompts were shortened")


@pytest.mark.parametrize(
    "complaint",
    ["This model's maximum context length is 4096 tokens.", "max_completion_tokens is too large: 4100."],
)
def test_room_for_reasoning_goes_before_any_of_the_prompt(complaint, tmp_path):
    with Loopback(lambda c: error(400, complaint) if c.body["max_tokens"] > 2000 else None) as server:
        call(server.spec(), LONG, tmp_path)
    assert server.requests[-1].messages == list(LONG.messages)
    assert read_usage(tmp_path).adaptations == {"openai:mock": (adapting.LESS_ROOM,)}


def test_a_prompt_that_never_fits_is_unanswered():
    with Loopback(lambda _: error(400, "Too long.", "context_length_exceeded")) as server:
        with pytest.raises(Unanswered) as failure:
            call(server.spec(), LONG)
        assert failure.value.status == "truncated"


@pytest.mark.parametrize(("input_tokens", "shortened"), [(1024, 1), (2010, 0)])
def test_a_prompt_that_the_server_cut_in_silence_is_counted(input_tokens, shortened, tmp_path):
    spaced = replace(LONG, messages=(Message("user", "lengthy " * 2000),))
    with Loopback(lambda call: loopback.answer(call, call.answer, input_tokens=input_tokens)) as server:
        call(server.spec(), spaced, tmp_path)
    assert read_usage(tmp_path).by_role["persuadee"].shortened == shortened


def test_missing_usage_is_estimated_and_said_to_be(tmp_path):
    def silent(call):
        return loopback.Reply(loopback.answer(call, call.answer).body | {"usage": None})

    with Loopback(silent) as server:
        call(server.spec(), LONG, tmp_path)
    usage = read_usage(tmp_path)
    assert 2000 < usage.by_role["persuadee"].input_tokens < 3000
    assert usage.adaptations == {"openai:mock": (adapting.NO_USAGE,)}


@given(st.lists(st.integers(0, 3000), min_size=1, max_size=8), st.floats(0.05, 0.95))
def test_shortening_meets_its_share_and_cuts_the_longest_first(sizes, share):
    messages = tuple(Message("user", "x" * size) for size in sizes)
    after = [len(message.content) for message in lengths.shortened(messages, share)]
    assert sum(after) <= max(share * sum(sizes), 3 * len(lengths.GAP) * len(sizes))
    cut = [size for size, left in zip(sizes, after, strict=True) if left != size]
    whole = [size for size, left in zip(sizes, after, strict=True) if left == size]
    assert max(whole, default=0) <= min(cut, default=3000)
