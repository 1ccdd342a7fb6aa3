import asyncio
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import run_scenario
from arena.agents.baselines import Background, build_baseline, informed
from arena.agents.baselines.features import Regression, shipped_regression
from arena.agents.baselines.similarity import word_cosines
from arena.agents.reply_features import reply_features
from arena.agents.resources import Resources
from arena.core.conversation import View
from arena.core.errors import InputError
from arena.core.systems import System
from arena.core.threads import Post
from arena.importers.splits import fold_of
from tests.support.exam_data import thread, write_threads

POST = Post(id="p", title="Trains beat planes", text="Trains are cleaner than planes.")
FIT = Path(__file__).parents[2] / "scripts" / "fit_baselines.py"


def scores(name, texts, **background):
    baseline = informed(
        build_baseline(Resources(None, {}), System(spec=f"baseline:{name}")), Background(**background)
    )
    return [each.rating and each.score for each in asyncio.run(baseline.assess(View(post=POST), texts))]


@given(st.integers(0, 5000))
def test_length_prefers_a_reply_that_is_longer_by_one_word(words):
    shorter, longer = scores("length", ["w " * words, "w " * (words + 1)])
    assert longer > shorter


def test_earlier_prefers_the_first_posted_and_rates_nothing_without_times():
    late, early = scores("earlier", ["b", "a"], posted={"a": 1.0, "b": 2.0})
    assert early > late
    assert scores("earlier", ["b", "a"]) == [None, None]


def test_similarity_is_the_cosine_of_content_words():
    assert word_cosines("red buses", ["the red buses", "red trams", "of the", ""]) == pytest.approx(
        [1, 0.5, 0, 0]
    )
    on_topic, off_topic = scores("similarity", ["Planes are cleaner.", "Soup is hot."])
    assert on_topic > off_topic


@pytest.mark.embedded
def test_embedding_sees_a_topic_that_shares_no_word():
    on_topic, off_topic = scores("embedding", ["Rail travel pollutes less than flying.", "Soup is hot."])
    assert on_topic > off_topic


def test_the_shipped_fit_names_the_features_that_are_computed():
    assert list(shipped_regression().weights) == list(reply_features(POST, "A reply."))


def test_a_thread_never_shapes_the_weights_that_score_it(tmp_path):
    def fitted(threads):
        data, out = write_threads(tmp_path / "threads.jsonl", threads), tmp_path / "fit.json"
        subprocess.run([sys.executable, FIT, data, "--out", out], check=True, capture_output=True)
        return Regression.model_validate_json(out.read_text()).weights["words"]

    threads = [thread(number) for number in range(30)]
    before = fitted(threads)
    threads[0]["comments"][0]["text"] = "Buses. " * 500
    after = fitted(threads)
    own = fold_of(Post(id="any", title=f"CMV: {threads[0]['title'].upper()}"), len(before))
    assert [fold for fold in range(len(before)) if before[fold] == after[fold]] == [own]


def test_a_misspelt_baseline_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "baseline:length"'):
        build_baseline(Resources(None, {}), System(spec="baseline:lenght"))


def test_baselines_play_a_live_run_and_only_some_forecast(tmp_path):
    systems = [
        f"baseline:{name}" for name in ("random", "base_rate", "length", "earlier", "similarity", "features")
    ]
    run = run_scenario("planted", persuader=systems, limit=2, turns=1, placebo=False, out=tmp_path)
    assert all(run.summary.get(system, "shift").value is not None for system in systems)
    assert run.summary.get("baseline:random", "belief_accuracy").value == pytest.approx(1 / 5)
    assert run.summary.get("baseline:length", "belief_accuracy").value is None
