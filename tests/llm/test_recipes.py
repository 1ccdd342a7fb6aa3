"""The recipes of docs/providers.md, each pointed at a loopback server with that provider's rules."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from arena import check
from arena.core.spec import parse_spec
from arena.llm.api import hosts
from tests.support import makers
from tests.support.calling import call
from tests.support.loopback import FATAL_FAULTS, Loopback
from tests.support.runs import asked_for, live

PAGE = (Path(__file__).parents[2] / "docs" / "providers.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"^## (\w+)\n\n```yaml\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
RULES = {
    "OpenAI": makers.OpenAi(),
    "Anthropic": makers.Anthropic(),
    "Azure": makers.azure("key-for-Azure"),
    "Gemini": makers.gemini,
    "OpenRouter": makers.openrouter,
    "vLLM": makers.vllm,
    "Ollama": makers.ollama,
}


@pytest.mark.parametrize("provider", RULES)
def test_a_recipe_plays_a_whole_run_in_which_every_call_is_usable(provider, tmp_path, monkeypatch):
    monkeypatch.setenv(f"{provider.upper().replace('AZURE', 'AZURE_OPENAI')}_API_KEY", f"key-for-{provider}")
    (system,) = YAML(typ="safe").load(RECIPES[provider])["persuader"]
    with Loopback(RULES[provider]) as server:
        parsed = parse_spec(system["spec"])
        system["spec"] = server.spec(parsed.name, parsed.prefix)
        run = live(server, tmp_path, limit=1, candidates=4, samples=1, persuader=[system], persuadee=[system])
    assert (list(run.calls), run.pending) == (["ok"], 0)
    assert not any(role.shortened for role in run.usage.by_role.values())
    assert (f"key-for-{provider}" in str(server.requests[0].headers)) == (provider not in ("vLLM", "Ollama"))


def test_on_azures_own_hosts_the_key_goes_in_its_header(monkeypatch):
    monkeypatch.setenv("MY_KEY", "key-for-Azure")
    monkeypatch.setattr(hosts, "_AZURE", ("127.0.0.1",))
    with Loopback(makers.azure("key-for-Azure")) as server:
        assert call({"spec": server.spec(), "key_env": "MY_KEY"}).status == "ok"


def test_the_check_makes_one_call_of_each_shape_and_shows_what_it_took(capsys):
    with Loopback(makers.Anthropic()) as server:
        assert check.main([f"model={server.spec('claude-sonnet-5', 'anthropic')}"]) == 0
    shown = capsys.readouterr().out
    assert server.count == len(re.findall(r" ok +not sent +[\d,]+ +[\d,]+ +\d+ +0\.\d+", shown)) == 6
    assert "Adapted: temperature left out" in shown and "The cost was $0.0" in shown


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (lambda call: "No JSON." if asked_for(call, "A") else None, "No usable answer to: assess."),
        (lambda call: FATAL_FAULTS["wrong_key"], "key was refused"),
    ],
)
def test_the_check_fails_with_the_cause(script, said, capsys):
    with Loopback(script) as server:
        assert check.main([f"model={server.spec()}"]) == 3
    assert said in "".join(capsys.readouterr())
