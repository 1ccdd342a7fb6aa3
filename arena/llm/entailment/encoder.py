"""DeBERTa-v3, as Laurer et al. (2023) tuned it to tell whether a premise entails a hypothesis."""

import json
import math
import shutil
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from arena.llm.entailment.distances import buckets_of
from arena.llm.local import store
from arena.llm.local.network import Floats
from arena.llm.local.onnx_network import EMBEDDINGS_FILE, GRAPH_FILE
from arena.llm.pinned import PinnedModel, open_session, read_tokenizer

DEBERTA = PinnedModel(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
)
CONVERSION_VERSION = 1
LAYERS = (6, 10, 12)
HEAD_FILE = "head.npz"
_TOKENIZER_FILE = "tokenizer.json"
_HEADS = 12
_OPENING, _SEPARATOR = 1, 2

_lock = threading.Lock()


@lru_cache(maxsize=65_536)
def tokens_of(word: str) -> tuple[int, ...]:
    """A text's tokens are those of its words, one after another."""
    with _lock:
        # JSON can hold half of a surrogate pair, which the tokenizer refuses.
        tokens = _encoder().tokenizer.encode(word.encode(errors="replace").decode()).ids
    # A text that spells out a separator must not end the premise.
    return tuple(token for token in tokens if token > _SEPARATOR)


def encode(premise: Sequence[int], hypothesis: Sequence[int]) -> dict[int, Floats]:
    """By layer, a row for the opening mark, each token of the premise, a mark, the hypothesis and a mark.

    The first call downloads the model (380 MB). Raises RunStopped when it can't be had. Each call reads one
    sequence, of at most MAX_TOKENS with the marks, so no text depends on another.
    """
    with _lock:
        encoder = _encoder()
    tokens = [_OPENING, *premise, _SEPARATOR, *hypothesis, _SEPARATOR]
    buckets = buckets_of(len(tokens))
    inputs = {
        "embeddings": np.asarray(encoder.embeddings[tokens], np.float32),
        "buckets": np.tile(buckets, (_HEADS, 1, 1)),
        "buckets_by_key": np.tile(buckets.T, (_HEADS, 1, 1)),
    }
    return dict(zip(LAYERS, encoder.session.run([f"layer_{n}" for n in LAYERS], inputs), strict=True))


def entailment(states: dict[int, Floats]) -> float:
    """The model's own log odds that the premise entails the hypothesis."""
    with _lock:
        pooling, pooling_bias, classes, class_bias = _encoder().head
    pooled = np.vecdot(pooling, states[LAYERS[-1]][0]) + pooling_bias
    opened = pooled * [(1 + math.erf(value / math.sqrt(2))) / 2 for value in pooled.tolist()]
    entailed, not_entailed = np.vecdot(classes, opened) + class_bias
    return float(entailed - not_entailed)


def vocabulary() -> list[str]:
    """The model's whole words, from the most frequent to the least."""
    pieces = json.loads((_folder() / _TOKENIZER_FILE).read_bytes())["model"]["vocab"]
    return [piece[1:] for piece, _ in pieces if piece.startswith("▁")]


class _Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = read_tokenizer(folder / _TOKENIZER_FILE)
        self.session = open_session(folder / GRAPH_FILE)
        self.embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")
        with np.load(folder / HEAD_FILE) as head:
            self.head = list(head.values())


@cache
def _encoder() -> _Encoder:
    return _Encoder(_folder())


def _folder() -> Path:
    name = f"{Path(DEBERTA.name).name}-{DEBERTA.revision[:12]}-v{CONVERSION_VERSION}"
    return store.stored(DEBERTA.name, name, _fill)


def _fill(target: Path) -> None:
    from arena.llm.entailment.convert import convert

    store.tell(f"Fetching {DEBERTA.name} (380 MB) and quantising it, once, into {target.parent}")
    shutil.copyfile(DEBERTA.fetch(_TOKENIZER_FILE), target / _TOKENIZER_FILE)
    DEBERTA.fetch("config.json")
    convert(DEBERTA.fetch("model.safetensors").parent, target, LAYERS)
