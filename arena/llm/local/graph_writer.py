"""Builds an ONNX graph from a checkpoint, with numpy alone and one tensor at a time."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from arena.core.errors import InputError
from arena.llm.local.checkpoint import NUMBER_TYPES, list_tensors
from arena.llm.local.network import Floats

WEIGHTS_FILE = "weights.bin"
CONTRIB = "com.microsoft"
_PAGE = 4096


class GraphWriter:
    """Large constants go straight to ``weights``, so that memory never holds the whole model."""

    def __init__(self, source: Path, weights: BinaryIO) -> None:
        self._source = source
        self._tensors = list_tensors(source)
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def read(self, name: str, part: str = "weight") -> Floats:
        return self.read_as_stored(name, part).astype(np.float32, copy=False)

    def read_as_stored(self, name: str, part: str = "weight") -> NDArray[np.floating]:
        """In the checkpoint's own precision, where numpy has it."""
        stored = self._tensors.get(f"{name}.{part}")
        if stored is None:
            raise InputError(f"{self._source}: the weights lack {name}. Is one of their files missing?")
        count = math.prod(stored.shape)
        raw = np.fromfile(stored.path, NUMBER_TYPES[stored.number_type], count, offset=stored.offset)
        if stored.number_type == "BF16":
            raw = np.left_shift(raw, 16, dtype=np.uint32).view(np.float32)
        return raw.reshape(stored.shape)

    def _model(
        self, name: str, inputs: Sequence[onnx.ValueInfoProto], outputs: Sequence[onnx.ValueInfoProto]
    ) -> onnx.ModelProto:
        graph = helper.make_graph(self._nodes, name, inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"value_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, f"constant_{len(self._constants)}")
        if array.nbytes >= _PAGE:
            self._weights.write(bytes(-self._weights.tell() % _PAGE))
            place = {"location": WEIGHTS_FILE, "offset": self._weights.tell(), "length": array.nbytes}
            self._weights.write(tensor.raw_data)
            tensor = TensorProto(name=tensor.name, dims=tensor.dims, data_type=tensor.data_type)
            tensor.data_location = TensorProto.EXTERNAL
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return tensor.name
