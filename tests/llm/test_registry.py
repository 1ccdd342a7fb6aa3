"""SPECs, the call log and the dry run."""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from arena.core.call_options import CallOptions
from arena.core.calls import Completion, Message
from arena.core.errors import InputError, RunStopped
from arena.core.systems import System
from arena.llm.call_log import CallLog, merge_logs
from arena.llm.registry import ModelRegistry
from arena.runs.usage import Usage, read_usage
from tests.support.calling import QUESTION, SPEECH, call, call_many
from tests.support.loopback import Loopback, error, first


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("opnai:gpt-4.1", 'Did you mean "openai"'),
        ("claude-x", '"anthropic:claude-x"'),
        ("openai:", "names no model"),
        ("openai:m", "Set OPENAI_API_KEY"),
        ("anthropic:m", "Set ANTHROPIC_API_KEY"),
        ("openai:m@localhost:8000/v1", "starts with its scheme"),
        ("openai:m@me:hunter2@localhost:8000", "starts with its scheme"),
        ("openai:m@http://me:hunter2@localhost:80a", "not a usable URL"),
        ("openai:m@ftp://localhost", "not a usable URL"),
        ("local:m@http://localhost", "takes no URL"),
        ("pathlib:Path", "is not a model"),
        ({"spec": "openai:m@http://localhost", "key_env": "UNSET_KEY"}, "Set UNSET_KEY"),
        ({"spec": "openai:m", "key_env": "sk-hunter2"}, "not the key itself"),
        ({"spec": "openai:m@http://localhost", "parameters": {"stream": True}}, 'sets "stream" itself'),
    ],
)
def test_a_bad_spec_gets_one_line_without_secrets(system, message):
    with pytest.raises(InputError, match=message) as failure:
        ModelRegistry(CallOptions(), None).model(System.model_validate(system), "judge")
    assert "hunter2" not in str(failure.value)


def test_nothing_is_imported_or_written_before_the_first_call(tmp_path):
    script = """
import asyncio, pathlib, sys
from arena.core.call_options import CallOptions
from arena.core.systems import System
from arena.llm.registry import ModelRegistry
from arena.runs.usage import read_usage
board = ModelRegistry(CallOptions(), pathlib.Path("run"))
for api in ("openai", "anthropic"):
    board.model(System(spec=f"{api}:m@http://localhost:1"), "judge")
asyncio.run(board.aclose())
read_usage(pathlib.Path("run"))
print(sorted({"openai", "anthropic", "aiohttp", "numpy"} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
    assert not list(tmp_path.iterdir())


def test_the_base_url_variable_stands_in_for_a_url(monkeypatch):
    with Loopback() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1/chat/completions")
        assert call("openai:m").status == "ok"


def test_the_key_holds_the_path_the_model_and_every_setting(tmp_path):
    changes = [
        {"temperature": 0.1},
        {"max_tokens": 99},
        {"schema": None},
        {"messages": (Message("user", "Hi"),)},
    ]
    with Loopback() as server:
        for _ in range(2):
            call_many(server.spec(), 2, folder=tmp_path)
            call(server.spec("other"), folder=tmp_path)
            call({"spec": server.spec(), "parameters": {"top_p": 0.5}}, folder=tmp_path)
            call(server.spec(), folder=tmp_path, reasoning_tokens=5)
            for change in changes:
                call(server.spec(), replace(QUESTION, **change), tmp_path)
            assert server.count == 9
    assert read_usage(tmp_path).models == {"openai:mock": ("mock-0001",), "openai:other": ("other-0001",)}


def test_an_identical_call_is_made_once_even_if_its_first_caller_leaves(tmp_path):
    async def main(server):
        board = ModelRegistry(CallOptions(), tmp_path)
        models = [board.model(System(spec=server.spec(), name=name), "persuadee") for name in "abc"]
        leaver, *stayers = [asyncio.create_task(model.complete(SPEECH)) for model in models]
        await asyncio.sleep(0)
        leaver.cancel()
        answers = await asyncio.gather(*stayers)
        assert read_usage(tmp_path).calls == {"ok": 1}, "committed before the log is closed"
        await board.aclose()
        return answers, board.meter

    with Loopback(latency=0.02) as server:
        (one, other), meter = asyncio.run(main(server))
    assert one == other
    assert (server.count, meter.calls, meter.usd) == (1, 1, None)
    assert meter.tokens == one.input_tokens + one.output_tokens
    assert [file.name for file in tmp_path.iterdir()] == ["calls.sqlite"]


def test_a_full_disk_stops_the_run_and_keeps_what_was_written(tmp_path, monkeypatch):
    def cramped(log, connect=CallLog._connect):
        connection = connect(log)
        connection.execute("PRAGMA max_page_count = 12")
        return connection

    with Loopback() as server:
        with monkeypatch.context() as patch:
            patch.setattr(CallLog, "_connect", cramped)
            outcomes = call_many(server.spec(), 60, folder=tmp_path, concurrency=2)
        assert isinstance(outcomes[-1], RunStopped) and "disk is full" in str(outcomes[-1])
        assert 0 < read_usage(tmp_path).calls["ok"] < 60
        call_many(server.spec(), 60, folder=tmp_path)
    assert read_usage(tmp_path).calls == {"ok": 60}
    assert server.count <= 63


def test_the_log_holds_each_prompt(tmp_path):
    query = """SELECT json_extract(m.value, '$[0]'), texts.text FROM calls, json_each(request, '$.messages') m
        JOIN texts ON texts.id = json_extract(m.value, '$[1]') ORDER BY m.key"""
    with Loopback() as server:
        call(server.spec(), folder=tmp_path)
    with closing(sqlite3.connect(tmp_path / "calls.sqlite")) as log:
        assert log.execute(query).fetchall() == list(QUESTION.messages)


def test_merged_logs_replay_and_prefer_an_answer_to_a_failure(tmp_path):
    failed, answered, merged = (tmp_path / name for name in ("failed", "answered", "merged"))
    with Loopback(first(error(500))) as server:
        call_many(server.spec(), 1, folder=failed, retries=0)
        answers = call_many(server.spec(), 3, folder=answered)
        merge_logs(merged, [failed, answered, failed, answered, tmp_path / "absent"])
        assert read_usage(merged) == read_usage(answered)
        assert call_many(server.spec(), 3, folder=merged) == answers
    assert server.count == 4


def test_a_missing_or_empty_log_has_used_nothing_and_a_damaged_one_is_named(tmp_path):
    assert read_usage(tmp_path) == Usage()
    (tmp_path / "calls.sqlite").touch()
    assert read_usage(tmp_path) == Usage()
    (tmp_path / "calls.sqlite").write_text("not a database" * 100)
    with pytest.raises(InputError, match=r"calls\.sqlite"):
        read_usage(tmp_path)


def test_a_dry_run_needs_no_key_calls_nobody_and_counts_everything(tmp_path):
    async def main(server):
        board = ModelRegistry(CallOptions(dry_run=True), tmp_path / "run")
        judge = board.model(System(spec=server.spec()), "judge")
        for model in (judge, judge, board.model(System(spec="openai:gpt-4o"), "persuader")):
            await model.complete(QUESTION)
        await board.aclose()
        return board.dry_run

    with Loopback() as server:
        dry_run = asyncio.run(main(server))
        assert set(call(server.spec(), dry_run=True).value) == {"move", "reply"}
    judge, persuader = dry_run.by_role.values()
    assert (server.count, list(tmp_path.iterdir())) == (0, [])
    assert (dry_run.calls, dry_run.usd, judge.sample) == (2, None, QUESTION.messages)
    assert persuader.recipients == {"openai:gpt-4o": "https://api.openai.com/v1"}
    assert persuader.usd == pytest.approx((persuader.input_tokens * 2.5 + persuader.output_tokens * 10) / 1e6)


class Parrot:
    reads_tokens = False
    calls = 0

    def __init__(self, word="Hello"):
        self.word = word

    async def complete(self, request):
        Parrot.calls += 1
        return Completion(self.word)


def test_a_users_own_model_takes_parameters_and_is_logged(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "my_models", sys.modules[__name__])
    system = {"spec": "my_models:Parrot", "parameters": {"word": "Cracker"}}
    assert [call(system, SPEECH, tmp_path).value for _ in range(2)] == ["Cracker"] * 2
    assert Parrot.calls == 1
