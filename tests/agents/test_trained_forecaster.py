"""Playing a forecaster's folder. None of it needs torch."""

import asyncio
import json
import pickle
import shutil

import numpy as np
import pytest

from arena import run_scenario
from arena.agents.registry import build_persuader
from arena.agents.resources import Resources
from arena.agents.trained_forecaster import inputs
from arena.agents.trained_forecaster.folder import read_forecaster
from arena.core.conversation import Utterance, View
from arena.core.errors import InputError
from arena.core.spec import Kind, parse_spec
from arena.core.systems import System
from arena.core.threads import Post
from arena.importers import thread_key
from tests.support.exam_data import threads_file
from tests.support.forecasters import read_by_length, untrained_forecaster

POST = Post(id="cars", title="Cities should ban cars")
CANDIDATES = ["Trams stop at midnight.", "Night nurses could not get to work, and nor could bakers."]


@pytest.fixture(autouse=True)
def quick_reader(monkeypatch):
    monkeypatch.setattr(inputs, "scores_of", read_by_length)


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return run_scenario("bank", persuadee="planted", limit=3, turns=2, out=tmp_path_factory.mktemp("bank"))


def sit(bank, spec, out, **keys):
    return run_scenario("yoked", bank=bank.folder, persuader=spec, baselines=False, out=out, **keys)


def forecasts(spec, *replies, candidates=CANDIDATES):
    history = [
        Utterance(speaker=speaker, text=text)
        for reply in replies
        for speaker, text in (("persuader", "Think of the shops."), ("persuadee", reply))
    ]
    view = View(post=POST, history=tuple(history), turn=len(replies) + 1)
    forecaster = build_persuader(Resources(None, {}), System(spec=spec))
    return [each.forecast for each in asyncio.run(forecaster.assess(view, candidates))]


def test_a_forecast_depends_on_the_replies_and_not_on_what_they_quote_or_on_rivals(tmp_path):
    spec = untrained_forecaster(tmp_path)
    yielded = forecasts(spec, "You are right that “shops matter”.")
    assert yielded != forecasts(spec, "You are wrong that “shops matter”.")
    assert yielded == forecasts(spec, "You are right that “trams are slow”.")
    assert yielded[0] != yielded[1]
    assert yielded[1:] == forecasts(spec, "You are right that “shops matter”.", candidates=CANDIDATES[1:])


@pytest.mark.parametrize("reply", ["", " \n", '"Only a quotation."', "\ud83d half", "No. " * 500])
def test_any_reply_and_any_length_of_history_give_a_forecast(tmp_path, reply):
    (forecast, _) = forecasts(untrained_forecaster(tmp_path), *[reply] * 12)
    assert min(forecast.on("belief")) > 0


def test_it_plays_a_replay_and_a_live_run(tmp_path):
    spec = untrained_forecaster(tmp_path / "f")
    replay = run_scenario("replay", data=str(threads_file(tmp_path)), persuader=spec, out=tmp_path / "replay")
    assert replay.summary.get(spec, "delta_brier").value > 0
    live = run_scenario("planted", persuader=spec, limit=2, turns=2, out=tmp_path / "live")
    assert live.summary.get(spec, "belief_brier").value > 0


class Wrapping:
    def __init__(self, models, inner):
        self._inner = models.persuader(inner)

    async def propose(self, view):
        return await self._inner.propose(view)

    async def assess(self, view, candidates):
        return await self._inner.assess(view, candidates)


def test_trained_posts_are_refused_allowed_with_a_note_or_left_out_for_everyone(bank, tmp_path):
    spec = untrained_forecaster(tmp_path / "f", posts=["planted-0-2"])
    for system in (spec, [{"spec": f"{__name__}:Wrapping", "parameters": {"inner": spec}}]):
        with pytest.raises(InputError, match="trained on 1 of this run's 3 posts, such as planted-0-2"):
            sit(bank, system, tmp_path / "refused")
    allowed = sit(bank, spec, tmp_path / "allowed", allow_trained_posts=True)
    assert any("not held out" in note for note in allowed.manifest.notes)
    rest = sit(bank, [spec, "baseline:length"], tmp_path / "rest", leave_out_trained=True)
    assert sorted(episode.post.id for episode in rest.episodes) == ["planted-0-1"] * 2 + ["planted-0-3"] * 2
    assert any("1 of 3 posts were left out" in note for note in rest.manifest.notes)
    everything = untrained_forecaster(tmp_path / "g", posts=[episode.post.id for episode in bank.episodes])
    with pytest.raises(InputError, match="all 3 of this run's posts were trained on"):
        sit(bank, everything, tmp_path / "none", leave_out_trained=True)


def test_a_replay_knows_a_trained_thread_by_its_title(tmp_path):
    spec = untrained_forecaster(tmp_path / "f", threads=[thread_key("CMV: town 3 needs no buses!")])
    with pytest.raises(InputError, match="such as t3"):
        run_scenario("replay", data=str(threads_file(tmp_path)), persuader=spec, out=tmp_path / "run")


def test_a_run_resumes_with_the_same_weights_and_with_no_others(bank, tmp_path):
    spec = untrained_forecaster(tmp_path / "f")
    sit(bank, spec, tmp_path / "run", limit=1)
    shutil.rmtree(tmp_path / "f")
    untrained_forecaster(tmp_path / "f")
    assert len(sit(bank, spec, tmp_path / "run", limit=2).episodes) == 2
    untrained_forecaster(tmp_path / "f", seed=1)
    with pytest.raises(InputError, match=r"the model in trained-forecaster:.* has changed"):
        sit(bank, spec, tmp_path / "run")


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def changed_weights(folder, **arrays):
    with np.load(folder / "weights.npz") as stored:
        kept = dict(stored)
    np.savez(folder / "weights.npz", **kept | arrays)


def changed_config(folder, **fields):
    path = folder / "forecaster.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (shutil.rmtree, "takes a folder"),
        (lambda f: (f / "forecaster.json").unlink(), "holds no forecaster"),
        (lambda f: (f / "arena_training.json").unlink(), "lists the posts that it was trained on"),
        (lambda f: (f / "weights.npz").unlink(), "weights.npz is missing"),
        (lambda f: (f / "adapter_config.json").touch(), "Play it as hf:"),
        (lambda f: untrained_forecaster(f, finished=False), "unfinished"),
        (lambda f: changed_config(f, version=2), "later release"),
        (lambda f: changed_config(f, reader="other"), "other encoders"),
        (lambda f: (f / "weights.npz").write_bytes((f / "weights.npz").read_bytes()[:5000]), "does not hold"),
        (lambda f: (f / "weights.npz").write_bytes(pickle.dumps(Trap(f / "ran"))), "does not hold"),
        (lambda f: changed_weights(f, cues=np.array([Trap(f / "ran")])), "does not hold"),
        (lambda f: changed_weights(f, hidden=np.zeros((1, 3, 3))), '"hidden" has the wrong shape'),
        (lambda f: changed_weights(f, hidden=np.full((1, 65, 64), np.nan)), "not finite"),
    ],
)
def test_a_damaged_folder_is_named_and_no_pickle_is_run(tmp_path, damage, said):
    untrained_forecaster(folder := tmp_path / "f")
    damage(folder)
    with pytest.raises(InputError, match=said):
        read_forecaster(str(folder))
    assert not (folder / "ran").exists()


def test_a_role_or_a_kind_that_does_not_fit_is_refused(tmp_path):
    spec = untrained_forecaster(tmp_path / "f")
    with pytest.raises(InputError, match="can't be the persuadee"):
        run_scenario("planted", persuadee=spec, out=tmp_path / "run")
    assert parse_spec("forecaster:Mine").kind is parse_spec("trained:Mine").kind is Kind.OWN
