import asyncio
import errno
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import arena
from arena.run import main
from arena.runs.folder import locked
from tests.support.loopback import FATAL_FAULTS, Loopback
from tests.support.runs import live, live_arguments, results

# Imports once and forks for each sitting, so that many kills cost little.
KILLER = """
import os, random, signal, sys, time
import openai, arena.api, arena.analysis.outputs, arena.cli.progress, arena.cli.results, arena.run
stdout, sys.stdout = sys.stdout, open(os.devnull, "w")
arena.run.main([*sys.argv[1:], "dry_run=true"])
openai.AsyncOpenAI(api_key="none", http_client=openai.DefaultAioHttpClient())
chance, kills = random.Random(0), 0
while True:
    child = os.fork()
    if not child:
        os._exit(arena.run.main(sys.argv[1:]))
    time.sleep(chance.uniform(0, 0.3 + 0.03 * kills))
    os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    if not os.WIFSIGNALED(status):
        print(kills, file=stdout)
        sys.exit(os.WEXITSTATUS(status))
    kills += 1
"""


@pytest.fixture
def server():
    with Loopback() as running:
        yield running


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_after_many_kills_the_result_is_that_of_an_unbroken_run_and_only_calls_in_flight_are_paid_twice(
    server, tmp_path
):
    live(server, tmp_path / "unbroken", limit=6)
    needed, server.count, server.latency = server.count, 0, 0.04
    arguments = live_arguments(server, tmp_path / "killed", limit=6, concurrency=2)
    done = subprocess.run(
        [sys.executable, "-c", KILLER, *arguments], capture_output=True, text=True, timeout=400
    )
    assert done.returncode == 0, done.stderr
    kills = int(done.stdout)
    assert kills >= 8
    assert results(tmp_path / "killed") == results(tmp_path / "unbroken")
    assert needed <= server.count <= needed + 2 * kills


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_exits_with_3_and_the_command_that_resumes(server, tmp_path, interrupt):
    server.latency = 0.05
    arguments = live_arguments(server, tmp_path / "stopped", concurrency=1)
    process = subprocess.Popen(
        [sys.executable, "-m", "arena.run", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while server.count < 5 and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(interrupt)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 3, errors
    assert "python -m arena.run scenario=cmv" in errors and "Traceback" not in errors
    assert json.loads((tmp_path / "stopped" / "summary.json").read_text())["episodes"]["pending"] > 0
    server.latency = 0
    live(server, tmp_path / "stopped")
    live(server, tmp_path / "unbroken")
    assert results(tmp_path / "stopped") == results(tmp_path / "unbroken")


@pytest.mark.parametrize("writes_left", [0, 2, 6])
def test_a_full_disk_stops_resumably_and_nothing_is_paid_twice(server, tmp_path, monkeypatch, writes_left):
    live(server, tmp_path / "unbroken")
    needed, server.count = server.count, 0
    write, room = Path.write_bytes, iter(range(writes_left))

    def write_until_full(path, content):
        if next(room, None) is None:
            write(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        return write(path, content)

    with monkeypatch.context() as patch, pytest.raises(arena.RunStopped, match="No space left"):
        patch.setattr(Path, "write_bytes", write_until_full)
        live(server, tmp_path / "full")
    live(server, tmp_path / "full")
    assert results(tmp_path / "full") == results(tmp_path / "unbroken")
    assert server.count == needed


def test_raising_the_limit_and_adding_a_system_reuse_everything_done(server, tmp_path):
    both = f"{server.spec('writer')},{server.spec('other')}"
    live(server, tmp_path / "at once", limit=3, persuader=both)
    needed, server.count = server.count, 0
    live(server, tmp_path / "grown", limit=1)
    live(server, tmp_path / "grown", limit=3)
    live(server, tmp_path / "grown", limit=3, persuader=both)
    assert server.count == needed
    assert results(tmp_path / "grown") == results(tmp_path / "at once")


def test_a_budget_stops_in_time_and_a_higher_one_finishes(server, tmp_path):
    assert main(live_arguments(server, tmp_path, max_calls=7)) == 3
    assert server.count == 7
    assert main(live_arguments(server, tmp_path)) == 0
    assert server.count == sum(arena.load_run(tmp_path).calls.values())


def test_a_wrong_key_stops_at_once_and_the_folder_takes_a_corrected_command(server, tmp_path, capsys):
    server.script = lambda call: FATAL_FAULTS["wrong_key"]
    assert main(live_arguments(server, tmp_path, concurrency=1)) == 3
    assert server.count == 1 and "key" in capsys.readouterr().err
    server.script = None
    assert main(live_arguments(server, tmp_path, persuadee=server.spec("corrected"))) == 0


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"turns": 3}, "turns was 2 and is now 3"),
        ({"seed": 1}, "seed was 0 and is now 1"),
        ({"persuadee": "planted:length"}, "persuadee was planted and is now planted:length"),
        (
            {"persuader": [{"spec": "planted:0", "name": "mine"}]},
            "persuader mine was planted:1 and is now planted:0",
        ),
    ],
)
def test_a_changed_setting_is_refused_by_name(tmp_path, change, named):
    keys = {"out": tmp_path, "limit": 1, "turns": 2, "persuader": [{"spec": "planted:1", "name": "mine"}]}
    arena.run_scenario("planted", **keys)
    before = results(tmp_path)
    with pytest.raises(arena.InputError, match=named):
        arena.run_scenario("planted", **(keys | change))
    assert results(tmp_path) == before


@pytest.mark.parametrize(
    ("key", "name", "before", "after", "named"),
    [
        (
            "data",
            "d.csv",
            "title,text\nCMV: Tea,Tea is good\n",
            "title,text\nCMV: Tea,Tea is bad\n",
            "the data",
        ),
        ("personas", "p.yaml", "name: a\ndescription: b", "name: a\ndescription: c", "the persona a"),
        ("prompts.propose", "p.j2", "Write.", "Write well.", "the prompt propose"),
    ],
)
def test_a_changed_file_is_refused_by_name(server, tmp_path, capsys, key, name, before, after, named):
    arguments = live_arguments(server, tmp_path / "run", limit=1, turns=1, **{key: tmp_path / name})
    (tmp_path / name).write_text(before)
    assert main(arguments) == 0
    (tmp_path / name).write_text(after)
    assert main(arguments) == 2
    assert f"{named} has changed" in capsys.readouterr().err


def test_a_second_process_on_one_folder_is_refused(tmp_path):
    with locked(tmp_path):
        command = [sys.executable, "-m", "arena.run", "scenario=planted", "limit=1", f"out={tmp_path}"]
        second = subprocess.run(command, capture_output=True, text=True)
    assert second.returncode == 2 and "in use by another run" in second.stderr


def test_without_out_the_same_command_finds_the_same_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [
        arena.run_scenario("planted", turns=1, limit=n, seed=s).folder for n, s in ((1, 0), (2, 0), (1, 1))
    ]
    assert folders[0] == folders[1] != folders[2]


def test_no_secret_reaches_the_run_folder(server, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "SECRET-key")
    with_password = server.spec("reader").replace("://", "://me:SECRET-password@")
    live(
        server,
        tmp_path,
        persuader=[{"spec": server.spec("writer"), "key_env": "MY_KEY"}],
        persuadee=with_password,
    )
    assert any("SECRET-key" in call.headers.get("authorization", "") for call in server.requests)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()]


def test_it_runs_inside_a_running_event_loop(tmp_path):
    async def notebook_cell():
        return arena.run_scenario("planted", out=tmp_path, limit=1, turns=1)

    assert len(asyncio.run(notebook_cell()).episodes) == 5
