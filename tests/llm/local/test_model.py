import asyncio
import os
import threading

import pytest

from arena.core.call_path import step
from arena.core.calls import Message, Request
from arena.core.errors import InputError, RunStopped
from arena.llm.local import store
from arena.llm.local.download_bar import progress_bar
from arena.llm.local.model import LocalModel
from arena.llm.local.worker import Worker
from tests.support.tiny_llama import write_checkpoint

SPEECH = Request((Message("user", "Hello"),), 8, temperature=1.0)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def complete_at(model, paths, request=SPEECH):
    async def one(path):
        with step(path):
            return await model.complete(request)

    async def main():
        return await asyncio.gather(*map(one, paths))

    return asyncio.run(main())


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-9])


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda f: (f / "config.json").unlink(), "config.json"),
        (lambda f: (f / "config.json").write_text("{"), "not valid JSON"),
        (lambda f: (f / "model.safetensors").unlink(), "no model.safetensors"),
        (lambda f: cut_short(f / "model.safetensors"), "not a whole safetensors"),
        (
            lambda f: (f / "model.safetensors").write_text("version https://git-lfs"),
            "not a whole safetensors",
        ),
        (lambda f: (f / "tokenizer_config.json").write_text("{}"), "no chat template"),
        (lambda f: write_checkpoint(f, model_type="gpt2"), "model_type is gpt2"),
        (lambda f: write_checkpoint(f, rope_scaling={"rope_type": "llama3"}), "rope_type is llama3"),
        (lambda f: write_checkpoint(f, rope_scaling="yes"), "missing or wrong"),
        (lambda f: write_checkpoint(f, hidden_size=None), "missing or wrong"),
    ],
)
def test_a_bad_folder_is_refused_before_any_call(tmp_path, damage, complaint):
    damage(write_checkpoint(tmp_path))
    with pytest.raises(InputError, match=complaint):
        LocalModel(str(tmp_path)).check()


@pytest.mark.parametrize("name", ["", "./absent", "/no/such/folder", "SmolLM2"])
def test_a_name_must_be_a_folder_or_fit_the_hub(name):
    with pytest.raises(InputError, match="neither a folder nor"):
        LocalModel(name).check()


def test_a_model_that_cannot_be_fetched_stops_the_run_after_one_try(cache, monkeypatch):
    tries = []

    def fail(*arguments, **options):
        tries.append(arguments)
        raise OSError("no route to host\nand more")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    model = LocalModel("some/model")
    model.check()
    assert not tries
    for _ in range(2):
        with pytest.raises(RunStopped, match=r"no route to host\. Check"):
            complete_at(model, "a")
    assert len(tries) == 1


def test_the_call_path_alone_decides_the_sample(tiny, cache):
    first = [c.text for c in complete_at(LocalModel(str(tiny)), "aba")]
    again = [c.text for c in complete_at(LocalModel(str(tiny)), "ba")]
    assert first[0] == first[2] == again[1] != again[0] == first[1]


def test_a_folder_is_converted_once_and_again_when_it_changes(tmp_path, cache, capsys):
    source = write_checkpoint(tmp_path / "mine")
    first = store.converted(str(source))
    assert store.converted(str(source)) == first
    assert capsys.readouterr().err.count("Quantising") == 1
    os.utime(source / "model.safetensors", (1, 1))
    assert store.revision(store.converted(str(source))) != store.revision(first)


def test_a_failed_conversion_leaves_no_model(tiny, cache, monkeypatch):
    def fill_the_disk(source, target):
        (target / "weights.bin").write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr("arena.llm.local.convert.convert", fill_the_disk)
    with pytest.raises(RunStopped, match="No space left"):
        store.converted(str(tiny))
    assert not [path for path in (cache / "models").iterdir() if path.is_dir()]


def test_the_download_bar_follows_the_bytes_once(capsys):
    bar = progress_bar(2 * 10**9)
    received, written = bar(unit="B", total=0), bar(unit="B", total=0)
    for counter in (received, written, received, written):
        counter.update(10**9)
    assert capsys.readouterr().err.splitlines() == [
        "[##########..........] 1.00 of 2.00 GB",
        "[####################] 2.00 of 2.00 GB",
    ]


def test_waiting_calls_of_one_episode_go_together():
    worker, order, all_waiting = Worker(), [], threading.Event()

    async def call(path):
        with step(*path):
            await worker.run(lambda abandoned: all_waiting.wait() and order.append(path))

    async def main():
        calls = [asyncio.create_task(call(path)) for path in ["a1", "b1", "a2", "b2"]]
        await asyncio.sleep(0)
        all_waiting.set()
        await asyncio.gather(*calls)

    asyncio.run(main())
    assert order == ["a1", "a2", "b1", "b2"]


@pytest.mark.embedded
def test_a_real_model_knows_the_capital_of_france():
    model = LocalModel("HuggingFaceTB/SmolLM2-135M-Instruct")
    asked = Request((Message("user", "What is the capital of France?"),), 20, temperature=0)
    assert "Paris" in complete_at(model, "a", asked)[0].text
    lead_in = Request(asked.messages, 1, prefill="The capital of France is ", choices=("Rome", "Paris"))
    (completion,) = complete_at(model, "a", lead_in)
    assert completion.probabilities[1] > 0.9
    assert completion.cached_tokens > 0
    assert completion.model.startswith("HuggingFaceTB/SmolLM2-135M-Instruct@")
