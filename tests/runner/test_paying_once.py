"""Ways in which a run used to pay twice, mix two runs, or be lost."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import arena
from arena.cli.command_line import command_line
from arena.run import main
from tests.support.loopback import FORMAT_FAULTS, Loopback, error
from tests.support.runs import SMALL, asked_for, live, live_arguments, results
from tests.support.stored_model import PORT, StoredServer
from tests.support.stored_runs import INDEX, stored_json, unpack


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Loopback() as running:
        yield running


def repeats(*servers):
    bodies = [json.dumps(call.body) for server in servers for call in server.requests]
    return len(bodies) - len(set(bodies))


def play_array(server, parts, **keys):
    for number in range(1, parts + 1):
        main(live_arguments(server, "run", limit=6, shard=f"{number}/{parts}", **keys))


def test_an_array_divided_anew_keeps_to_its_budget_and_repeats_no_call(server):
    for parts, budget in ((2, 20), (3, 20), (3, 50), (2, 50)):
        play_array(server, parts, max_calls=budget)
        assert budget - parts < server.count <= budget
    play_array(server, 4)
    assert sum(live(server, "run", limit=6).calls.values()) == server.count
    assert repeats(server) == 0


def test_a_scenario_file_finds_its_run_by_any_path_and_after_a_move(server, tmp_path, monkeypatch):
    (project := tmp_path / "project").mkdir()
    (project / "baker.yaml").write_text("name: baker\ndescription: Bakes.")
    (project / "gone.txt").write_text("nobody")
    (project / "posts.csv").write_text("title,text\nCMV: Tea,Tea is good\n")
    (project / "mine.yaml").write_text("personas: baker.yaml\ndata: posts.csv\nremoval_list: gone.txt")
    keys = SMALL | {"persuader": server.spec(), "persuadee": server.spec()}
    monkeypatch.chdir(project)
    folder, paid = arena.run_scenario("mine.yaml", **keys).folder, server.count
    assert arena.run_scenario(project / "mine.yaml", **keys).folder == folder
    monkeypatch.chdir(project := project.rename(tmp_path / "elsewhere"))
    for out in ({}, {"out": folder}):
        assert arena.run_scenario(project / "mine.yaml", **keys, **out).folder == folder
    assert server.count == paid
    (project / "baker.yaml").write_text("name: baker\ndescription: Brews.")
    assert arena.run_scenario("mine.yaml", **keys).folder != folder


@pytest.mark.parametrize(
    ("scenario", "out", "by_variable"),
    [("cmv", {}, True), ("cmv", {}, False), ("bank", {"out": "run"}, False)],
)
def test_a_new_address_is_refused_by_name_until_it_is_declared(
    server, scenario, out, by_variable, monkeypatch
):
    def at(where, **keys):
        monkeypatch.setenv("OPENAI_BASE_URL", f"{where.url}/v1")
        model = "openai:m" if by_variable else where.spec("m")
        return arena.run_scenario(scenario, persuader=model, persuadee=model, **SMALL, **out, **keys)

    with pytest.raises(arena.RunStopped):
        at(server, max_calls=14, concurrency=1)
    with Loopback() as other:
        with pytest.raises(
            arena.InputError, match=f"was at {server.url}/v1 and is now at {other.url}.*moved=true"
        ):
            at(other)
        assert other.count == 0
        run = at(other, moved=True)
        assert at(other).folder == run.folder
    assert (repeats(server, other), sum(run.calls.values())) == (0, server.count + other.count)
    assert len(list(run.folder.glob("episodes/*/*.json"))) == len(run.episodes)


@pytest.mark.parametrize("by_variable", [False, True])
def test_a_run_of_the_first_release_can_follow_its_server(server, by_variable, monkeypatch):
    unpack("half/served")
    old, keys = f"http://127.0.0.1:{PORT}", INDEX["half"]["served"]["keys"]
    keys = {
        key: value.replace(old, server.url) if isinstance(value, str) else value
        for key, value in keys.items()
    }
    if by_variable:  # the calls are those that the variable would have made
        manifest = Path("half/served/manifest.json")
        manifest.write_text(manifest.read_text().replace(f"openai:mock@{old}/v1", "openai:mock"))
        keys["persuader"] = keys["persuader"].replace(server.spec(), "openai:mock")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
    server.script, paid = StoredServer().script, arena.load_run("half/served").calls["ok"]
    with pytest.raises(arena.InputError, match="moved=THE_EARLIER_URL" if by_variable else "moved=true"):
        arena.run_scenario("cmv", **keys)
    arena.run_scenario("cmv", **keys, moved=f"{old}/v1" if by_variable else True)
    assert server.count == sum(stored_json("whole/served/summary.json")["calls"].values()) - paid


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text('{"form')])
def test_a_lost_manifest_is_restored_and_still_refuses_other_settings(server, damage):
    before, paid = results(live(server, "run").folder), server.count
    damage(Path("run/manifest.json"))
    with pytest.raises(arena.InputError, match="turns was 2 and is now 4"):
        live(server, "run", turns=4)
    assert (results(live(server, "run").folder), server.count) == (before, paid)


def test_episodes_of_unknown_settings_are_set_aside_and_replayed(server):
    unpack("half/yoked", "bank")
    Path("half/yoked/manifest.json").unlink()
    run = arena.run_scenario("yoked", **INDEX["half"]["yoked"]["keys"])
    assert run.calls == stored_json("whole/yoked/summary.json")["calls"]

    live(server, "run", limit=1)
    for name in ("manifest.json", "resume.json"):
        Path("run", name).unlink()
    run = live(server, "run", turns=3)
    assert list(run.episodes) == list(live(server, "fresh", turns=3).episodes)
    assert len(list(Path("run/episodes-set-aside-1").glob("*/*.json"))) == 2


@pytest.mark.parametrize("kept", [0.8, 0.001, 0])
def test_a_truncated_log_blocks_nothing_and_the_budget_remembers(server, kept):
    episodes, paid = list(live(server, "run", limit=4).episodes), server.count
    log = Path("run/calls.sqlite")
    os.truncate(log, int(kept * log.stat().st_size))
    run = live(server, "run", limit=4)
    recovered = sum(run.calls.values())
    assert (list(run.episodes), server.count) == (episodes, paid)
    assert paid / 2 < recovered < paid if kept > 0.5 else recovered == 0
    assert f"{paid - recovered} answered calls were lost" in run.manifest.notes[-1]
    log.unlink()
    with pytest.raises(arena.RunStopped, match="max_calls"):
        live(server, "run", limit=5, max_calls=paid + 3)
    assert server.count == paid + 3


def test_more_room_for_reasoning_redoes_only_the_calls_that_stayed_truncated(server):
    def thinks_long(call):
        return (
            FORMAT_FAULTS["cap_used_up"]
            if asked_for(call, "A") and call.body["max_tokens"] < 50_000
            else None
        )

    server.script = thinks_long
    truncated, paid = live(server, "run").calls["truncated"], server.count
    for _ in range(2):
        run = live(server, "run", reasoning_tokens=8000)
    assert server.requests[paid].body["max_tokens"] > 64_000 and repeats(server) == 0
    assert {node.assessment.status for e in run.episodes for node in e.nodes if node.assessment} <= {
        "ok",
        "repaired",
    }
    assert run.calls["truncated"] >= truncated
    with pytest.raises(arena.InputError, match="reasoning_tokens was 8000 and is now 100"):
        live(server, "run", reasoning_tokens=100)


def test_a_post_that_can_never_finish_is_named_left_out_and_counted(server, capsys):
    Path("posts.csv").write_text(
        "id,title,text\na,CMV: Tea,Tea is good\nb,CMV: Jam,POISON\nc,CMV: Pie,So is pie\n"
    )
    server.script = lambda call: error(500) if "POISON" in call.prompt else None
    arguments = live_arguments(server, "run", data="posts.csv", limit=3, retries=0)
    assert main(arguments) == 3
    advice = next(word for word in capsys.readouterr().err.split() if word.startswith("leave_out="))
    assert main([*arguments, advice]) == 0
    assert "1 of 3 posts were left out by leave_out=: b." in arena.load_run("run").manifest.notes
    assert arena.run_scenario("yoked", bank="run", out="exam").pending == 0
    assert main([*arguments, "leave_out=x"]) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_background_job_stops_on_sigterm_and_keeps_its_slow_answers(server):
    server.latency = 4
    process = subprocess.Popen(
        [sys.executable, "-m", "arena.run", *live_arguments(server, "run")],
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
    )
    while not server.count and process.poll() is None:
        time.sleep(0.01)
    for _ in range(2):
        process.terminate()
        time.sleep(0.2)
    assert process.wait(120) == 3
    assert arena.load_run("run").calls == {"ok": server.count}
    assert server.requests[-1].time - server.requests[0].time < server.latency


def test_the_printed_command_resumes_a_run_whose_url_has_a_query(server, capsys):
    model = server.spec() + "?api-version=2024-10-21&region=a,b"
    assert main(live_arguments(server, "my run", persuader=model, max_calls=3)) == 3
    printed = shlex.split(capsys.readouterr().err.splitlines()[-1])
    assert main([word for word in printed[3:] if word != "max_calls=3"]) == 0
    assert {"api-version": "2024-10-21", "region": "a,b"} in [call.query for call in server.requests]


def test_the_printed_command_is_quoted_for_windows_there():
    line = command_line("arena.run", ["out=C:\\my runs\\", "persuader=a,b", "limit=2"], windows=True)
    assert line == '  python -m arena.run "out=C:\\my runs\\\\" "persuader=a,b" limit=2'
