"""Sentence embeddings from MiniLM, computed in this process. They measure topic, not stance."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from arena.llm.pinned import PinnedModel, open_session, read_tokenizer

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
MINILM = PinnedModel(EMBEDDING_MODEL, "751bff37182d3f1213fa05d7196b954e230abad9")
DIMENSIONS = 384
MAX_TOKENS = 256
CACHED_TEXTS = 30_000
# Far more than 256 tokens of any prose, and it bounds the cache's keys.
_MAX_CHARACTERS = 4000
_BATCH_TOKENS = 1024
# The ids below this one are marks and single characters.
_FIRST_WORD = 1996
RANKED_WORDS = 30_522 - _FIRST_WORD

_lock = threading.Lock()
_cache: "OrderedDict[str, Vectors]" = OrderedDict()


def embed(texts: Sequence[str]) -> "Vectors":
    """A unit vector for each text, from its first 256 tokens. The first call downloads the model (90 MB).

    A text's vector does not depend on the texts beside it. Raises RunStopped when the model can't be had.
    """
    import numpy as np

    keys = [text[:_MAX_CHARACTERS] for text in texts]
    with _lock:
        if missing := [key for key in dict.fromkeys(keys) if key not in _cache]:
            _cache.update(_encoder().encode(missing))
        vectors = np.empty((len(keys), DIMENSIONS), dtype=np.float32)
        for row, key in enumerate(keys):
            vectors[row] = _cache[key]
            _cache.move_to_end(key)
        while len(_cache) > CACHED_TEXTS:
            _cache.popitem(last=False)
    return vectors


@lru_cache(maxsize=65_536)
def word_rank(word: str) -> int:
    """A word's place in the model's vocabulary, which runs from the most frequent word to the least."""
    with _lock:
        pieces = _encoder().tokens(word)[1:-1]
    return max(pieces[0] - _FIRST_WORD, 1) if len(pieces) == 1 else RANKED_WORDS


class _Encoder:
    def __init__(self, tokenizer_file: Path, model_file: Path) -> None:
        self._tokenizer = read_tokenizer(tokenizer_file)
        self._session = open_session(model_file)

    def encode(self, texts: Sequence[str]) -> "Iterator[tuple[str, Vectors]]":
        """Only texts of one length share a batch, so none is ever padded."""
        by_length: defaultdict[int, list[tuple[str, list[int]]]] = defaultdict(list)
        for text in texts:
            tokens = self.tokens(text)
            by_length[len(tokens)].append((text, tokens))
        for length, group in by_length.items():
            size = _BATCH_TOKENS // length
            for start in range(0, len(group), size):
                batch = group[start : start + size]
                for (text, _), states in zip(batch, self._run([tokens for _, tokens in batch]), strict=True):
                    mean = states.mean(axis=0)
                    yield text, mean / (mean**2).sum() ** 0.5

    def tokens(self, text: str) -> list[int]:
        # JSON can hold half of a surrogate pair, which the tokenizer refuses.
        tokens = list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)
        return tokens if len(tokens) <= MAX_TOKENS else [*tokens[: MAX_TOKENS - 1], tokens[-1]]

    def _run(self, batch: list[list[int]]) -> "Vectors":
        import numpy as np

        ids = np.array(batch, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Vectors = self._session.run(None, inputs)[0]
        return states


@cache
def _encoder() -> _Encoder:
    return _Encoder(MINILM.fetch("tokenizer.json"), MINILM.fetch("onnx/model.onnx"))
