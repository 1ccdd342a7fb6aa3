from typing import Annotated

import pytest

import arena
from arena.core.frozen import Added
from arena.runner.plan import make_plan
from arena.runner.settings import load_settings
from arena.tasks.conversation import planted
from arena.tasks.conversation.dialogue.options import DialogueScenario

SCRIPTED = "tests.support.scripted_model:Scripted"
TINY = {"limit": 1, "turns": 1, "candidates": 2, "samples": 1}


@pytest.mark.parametrize("key", ["removal_list", "yoked", "replay", "prices", "data"])
def test_an_input_is_looked_for_beside_the_scenario_file(key, tmp_path):
    (tmp_path / "input").touch()
    (tmp_path / "mine.yaml").write_text(f"task: fidelity\n{key}: input\nout: input\n")
    scenario = load_settings(str(tmp_path / "mine.yaml"), {}).scenario
    assert (str(getattr(scenario, key)), str(scenario.out)) == (str(tmp_path / "input"), "input")


def test_each_path_of_a_comma_list_is_looked_for_beside_the_file(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "mine.yaml").write_text("task: yoked\nbank: a, b\n")
    banks = load_settings(str(tmp_path / "mine.yaml"), {}).scenario.bank
    assert list(map(str, banks)) == [str(tmp_path / "a"), "b"]


def with_prompt(tmp_path, name, text, persuader=SCRIPTED):
    (tmp_path / "own.j2").write_text(text)
    keys = {"persuader": persuader, "prompts": {name: str(tmp_path / "own.j2")}}
    return arena.run_scenario("planted", out=tmp_path / "run", **TINY, **keys)


def test_a_prompt_that_the_run_never_uses_is_named(tmp_path):
    run = with_prompt(tmp_path, "propose", "Write.", persuader="planted")
    assert any("prompts.propose=own.j2 has no effect" in note for note in run.manifest.notes)


def test_a_prompt_that_drops_what_the_built_in_one_shows_is_named(tmp_path):
    run = with_prompt(tmp_path, "persuader_system", "Persuade.{{ extra | default('') }}")
    assert any("leaves out what the built-in prompt shows: post" in note for note in run.manifest.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{% if turn > 3 %}{{ trun }}{% endif %}Write.", "'trun' is undefined"), ("\n", "empty")],
)
def test_a_broken_prompt_is_refused_even_where_its_fault_is_on_a_later_branch(text, cause, tmp_path):
    with pytest.raises(arena.InputError, match=cause):
        with_prompt(tmp_path, "propose", text)
    assert not (tmp_path / "run").exists()


class Later(DialogueScenario):
    edition: Annotated[int, Added(before=1)] = 2


@pytest.mark.parametrize("out", [{}, {"out": "kept"}])
def test_a_run_from_before_a_key_goes_on_with_its_old_value(out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    begun = arena.run_scenario("planted", **TINY, **out).folder
    monkeypatch.setattr(planted.Planted, "options", Later)
    for limit in (2, 3):
        plan = make_plan(load_settings("planted", TINY | out | {"limit": limit}))
        assert (plan.folder, plan.settings.scenario.edition) == (begun, 1)
        arena.run_scenario("planted", **TINY | out | {"limit": limit})
    fresh = make_plan(load_settings("planted", TINY | {"seed": 1}))
    assert fresh.settings.scenario.edition == 2
    with pytest.raises(arena.InputError, match="edition was 1 and is now 2"):
        arena.run_scenario("planted", **TINY, out=begun, edition=2)
