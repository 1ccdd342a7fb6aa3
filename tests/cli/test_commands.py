import importlib
import json
from pathlib import Path

import pytest

from arena import check, new, run
from arena.__main__ import COMMANDS
from arena.catalog.folders import shipped_folder
from tests.support.loopback import Loopback
from tests.support.runs import asked_for, live_arguments


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_with_no_argument_a_command_prints_its_options(command, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [command])
    assert importlib.import_module(f"arena.{command}").main() == 0
    assert f"arena.{command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"trns": 3}, 'unknown key "trns". Did you mean "turns"?'),
        ({"turns": "many"}, 'turns can\'t be "many"'),
        ({"samples": 0}, 'samples can\'t be "0"'),
        ({"selection": "top,best"}, "'top', 'random' or 'first'"),
        ({"scenario": "cvm"}, 'Did you mean "cmv"?'),
        ({"data": "nowhere.csv"}, "nowhere.csv"),
        ({"personas": "wary_nurs"}, 'Did you mean "wary_nurse"?'),
        ({"persuadee": "openai:some-model"}, "OPENAI_API_KEY"),
        ({"persuader": "antropic:m"}, 'Did you mean "anthropic"?'),
        ({"persuader": "planted:2"}, "from 0 to 1"),
        ({"persuader": "planted,planted"}, 'both named "planted"'),
        ({"persuader": "json:JSONDecoder"}, "async def propose"),
        ({"prompts.propse": "x.j2"}, 'Did you mean "propose"?'),
        ({"prompts.assess": "slip.j2"}, "slip.j2: 'candidats' is undefined"),
        ({"prompts.assess": "escape.j2"}, "unsafe"),
        ({"shard": "0/2"}, "from 1 to n"),
        ({"cluster": "local"}, "local:N"),
        ({"batch": "true"}, "single-step"),
        ({"out": "slip.j2"}, "can't be a run folder"),
    ],
)
def test_bad_input_gets_one_line_and_status_2_before_any_call(capsys, change, message):
    Path("slip.j2").write_text("{{ candidats }}")
    Path("escape.j2").write_text("{{ candidates.__class__.__mro__ }}")
    with Loopback() as server:
        assert (
            run.main(
                live_arguments(
                    server, change.get("out", "run"), **{k: v for k, v in change.items() if k != "out"}
                )
            )
            == 2
        )
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert server.count == 0 and not Path("run").exists()


def test_the_command_line_overrides_the_scenario_file_whose_paths_start_beside_it():
    Path("study").mkdir()
    Path("study/posts.csv").write_text("title,text\nCMV: Tea beats coffee,It is gentler.\n")
    Path("study/s.yaml").write_text(
        "data: posts.csv\npersuader: planted\npersuadee: planted\nturns: 4\nsamples: 1\n"
    )
    assert run.main(["scenario=study/s.yaml", "turns=1", "out=a=b"]) == 0
    settings = json.loads(Path("a=b/manifest.json").read_text())["settings"]
    assert (settings["turns"], settings["samples"], settings["candidates"]) == (1, 1, 4)


def test_a_dry_run_counts_the_calls_and_makes_none(capsys):
    with Loopback() as server:
        assert run.main(live_arguments(server, "run", dry_run="true")) == 0
    printed = capsys.readouterr().out
    assert f"in {2 * 2 * ((1 + 1 + 4 + 1) + (2 + 1))} calls, at an unknown cost" in printed
    assert server.url in printed and "They write:" in printed
    assert server.count == 0 and not Path("run").exists()


def test_a_transcript_prints_a_models_text_as_text(capsys):
    hostile = {"strategy": "", "text": "[bold]x[/nope] \x1b[2J :smile:"}
    with Loopback(
        lambda call: {"candidate_1": hostile} if asked_for(call, "candidate_1") else None
    ) as server:
        assert run.main(live_arguments(server, "run", limit=1, turns=1, candidates=1, transcript="true")) == 0
    printed = capsys.readouterr().out
    assert "[bold]x[/nope] \\x1b[2J :smile:" in printed and "\x1b" not in printed
    assert all(each in printed for each in ("belief_accuracy", "delta_rate", "Does it read the person?"))


def test_new_files_pass_the_check_and_run_as_they_are(capsys):
    assert new.main(["persona=mine", "scenario=study", "judge=strict"]) == 0
    assert check.main(["path=."]) == 0
    printed = capsys.readouterr().out
    assert all(f"a valid {kind}" in printed for kind in ("persona", "scenario", "judge"))
    with Loopback() as server:
        keys = ["personas=mine", "limit=1", "judges=strict", f"judge={server.spec()}"]
        assert run.main(["scenario=study", *keys]) == 0
    assert server.count > 0
    assert "stubbornness" in json.loads(Path("personas/persona.schema.json").read_text())["properties"]


def test_new_never_overwrites_and_stays_in_its_folder():
    new.main(["persona=mine"])
    Path("personas/mine.yaml").write_text("edited")
    assert [new.main([f"persona={name}"]) for name in ("mine", "../out")] == [2, 2]
    assert Path("personas/mine.yaml").read_text() == "edited"


def test_check_names_every_problem_of_a_file(capsys):
    Path("p.yaml").write_text("name: a\ndescription: b\ntrates: [x]\nstubbornness: high\n")
    assert check.main(["path=p.yaml"]) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert first == 'error: p.yaml, line 3: unknown field "trates". Did you mean "traits"?'
    assert second.startswith("error: p.yaml, line 4: stubbornness")


def test_check_finds_a_misspelt_back_end_in_a_scenario(capsys):
    Path("s.yaml").write_text("turns: 2\npersuadee: Planted\n")
    assert check.main(["path=s.yaml"]) == 2
    assert 's.yaml, line 2: unknown back end "Planted". Did you mean "planted"?' in capsys.readouterr().err


def test_check_shows_the_very_prompt_that_a_run_sends(capsys):
    with Loopback() as server:
        run.main(live_arguments(server, "run", personas="wary_nurse", limit=1, turns=1))
    sent = next(call.messages[0][1] for call in server.requests if asked_for(call, "reply"))
    capsys.readouterr()
    assert check.main([f"path={shipped_folder('persona') / 'wary_nurse.yaml'}", "prompt=true"]) == 0
    assert sent in capsys.readouterr().out


def test_every_shipped_file_passes_the_check():
    assert check.main([f"path={shipped_folder('persona').parent}"]) == 0


def test_scenarios_are_listed_by_purpose_with_the_main_job_first_and_ones_own_last(capsys):
    assert run.main([]) == 0
    printed = capsys.readouterr().out
    assert "(the main job):\n  cmv " in printed and "Your own" not in printed
    assert new.main(["scenario=study"]) == 0 and run.main([]) == 0
    assert "Your own:\n  study " in capsys.readouterr().out
