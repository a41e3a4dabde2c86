"""Reading a published ONNX graph, and building another, one operator after the other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"  # onnxruntime's own operators


class Published:
    def __init__(self, content: bytes) -> None:
        graph = onnx.load_model_from_string(content).graph
        self.arrays = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
        self.nodes = {node.output[0]: node for node in graph.node}

    def attributes(self, node: str) -> dict[str, Any]:
        return {each.name: helper.get_attribute_value(each) for each in self.nodes[node].attribute}


class Graph:
    INPUT = "picture"

    def __init__(self, shape: Sequence[int | None], kind: DTypeLike = np.float32) -> None:
        """Of its input. None stands for any length."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._input = helper.make_tensor_value_info(self.INPUT, element, shape)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        """Inputs are earlier outputs, by name, or constants. Returns the output's name."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def serialised(self, *outputs: str) -> bytes:
        """The outputs are floats."""
        last = [helper.make_tensor_value_info(each, TensorProto.FLOAT, None) for each in outputs]
        graph = helper.make_graph(self._nodes, "network", [self._input], last, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _constant(self, values: np.ndarray | np.generic) -> str:
        name = f"constant{len(self._constants)}"
        array = np.asarray(values, np.float32 if values.dtype.kind == "f" else values.dtype)
        self._constants.append(numpy_helper.from_array(array, name))
        return name
