"""A converted model on onnxruntime."""

import mmap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from arena.llm.local.checkpoint import read_shape
from arena.llm.local.network import Floats
from arena.llm.pinned import open_session

GRAPH_FILE = "model.onnx"
EMBEDDINGS_FILE = "embeddings.npy"
SEQUENCE_BYTES = 1152 * 2**20
"""For the keys and values of the current sequence: 3,072 tokens of SmolLM2-1.7B."""


def cache_names(when: str, layer: int) -> list[str]:
    return [f"{when}_keys_{layer}", f"{when}_values_{layer}"]


class OnnxNetwork:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        self._session = open_session(folder / GRAPH_FILE)
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")

        shape = read_shape(folder)
        token_bytes = 4 * 2 * shape.layers * shape.cache_heads * shape.head_width
        self.context = min(shape.positions, SEQUENCE_BYTES // token_bytes)
        # numpy would ask for huge pages, and then a short sequence takes as much memory as the longest.
        memory = np.frombuffer(mmap.mmap(-1, token_bytes * self.context, access=mmap.ACCESS_COPY), np.float32)
        self._cache = memory.reshape(shape.layers, 2, 1, shape.cache_heads, self.context, shape.head_width)
        self._logits = np.zeros((1, 1, len(self._embeddings)), np.float32)

        wrap = onnxruntime.OrtValue.ortvalue_from_numpy
        self._binding = self._session.io_binding()
        self._binding.bind_ortvalue_output("logits", wrap(self._logits))
        for layer, arrays in enumerate(self._cache):
            names = zip(cache_names("past", layer), cache_names("present", layer), strict=True)
            for (past, present), value in zip(names, map(wrap, arrays), strict=True):
                self._binding.bind_ortvalue_input(past, value)
                self._binding.bind_ortvalue_output(present, value)

    def forward(self, tokens: Sequence[int], start: int) -> Floats:
        end = start + len(tokens)
        inputs = {
            "embeddings": np.asarray(self._embeddings[list(tokens)], np.float32)[None],
            "last_position": np.array([end - 1], np.int32),
            "length": np.array(end, np.int32),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._session.run_with_iobinding(self._binding)
        return self._logits.flatten()

    def save(self, start: int, end: int) -> Floats:
        return self._cache[..., start:end, :].copy()

    def restore(self, start: int, saved: Floats) -> None:
        self._cache[..., start : start + saved.shape[-2], :] = saved
