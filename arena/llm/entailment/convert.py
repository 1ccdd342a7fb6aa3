"""Turns a DeBERTa-v3 classifier into an ONNX graph with 8-bit products.

The graph reads one sequence, and gives the states of its tokens after each of the layers asked for.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper

from arena.llm.entailment.distances import BUCKETS, TRAINED_ROWS
from arena.llm.entailment.encoder import HEAD_FILE
from arena.llm.local.checkpoint import read_json
from arena.llm.local.graph_writer import CONTRIB, WEIGHTS_FILE, GraphWriter
from arena.llm.local.network import Floats
from arena.llm.local.onnx_network import EMBEDDINGS_FILE, GRAPH_FILE

# Processors without VNNI add pairs of products in 16 bits, which weights of 8 bits would overflow.
_LARGEST_CODE = 63


def convert(source: Path, target: Path, layers: Sequence[int]) -> None:
    with (target / WEIGHTS_FILE).open("wb") as weights:
        graph = _Graph(source, weights)
        onnx.save(graph.build(layers), target / GRAPH_FILE)
    np.save(target / EMBEDDINGS_FILE, graph.read_as_stored("deberta.embeddings.word_embeddings"))
    head = [graph.read(name, part) for name in ("pooler.dense", "classifier") for part in ("weight", "bias")]
    np.savez(target / HEAD_FILE, *head)


class _Graph(GraphWriter):
    def __init__(self, source: Path, weights: BinaryIO) -> None:
        super().__init__(source, weights)
        config = read_json(source / "config.json")
        self._width: int = config["hidden_size"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        distances = self.read("deberta.encoder.rel_embeddings")
        centred = distances - distances.mean(axis=1, keepdims=True)
        normal = centred / np.sqrt(centred.var(axis=1, keepdims=True) + self._epsilon)
        name = "deberta.encoder.LayerNorm"
        rows = normal * self.read(name) + self.read(name, "bias")
        self._distances = np.array(
            [rows[TRAINED_ROWS[n == BUCKETS]].mean(axis=0) for n in np.unique(BUCKETS)]
        )

    def build(self, layers: Sequence[int]) -> onnx.ModelProto:
        hidden = self._normalise("embeddings", "deberta.embeddings")
        for layer in range(max(layers)):
            name = f"deberta.encoder.layer.{layer}"
            attended = self._attention(hidden, f"{name}.attention.self")
            hidden = self._add_to(hidden, attended, f"{name}.attention.output")
            inner = self._node("Gelu", self._dense(hidden, f"{name}.intermediate.dense"))
            hidden = self._add_to(hidden, inner, f"{name}.output")
            if layer + 1 in layers:
                self._nodes.append(helper.make_node("Identity", [hidden], [f"layer_{layer + 1}"]))
        value = helper.make_tensor_value_info
        states: list[int | str] = ["tokens", self._width]
        inputs = [
            value("embeddings", TensorProto.FLOAT, states),
            value("buckets", TensorProto.INT32, [self._heads, "tokens", "tokens"]),
            value("buckets_by_key", TensorProto.INT32, [self._heads, "tokens", "tokens"]),
        ]
        return self._model(
            "deberta", inputs, [value(f"layer_{n}", TensorProto.FLOAT, states) for n in layers]
        )

    def _attention(self, hidden: str, name: str) -> str:
        """A score has three terms: word with word, query with distance, and distance with key."""
        scale = np.float32((3 * self._width / self._heads) ** -0.5)
        weights = [self.read(f"{name}.{part}_proj") for part in ("query", "key", "value")]
        biases = [self.read(f"{name}.{part}_proj", "bias") for part in ("query", "key", "value")]
        weights[0], biases[0] = weights[0] * scale, biases[0] * scale
        packed = self._linear(hidden, np.vstack(weights), np.hstack(biases))
        by_head = self._node("Reshape", packed, self._constant(np.array([0, 3, self._heads, -1])))
        parts = self._node("Transpose", by_head, perm=[1, 2, 0, 3])
        query, key, values = (self._node("Gather", parts, self._constant(np.array(n))) for n in range(3))
        to_distance = self._with_distances(query, weights[1], biases[1], "buckets")
        from_distance = self._with_distances(key, weights[0], biases[0], "buckets_by_key")
        scores = self._node(
            "Add", self._node("FusedMatMul", query, key, domain=CONTRIB, transB=1), to_distance
        )
        scores = self._node("Add", scores, self._node("Transpose", from_distance, perm=[0, 2, 1]))
        mixed = self._node("MatMul", self._node("Softmax", scores), values)
        by_token = self._node("Transpose", mixed, perm=[1, 0, 2])
        return self._node("Reshape", by_token, self._constant(np.array([0, -1])))

    def _with_distances(self, vectors: str, weight: Floats, bias: Floats, buckets: str) -> str:
        table = (self._distances @ weight.T + bias).reshape(len(self._distances), self._heads, -1)
        products = self._node("MatMul", vectors, self._constant(table.transpose(1, 2, 0).copy()))
        return self._node("GatherElements", products, buckets, axis=2)

    def _add_to(self, hidden: str, update: str, name: str) -> str:
        return self._normalise(self._node("Add", hidden, self._dense(update, f"{name}.dense")), name)

    def _normalise(self, hidden: str, name: str) -> str:
        gain, bias = (self._constant(self.read(f"{name}.LayerNorm", part)) for part in ("weight", "bias"))
        return self._node("LayerNormalization", hidden, gain, bias, epsilon=self._epsilon)

    def _dense(self, hidden: str, name: str) -> str:
        return self._linear(hidden, self.read(name), self.read(name, "bias"))

    def _linear(self, hidden: str, weight: Floats, bias: Floats) -> str:
        """Each token is rounded on a scale of its own, since a few have far larger values than the rest."""
        steps = np.abs(weight).max(axis=1) / _LARGEST_CODE
        codes = self._constant(np.rint(weight.T / steps).astype(np.int8, order="C"))
        peaks = self._node("ReduceMax", self._node("Abs", hidden), self._constant(np.array([1])))
        even = self._node("Div", hidden, peaks)
        product = self._node("DynamicQuantizeMatMul", even, codes, self._constant(steps), domain=CONTRIB)
        return self._node("Add", self._node("Mul", product, peaks), self._constant(bias))
