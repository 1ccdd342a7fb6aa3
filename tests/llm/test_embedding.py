import huggingface_hub
import numpy as np
import pytest

from arena.core.errors import RunStopped
from arena.llm import embedding
from arena.llm.embedding import embed, word_rank


@pytest.mark.embedded
def test_texts_on_one_topic_lie_closer_than_others():
    cat, kitten, tax = embed(["The cat sleeps.", "A kitten is napping.", "Income tax rose."])
    assert cat @ kitten > 0.5 > 0.2 > cat @ tax


@pytest.mark.embedded
def test_any_text_gives_a_unit_vector():
    vectors = embed(["", "\ud800", "word " * 5000, "猫"])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert embed([]).shape == (0, 384)


@pytest.mark.embedded
def test_a_vector_does_not_depend_on_its_companions(monkeypatch):
    monkeypatch.setattr(embedding, "CACHED_TEXTS", 0)
    texts = ["red bus", "old map", "a much longer sentence about a harbour", "new law"]
    assert np.array_equal(embed(texts), np.vstack([embed([text]) for text in texts]))
    assert not embedding._cache


@pytest.mark.embedded
def test_words_past_the_tokenizers_published_limit_are_read():
    first, second = embed(["the " * 150 + ending * 50 for ending in ("piano ", "volcano ")])
    assert first @ second < 0.95


@pytest.mark.embedded
def test_rarer_words_rank_later():
    assert word_rank("people") < word_rank("harbour") < word_rank("phlogiston")


def test_a_failed_download_stops_the_run_and_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setattr(embedding, "_encoder", embedding._encoder.__wrapped__)
    with pytest.raises(RunStopped, match=r"could not download .*MiniLM.*HF_HOME"):
        embed(["a text that no other test embeds"])
