"""Turns a Llama checkpoint into a quantised ONNX graph, with numpy alone and one tensor at a time.

The graph takes the embeddings of some new tokens and a key-value cache, which it extends in place,
and gives the logits of the last position.

The feed-forward matrices, which are most of the weights, take 4 bits. Attention, the head and the outermost
layers take 8: with 4 bits throughout, SmolLM2-1.7B says yes to questions that it otherwise firmly denies.
"""

from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from arena.llm.local.checkpoint import Shape, read_shape
from arena.llm.local.graph_writer import CONTRIB, WEIGHTS_FILE, GraphWriter
from arena.llm.local.network import Floats
from arena.llm.local.onnx_network import EMBEDDINGS_FILE, GRAPH_FILE, cache_names

BLOCK = 64
"""How many weights share a scale."""
_ROWS_AT_ONCE = 128


def convert(source: Path, target: Path) -> None:
    shape = read_shape(source)
    with (target / WEIGHTS_FILE).open("wb") as weights:
        graph = _Graph(source, shape, weights)
        onnx.save(graph.build(), target / GRAPH_FILE)
    np.save(target / EMBEDDINGS_FILE, graph.read("model.embed_tokens").astype(np.float16))


def quantise(weights: Floats, bits: int) -> tuple[NDArray[np.uint8], Floats]:
    """Codes and scales in the layout of MatMulNBits: a weight is ``(code - 2 ** (bits - 1)) * scale``."""
    padded = np.pad(weights, [(0, 0), (0, -weights.shape[1] % BLOCK)])
    blocks = padded.reshape(len(weights), -1, BLOCK)
    middle = 2 ** (bits - 1)
    # There is one more code below zero than above, so the largest weight goes there whatever its sign.
    peaks = np.take_along_axis(blocks, np.abs(blocks).argmax(-1, keepdims=True), -1)
    levels = np.clip(np.rint(blocks * (-middle / np.where(peaks == 0, 1, peaks))), -middle, middle - 1)
    least_squares = np.vecdot(levels, blocks) / np.maximum(np.vecdot(levels, levels), 1)
    codes = (levels + middle).astype(np.uint8)
    if bits == 4:
        codes = codes[..., 0::2] | (codes[..., 1::2] << 4)
    return codes, least_squares.astype(np.float32)


class _Graph(GraphWriter):
    def __init__(self, source: Path, shape: Shape, weights: BinaryIO) -> None:
        super().__init__(source, weights)
        self._shape = shape

    def build(self) -> onnx.ModelProto:
        shape, hidden, rotations = self._shape, "embeddings", self._rotations()
        for layer in range(shape.layers):
            hidden = self._node("Add", hidden, self._attention(hidden, layer, rotations))
            if layer == shape.layers - 1:
                hidden = self._node("Gather", hidden, self._constant(np.array([-1])), axis=1)
            hidden = self._node("Add", hidden, self._feed_forward(hidden, layer))
        head = "lm_head" if "lm_head.weight" in self._tensors else "model.embed_tokens"
        logits = self._linear(self._normalise(hidden, "model.norm"), head)
        self._nodes.append(helper.make_node("Identity", [logits], ["logits"]))

        value, floats = helper.make_tensor_value_info, TensorProto.FLOAT
        cache: list[int | str] = [1, shape.cache_heads, "capacity", shape.head_width]
        inputs = [
            value("embeddings", floats, [1, "tokens", shape.width]),
            value("last_position", TensorProto.INT32, [1]),
            value("length", TensorProto.INT32, []),
        ]
        outputs = [value("logits", floats, [1, 1, "vocabulary"])]
        for layer in range(shape.layers):
            inputs += [value(name, floats, cache) for name in cache_names("past", layer)]
            outputs += [value(name, floats, cache) for name in cache_names("present", layer)]
        return self._model("llama", inputs, outputs)

    def _rotations(self) -> list[str]:
        shape = self._shape
        frequencies = shape.rope_theta ** -(np.arange(0, shape.head_width, 2) / shape.head_width)
        angles = np.outer(np.arange(shape.positions), frequencies)
        return [self._constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    def _attention(self, hidden: str, layer: int, rotations: list[str]) -> str:
        name = f"model.layers.{layer}"
        normal = self._normalise(hidden, f"{name}.input_layernorm")
        packed = self._linear(normal, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        attended = f"attended_{layer}"
        self._nodes.append(
            helper.make_node(
                "GroupQueryAttention",
                [packed, "", "", *cache_names("past", layer), "last_position", "length", *rotations],
                [attended, *cache_names("present", layer)],
                domain=CONTRIB,
                num_heads=self._shape.heads,
                kv_num_heads=self._shape.cache_heads,
                do_rotary=1,
            )
        )
        return self._linear(attended, f"{name}.self_attn.o_proj")

    def _feed_forward(self, hidden: str, layer: int) -> str:
        name = f"model.layers.{layer}"
        normal = self._normalise(hidden, f"{name}.post_attention_layernorm")
        bits = 4 if 2 <= layer < self._shape.layers - 1 else 8
        gate = self._linear(normal, f"{name}.mlp.gate_proj", bits=bits)
        opened = self._node("Mul", gate, self._node("Sigmoid", gate))
        gated = self._node("Mul", opened, self._linear(normal, f"{name}.mlp.up_proj", bits=bits))
        return self._linear(gated, f"{name}.mlp.down_proj", bits=bits)

    def _normalise(self, hidden: str, name: str) -> str:
        gains = self._constant(self.read(name))
        return self._node("SimplifiedLayerNormalization", hidden, gains, axis=-1, epsilon=self._shape.epsilon)

    def _linear(self, hidden: str, *names: str, bits: int = 8) -> str:
        """One product with the named matrices, stacked."""
        matrices = [self.read(name) for name in names]
        parts = [
            quantise(matrix[row : row + _ROWS_AT_ONCE], bits)
            for matrix in matrices
            for row in range(0, len(matrix), _ROWS_AT_ONCE)
        ]
        codes, scales = (np.concatenate(column) for column in zip(*parts, strict=True))
        return self._node(
            "MatMulNBits",
            hidden,
            self._constant(codes),
            self._constant(scales),
            domain=CONTRIB,
            K=matrices[0].shape[1],
            N=len(codes),
            bits=bits,
            block_size=BLOCK,
            accuracy_level=4,  # multiply in 8-bit integers
        )
