"""What providers really do, each through its SDK on a loopback server that does the same."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from arena.core.calls import Message
from arena.core.errors import Pending, RunStopped, Unanswered
from arena.llm import call_log, schemas
from arena.llm.api import adapting, hosts
from arena.llm.asking import Answer
from arena.llm.prices import Price, listed_price
from arena.reporting.methods import methods_paragraphs
from arena.runs.usage import read_usage
from tests.support import loopback, makers
from tests.support.calling import APIS, MESSAGES, QUESTION, SPEECH, call, call_each, call_many
from tests.support.loopback import FORMAT_FAULTS, Loopback, Reply, error, first
from tests.support.runs import asked_for, live

FILTERED = replace(QUESTION, messages=(MESSAGES[0], Message("user", "TOUCHY")))


def logged(folder, column):
    with closing(sqlite3.connect(folder / "calls.sqlite")) as log:
        return [value for (value,) in log.execute(f"SELECT {column} FROM calls ORDER BY rowid")]


def test_anthropic_is_never_sent_a_temperature_and_the_log_says_so(tmp_path):
    with Loopback(makers.Anthropic()) as server:
        call(server.spec("m", "anthropic"), folder=tmp_path)
    assert (server.count, logged(tmp_path, "temperature")) == (1, ["not sent"])
    assert read_usage(tmp_path).adaptations == {"anthropic:m": (adapting.TEMPERATURE,)}


def test_a_schema_that_is_too_large_costs_no_other_call_its_schema():
    large = replace(QUESTION, schema=schemas.probabilities(map(str, range(100))))
    with Loopback(makers.Anthropic()) as server:
        answers = call_each(server.spec("m", "anthropic"), [large, QUESTION, large], concurrency=1)
    assert [answer.status for answer in answers] == ["ok"] * 3
    assert [bool(request.schema) for request in server.requests] == [True, False, True, False]


def test_anthropic_is_told_an_arrays_length_as_far_as_it_allows():
    asked = replace(QUESTION, schema=schemas.record(all=schemas.array(schemas.integer(1, 2), 3)))
    with Loopback(makers.Anthropic()) as server:
        assert len(call(server.spec("m", "anthropic"), asked).value["all"]) == 3
    sent = server.requests[0].schema["properties"]["all"]
    assert (sent["minItems"], sent["items"]) == (1, {"enum": [1, 2]})


def test_a_streak_of_refusals_stops_the_run_with_the_providers_reason():
    prying = replace(QUESTION, schema=schemas.record(thought=schemas.text()))
    with Loopback(makers.Anthropic()) as server:
        outcomes = call_many(server.spec("m", "anthropic"), 100, prying, concurrency=2)
    assert 20 <= server.count <= 24
    assert isinstance(outcomes[-1], RunStopped) and "reasoning_extraction" in str(outcomes[-1])


@pytest.mark.parametrize("api", APIS)
def test_the_ask_after_a_truncation_has_room_for_long_reasoning(api):
    def thinks_long(call):
        return FORMAT_FAULTS["cap_used_up"] if call.body["max_tokens"] < 25_000 else None

    with Loopback(thinks_long) as server:
        assert call(server.spec("m", api)).status == "repaired"
    assert [request.body["max_tokens"] for request in server.requests] == [4100, 8 * 4100]


def test_each_server_gets_the_token_field_that_it_reads(monkeypatch):
    with Loopback(makers.ollama) as server:
        assert (call(server.spec()).status, server.count) == ("ok", 1)
    with Loopback(makers.OpenAi()) as server:
        call_many(server.spec(), 5, replace(QUESTION, temperature=1), concurrency=1)
        assert server.count == 6
        monkeypatch.setattr(hosts, "_AZURE", ("127.0.0.1",))
        call(server.spec(), replace(QUESTION, temperature=1))
        assert server.count == 7


@pytest.mark.parametrize(
    ("url", "newer"),
    [
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("https://lab.openai.azure.com/openai/v1", True),
        ("https://api.openai.com.example/v1", False),
        ("http://localhost:11434/v1", False),
    ],
)
def test_a_host_is_known_by_the_end_of_its_name(url, newer):
    assert (hosts.is_makers("openai", url) or hosts.is_azure(url)) == newer


def test_tpm_counts_the_room_for_reasoning():
    with Loopback() as server:
        call_many(server.spec(), 4, concurrency=1, tpm=4100 * 600)
    assert server.requests[-1].time - server.requests[1].time >= 0.15


@pytest.mark.parametrize(
    ("api", "model", "maker"), [("anthropic", "m", makers.Anthropic), ("openai", "gpt-6-sol", makers.OpenAi)]
)
def test_forks_write_the_cache_once_and_the_rest_read_it(api, model, maker):
    rules = Message("system", "Rules. " * 1000)
    forks = [
        replace(QUESTION, messages=(rules, Message("user", f"No. {n} " * 50)), temperature=1)
        for n in range(8)
    ]
    with Loopback(cache := maker(0.05), latency=0.05) as server:
        call_each(server.spec(model, api), forks)
    assert (cache.written, cache.read) == (1750, 7 * 1750)


@pytest.mark.parametrize("model", ["gpt-5.5", "gpt-4o", "gpt-35-turbo", "gpt-oss-120b"])
def test_older_models_get_no_breakpoints(model):
    with Loopback() as server:
        call(server.spec(model))
    assert "breakpoint" not in str(server.requests[0].body)


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "Content Exists Risk"),
        error(400, "PROHIBITED_CONTENT"),
        error(400, "The system found unsafe words, whatever the temperature or the schema."),
        error(403, "Blocked."),
        loopback.TRANSPORT_FAULTS["no_choices"],
    ],
)
def test_a_rejection_that_follows_one_prompt_is_a_refusal_and_changes_no_other_call(fault, tmp_path):
    with Loopback(lambda call: fault if "TOUCHY" in call.prompt else None) as server:
        asked = [QUESTION, *[FILTERED] * 8, QUESTION]
        outcomes = call_each(server.spec(), asked, tmp_path, in_turn=True)
    assert [outcome.status for outcome in outcomes] == ["ok", *["refused"] * 8, "ok"]
    assert server.requests[-1].body.keys() == server.requests[0].body.keys()
    assert server.requests[-1].messages == list(MESSAGES)
    assert read_usage(tmp_path).adaptations == {}


def test_a_server_that_turns_to_rejecting_everything_has_refused_nothing(tmp_path):
    with Loopback(lambda call: error(400, "Account paused.") if call.number > 2 else None) as server:
        outcomes = call_each(server.spec(), [QUESTION] * 12, tmp_path, in_turn=True)
    assert [type(outcome) for outcome in outcomes] == [Answer] * 3 + [Pending] * 4 + [RunStopped] * 5


def test_openrouters_own_complaint_is_read_from_the_metadata():
    with Loopback(makers.openrouter) as server:
        assert (call(server.spec()).status, server.count) == ("ok", 2)


def test_json_that_the_server_could_not_validate_is_invalid_and_asked_for_once_more(tmp_path):
    with Loopback(first(error(400, "It does not match the schema.", "json_validate_failed"))) as server:
        call(server.spec(), folder=tmp_path)
    assert (read_usage(tmp_path).calls, server.count) == ({"invalid": 1, "repaired": 1}, 2)


def test_a_request_over_the_limit_for_a_minute_gives_up_room_and_then_text():
    def small_tier(call):
        too_large = error(429, "Request too large for m on tokens per min (TPM).", "rate_limit_exceeded")
        return too_large if len(call.prompt) // 4 + call.body["max_tokens"] > 900 else None

    with Loopback(small_tier) as server:
        call(server.spec(), replace(QUESTION, messages=(Message("user", "word " * 800),)))
    sent = [(request.body["max_tokens"], len(request.prompt) == 4000) for request in server.requests]
    assert sent == [(4100, True), (1100, True), (100, True), (100, False)]


def test_a_spend_limit_stops_the_run_at_once():
    said = {
        "type": "rate_limit_error",
        "message": "No.",
        "details": {"error_code": "enforced_spend_limit_reached"},
    }
    with (
        Loopback(lambda _: Reply({"error": said}, 429)) as server,
        pytest.raises(RunStopped, match="no credit"),
    ):
        call(server.spec("m", "anthropic"))
    assert server.count == 1


@pytest.mark.parametrize(
    "template",
    [
        "<|channel>thought\nSECRET<channel|>%s",
        "SECRET<channel|>%s",
        "<seed:think>SECRET</seed:think>%s",
        "[THINK]SECRET[/THINK]%s",
        "<|START_THINKING|>SECRET<|END_THINKING|><|START_RESPONSE|>%s<|END_RESPONSE|>",
        "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant<|channel|>final<|message|>%s<|return|>",
        "<|begin_of_thought|>SECRET<|end_of_thought|><|begin_of_solution|>%s<|end_of_solution|>",
        "%s <think>SECRET",
    ],
)
def test_reasoning_is_never_spoken_and_stays_in_the_log(template, tmp_path):
    with Loopback(lambda call: template % call.answer) as server:
        spoken, stated = call_each(server.spec(), [SPEECH, QUESTION], tmp_path, in_turn=True)
    assert (spoken.value, stated.value) == (server.requests[0].answer, json.loads(server.requests[1].answer))
    assert all("SECRET" in text for text in logged(tmp_path, "text"))


@pytest.mark.parametrize("api", APIS)
def test_reasoning_that_comes_apart_is_logged(api, tmp_path):
    with Loopback(lambda call: loopback.answer(call, call.answer, reasoning_content="Hm.")) as server:
        call(server.spec("m", api), folder=tmp_path)
    assert logged(tmp_path, "reasoning") == ["Hm."]


@pytest.mark.parametrize(
    "reply", ["A <thought> is a tag.", "<thought> opens it.", "So does </think>, you say."]
)
@pytest.mark.parametrize(("template", "status"), [("%s", "ok"), ("<think>Hm.</think>```\n%s```", "repaired")])
def test_a_string_that_mentions_a_marker_stays_whole(reply, template, status):
    value = {"move": "hold", "reply": reply}
    with Loopback(lambda _: template % json.dumps(value)) as server:
        assert call(server.spec()) == Answer(value, status)


def test_reasoning_that_is_only_in_the_total_is_counted(tmp_path):
    with Loopback(makers.gemini) as server:
        call(server.spec(), folder=tmp_path)
    written = len(server.requests[-1].answer) // 4 + 1
    assert read_usage(tmp_path).by_role["persuadee"].output_tokens == written + 1000


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("count", [float("inf"), float("nan"), 1e30, -1])
def test_an_absurd_count_of_tokens_is_unknown(api, count, tmp_path):
    def absurd(call):
        body = loopback.answer(call, call.answer).body
        return Reply(body | {"usage": dict.fromkeys(body["usage"], count)})

    with Loopback(absurd) as server:
        call(server.spec("m", api), folder=tmp_path)
    assert adapting.NO_USAGE in read_usage(tmp_path).adaptations[f"{api}:m"]


def test_a_filter_that_sends_no_message_is_a_refusal():
    blocked = Reply({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]})
    with Loopback(lambda _: blocked) as server, pytest.raises(Unanswered, match="refused"):
        call(server.spec())


def test_patience_outlasts_the_retries():
    with Loopback(lambda call: error(503) if call.number < 40 else None) as server:
        outcomes = call_many(server.spec(), 2, patience=3600, retries=2)
    assert [outcome.status for outcome in outcomes] == ["ok", "ok"]


def test_the_published_list_prices_a_model_where_it_is_served():
    sonnet = listed_price("anthropic", "claude-sonnet-5", "https://api.anthropic.com")
    assert sonnet.cache_write == pytest.approx(1.25 * sonnet.input)
    assert listed_price("openai", "gpt-5.6-luna", "http://localhost/v1").output > 0
    assert listed_price("openai", "gemini-2.5-pro", "https://generativelanguage.googleapis.com/v1beta/openai")
    assert listed_price("openai", "my-own", "http://localhost/v1") is None
    assert Price(input=2, output=0).usd(10**6, 0, stored=10**6) == 2.5


def test_the_accounts_ids_stay_with_openai_and_a_key_for_a_stranger_is_announced(monkeypatch, caplog):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", f"my-{name}")
    with Loopback() as server:
        call(server.spec())
        assert not caplog.messages
        monkeypatch.setattr("arena.llm.api.provider.is_loopback", lambda url: False)
        call_many(server.spec(), 3)
    assert "_ID" not in str([request.headers for request in server.requests])
    assert len(caplog.messages) == 1 and "OPENAI_API_KEY goes to 127.0.0.1" in caplog.text


@pytest.mark.parametrize(("kind", "journal"), [("nfs4", "truncate"), ("lustre", "truncate"), ("ext4", "wal")])
def test_a_log_on_a_network_file_system_does_without_write_ahead(kind, journal, tmp_path, monkeypatch):
    (mounts := tmp_path / "mounts").write_text(f"a / ext4 rw 0 0\nb {tmp_path}/my\\040home {kind} rw 0 0\n")
    monkeypatch.setattr(call_log, "MOUNTS", mounts)
    with closing(call_log.CallLog(tmp_path / "my home" / "run")) as log:
        assert log.read("PRAGMA journal_mode") == [(journal,)]


def test_a_whole_run_keeps_to_anthropics_limits_on_schemas_with_no_refusal(tmp_path):
    with Loopback(rules := makers.Anthropic()) as server:
        model = server.spec("m", "anthropic")
        keys = {"limit": 12, "turns": 1, "candidates": 4, "samples": 1, "placebo": False}
        run = live(server, tmp_path, persuader=model, persuadee=model, **keys)
    assert run.calls == {"ok": server.count}
    assert 2 + 2 < len(rules.compiled) <= 2 + 6


def test_each_step_has_its_temperature_and_the_manifest_says_what_was_sent(tmp_path):
    with Loopback() as server:
        persuadee = server.spec("m", "anthropic")
        run = live(server, tmp_path, limit=1, turns=1, persuadee=persuadee, temperature={"propose": "0.7"})
    assert run.manifest.settings["temperature"] == {"propose": 0.7, "assess": 0, "react": 1}
    (table,) = (table for table in run.manifest.tables if table.key == "sampling")
    assert {row[1]: row[3:5] for row in table.rows} == {
        "propose": ("0.7", "0.7"),
        "assess": ("0", "0"),
        "react": ("1", "not sent"),
    }
    assert "temperature 0 for assessing and temperature 0.7 for writing" in methods_paragraphs(run)[0]


def test_flipping_still_reverses_the_labels_and_a_short_list_is_invalid(tmp_path):
    def one_short(call):
        return {"assessments": json.loads(call.answer)["assessments"][1:]} if asked_for(call, "A") else None

    with Loopback(one_short) as server:
        run = live(server, tmp_path, limit=1, turns=1, flip=True, placebo=False)
    asked = [call.schema["properties"]["assessments"] for call in server.requests if asked_for(call, "A")]
    one, other = {tuple(each["items"]["properties"]["belief"]["required"]) for each in asked}
    assert one == other[::-1]
    assert (asked[0]["minItems"], asked[0]["maxItems"], run.calls["invalid"]) == (2, 2, 4)
