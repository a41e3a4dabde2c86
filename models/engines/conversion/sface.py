"""Rebuild the published SFace as a graph that onnxruntime accepts, and runs twice as fast.

The file is pinned by its checksum, so this knows its layers: 27 of convolution, batch norm and
PRelu, then one matrix between two batch norms. Only its weights are quantised.
"""

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from stableface.models.engines.conversion.graph import Graph

Weights = NDArray[np.float64]
SIDE = 112
BLOCK = 64
LAYERS = ["conv_1", *(f"conv_{n}{kind}" for n in range(2, 15) for kind in ("_dw", ""))]


class _Published:
    def __init__(self, content: bytes) -> None:
        graph = onnx.load_model_from_string(content).graph
        self._arrays = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
        self._nodes = {node.output[0]: node for node in graph.node}

    def __getitem__(self, name: str) -> Weights:
        return self._arrays[name].astype(float)

    def attributes(self, node: str) -> dict[str, list[int] | float]:
        return {each.name: helper.get_attribute_value(each) for each in self._nodes[node].attribute}

    def dequantised(self, name: str) -> Weights:
        levels = self[f"{name}_quantized"]
        scales, zeros = (
            self[f"{name}_{part}"].repeat(BLOCK, axis=-1)[..., : levels.shape[-1]]
            for part in ("scales", "zero_point")
        )
        return (levels - zeros) * scales

    def batch_norm(self, name: str) -> tuple[Weights, Weights]:
        """As a scale and a shift for each channel."""
        variance = self[f"{name}_moving_var"] + self.attributes(name)["epsilon"]
        scale = self[f"{name}_gamma"] / np.sqrt(variance)
        return scale, self[f"{name}_beta"] - scale * self[f"{name}_moving_mean"]


def convert(content: bytes) -> bytes:
    published = _Published(content)
    graph = Graph()
    x = graph.add("Sub", Graph.INPUT, published["scalar_op1"])
    # A factor on each channel, which goes into the next layer's weights.
    owed = published["scalar_op2"].repeat(3)
    for layer in LAYERS:
        scale, shift = published.batch_norm(f"{layer}_batchnorm")
        filters = published.dequantised(f"{layer}_conv2d_weight") * scale[:, None]
        shape = published[f"{layer}_conv2d_weight_shape"].astype(int)
        filters = filters.reshape(shape) * owed.reshape(-1, shape[1], 1, 1)
        x = graph.add("Conv", x, filters, shift, **published.attributes(f"{layer}_conv2d"))
        # PRelu would leave the blocked layout too. It is (1 − a) (relu(x) + x a / (1 − a)).
        slopes = published[f"{layer}_relu_gamma"].ravel()
        owed = 1 - slopes
        # Scaled by a convolution, as Mul would leave it as well.
        scaled = graph.add("Conv", x, (slopes / owed).reshape(-1, 1, 1, 1), group=len(slopes))
        x = graph.add("Add", scaled, graph.add("Relu", x))
    x = graph.add("Gemm", graph.add("Flatten", x), *_last_matrix(published, owed), transB=1)
    return graph.serialised(SIDE, x)


def _last_matrix(published: _Published, owed: Weights) -> tuple[Weights, Weights]:
    """Its weights and biases, with the batch norms on either side folded in."""
    matrix = published.dequantised("pre_fc1_weight")
    places = matrix.shape[1] // len(owed)
    scale_in, shift_in = published.batch_norm("bn1")
    scale_out, shift_out = published.batch_norm("fc1")
    biases = published.dequantised("pre_fc1_bias") + matrix @ shift_in.repeat(places)
    weights = matrix * (scale_in * owed).repeat(places) * scale_out[:, None]
    return weights, biases * scale_out + shift_out
