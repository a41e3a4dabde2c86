"""Building an ONNX graph, one operator after another."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper


class Graph:
    INPUT = "picture"

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Inputs are earlier outputs, by name, or constants. Returns the output's name."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def serialised(self, side: int, output: str) -> bytes:
        """From one colour picture, `side` pixels square, to one vector."""
        first = helper.make_tensor_value_info(self.INPUT, TensorProto.FLOAT, [1, 3, side, side])
        last = helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, None])
        graph = helper.make_graph(self._nodes, "network", [first], [last], self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())

    def _constant(self, values: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values.astype(np.float32), name))
        return name
