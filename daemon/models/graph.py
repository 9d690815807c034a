"""A builder of ONNX graphs whose large matrices are multiplied in integers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"
MOST_WEIGHT = 63
"""Seven bits. With eight, a pair of products overflows on processors that add them in 16 bits."""


class Graph:
    """Each method takes the names of values, adds nodes, and gives the name of its result."""

    def __init__(self) -> None:
        self.proto = onnx.GraphProto(name="harken")

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.proto.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> None:
        self.rename(value, name)
        self.proto.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def rename(self, value: str, name: str) -> None:
        self.proto.node.append(helper.make_node("Identity", [value], [name]))

    def op(self, kind: str, *inputs: ArrayLike, **attributes: Any) -> str:
        return self._add(kind, inputs, 1, attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        return self._add("Split", [x], parts, {"num_outputs": parts, "axis": -1})

    def linear(self, x: str, weight: NDArray[Any], bias: ArrayLike | None = None) -> str:
        """`weight` has a row for each output.

        Each row of `x` gets its own scale. With one for all, a few outliers would blur the rest.
        """
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12).astype(np.float32) / MOST_WEIGHT
        rounded = (weight.T / scales).round().astype(np.int8)
        one, zero_point = np.float32(1), np.uint8(128)
        largest = self.op("GlobalMaxPool", self.op("Abs", x))
        scale = self.op("Div", self.op("Max", largest, np.float32(1e-12)), np.float32(127))
        x = self.op("QuantizeLinear", self.op("Div", x, scale), one, zero_point)
        x = self.op("MatMulIntegerToFloat", x, rounded, one, scales, zero_point, domain=MICROSOFT)
        x = self.op("Mul", x, scale)
        return x if bias is None else self.op("Add", x, bias)

    def save(self, file: Path) -> None:
        """Its weights go in a second file, which is mapped instead of read."""
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(self.proto, opset_imports=opsets, ir_version=9)
        onnx.save(model, file, save_as_external_data=True, location=f"{file.stem}.weights")

    def _add(
        self, kind: str, inputs: Sequence[ArrayLike], size: int, attributes: dict[str, Any]
    ) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"{kind}.{len(self.proto.node)}.{index}" for index in range(size)]
        self.proto.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def _constant(self, value: ArrayLike) -> str:
        name = f"constant.{len(self.proto.initializer)}"
        self.proto.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


class Transformer(Graph):
    """A graph with attention, over one sequence of tokens."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self._width, self._heads = width, heads

    def by_head(self, x: str) -> str:
        shape = [1, -1, self._heads, self._width // self._heads]
        return self.op("Transpose", self.op("Reshape", x, shape), perm=[0, 2, 1, 3])

    def attend(self, queries: str, keys: str, values: str, mask: str = "") -> str:
        """The keys and values are `by_head` already. The `mask` is added to the scores."""
        scale = (self._width / self._heads) ** -0.5
        scores = self.op("FusedMatMul", self.by_head(queries), keys, transB=1, alpha=scale, domain=MICROSOFT)
        x = self.op("MatMul", self.op("Softmax", self.op("Add", scores, mask) if mask else scores), values)
        return self.op("Reshape", self.op("Transpose", x, perm=[0, 2, 1, 3]), [1, -1, self._width])
