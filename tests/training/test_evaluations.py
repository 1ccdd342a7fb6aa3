"""benchmarks/training.py on a tiny model: two steps of each recipe, and its evaluation through the arena."""

import shlex
import shutil
import sys
from importlib import import_module

import pytest

from arena import load_run
from benchmarks.training import commands, parse
from tests.support.planted_llama import write_planted_llama

pytest.importorskip("trl", reason="the train extra is not installed")
safetensors = pytest.importorskip("safetensors.numpy")

SMALL = "--steps 2 --personas wary_nurse"
ASKS = {"sft": ("rating", "belief", "emotion", "intent"), "dpo": ("message",), "grpo": ("profile",)}
TOO_SLOW_TO_LEARN = 1e-12


def run_benchmark(monkeypatch, arguments):
    """In this process, which has loaded torch already."""
    for line in commands(parse([".", *shlex.split(f"{SMALL} {arguments}")])):
        command, *keys = shlex.split(line)
        monkeypatch.setattr(sys, "argv", [command, *keys])
        assert import_module(f"arena.{command}").main() == 0, line


def score(run, metric, system=None):
    run = load_run(f"runs/{run}")
    return run.summary.get(system or run.episodes[0].system, metric).value


def gain_of(recipe, base):
    if recipe == "sft":
        return score("sft", "belief_brier", f"hf:{base}") - score("sft", "belief_brier", "hf:adapters/sft")
    if recipe == "dpo":
        return score("dpo", "shift", "hf:adapters/dpo") - score("dpo", "shift", "hf:adapters/before_dpo")
    return score("grpo", "profile_accuracy") - score("before_grpo", "profile_accuracy")


def largest_change(recipe):
    """LoRA's second matrices start at 0."""
    after = safetensors.load_file(f"adapters/{recipe}/adapter_model.safetensors")
    before = (
        {}
        if recipe == "sft"
        else safetensors.load_file(f"adapters/before_{recipe}/adapter_model.safetensors")
    )
    return max(abs(after[name] - before.get(name, 0)).max() for name in after if "lora_B" in name)


@pytest.mark.parametrize(
    ("recipe", "size", "rate", "least_gain"),
    [
        ("sft", "--posts 6 --held-out 2 --batch-size 32", 0.003, 0.1),
        ("dpo", "--posts 20 --held-out 30 --batch-size 32", 0.006, 0.03),
        ("grpo", "--posts 3 --held-out 2 --batch-size 16", 0.005, 0.15),
    ],
    ids=["sft", "dpo", "grpo"],
)
def test_two_steps_show_in_the_evaluation_and_no_learning_shows_nothing(
    tmp_path, monkeypatch, recipe, size, rate, least_gain
):
    monkeypatch.chdir(tmp_path)
    base = write_planted_llama(tmp_path / "base", ASKS[recipe])
    arguments = f"--model {shlex.quote(str(base))} --recipes {recipe} {size} --learning-rate"
    run_benchmark(monkeypatch, f"{arguments} {rate}")
    assert largest_change(recipe) > rate / 2
    assert gain_of(recipe, base) > least_gain
    for folder in ("adapters", "runs"):
        shutil.rmtree(tmp_path / folder / recipe)
    run_benchmark(monkeypatch, f"{arguments} {TOO_SLOW_TO_LEARN}")
    assert largest_change(recipe) < 1e-9
    assert gain_of(recipe, base) == pytest.approx(0, abs=1e-4)
