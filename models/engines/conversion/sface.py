"""Rebuild the published SFace as a graph that computes in 8 bits.

The file is pinned by its checksum, so this knows its layers: 27 of convolution, batch norm and
PRelu, then one matrix between two batch norms.

Each activation is a byte, with zero at 128. Every channel has its own scale, which is folded into
the weights on either side of it. The scales are from `scripts/build_assets.py`.
"""

from collections.abc import Iterator
from importlib import resources
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from stableface.models.engines.conversion.graph import MICROSOFT, Graph, Published

Weights = NDArray[np.float64]
SIDE = 112
BLOCK = 64
LAYERS = ["conv_1", *(f"conv_{n}{kind}" for n in range(2, 15) for kind in ("_dw", ""))]
RANGES = "sface-ranges.npz"  # for each layer, how far each channel goes from zero before its PRelu
ZERO = np.uint8(128)
BYTE = 127
# Without VNNI, x86 adds the products of each two neighbouring inputs in 16 bits. That would
# saturate if their weights came to over 128, and rounding can add 1.
PAIR = 127


class Layer(NamedTuple):
    name: str
    filters: Weights  # with the batch norm folded in
    biases: Weights
    slopes: Weights  # of the PRelu
    attributes: dict[str, Any]


class SFace(Published):
    """In floats. Its input is BGR, less ZERO."""

    def layers(self) -> Iterator[Layer]:
        for name in LAYERS:
            scale, biases = self._batch_norm(f"{name}_batchnorm")
            filters = self._dequantised(f"{name}_conv2d_weight") * scale[:, None]
            filters = filters.reshape(self.arrays[f"{name}_conv2d_weight_shape"])
            if name == LAYERS[0]:
                filters = filters[:, ::-1] * self._values("scalar_op2")
                biases += filters.sum(axis=(1, 2, 3)) * (ZERO - self._values("scalar_op1"))
            slopes = self._values(f"{name}_relu_gamma").ravel()
            yield Layer(name, filters, biases, slopes, self.attributes(f"{name}_conv2d"))

    def last_matrix(self) -> tuple[Weights, Weights]:
        """Weights (outputs, places, channels) and biases, with both batch norms folded in."""
        scale_in, shift_in = self._batch_norm("bn1")
        scale_out, shift_out = self._batch_norm("fc1")
        matrix = self._dequantised("pre_fc1_weight").reshape(len(scale_out), len(scale_in), -1).mT
        biases = self._dequantised("pre_fc1_bias") + (matrix @ shift_in).sum(axis=1)
        return matrix * scale_in * scale_out[:, None, None], biases * scale_out + shift_out

    def _values(self, name: str) -> Weights:
        return self.arrays[name].astype(float)

    def _dequantised(self, name: str) -> Weights:
        levels = self._values(f"{name}_quantized")
        scales, zeros = (
            self._values(f"{name}_{part}").repeat(BLOCK, axis=-1)[..., : levels.shape[-1]]
            for part in ("scales", "zero_point")
        )
        return (levels - zeros) * scales

    def _batch_norm(self, name: str) -> tuple[Weights, Weights]:
        """As a scale and a shift for each channel."""
        variance = self._values(f"{name}_moving_var") + self.attributes(name)["epsilon"]
        scale = self._values(f"{name}_gamma") / np.sqrt(variance)
        return scale, self._values(f"{name}_beta") - scale * self._values(f"{name}_moving_mean")


def convert(content: bytes) -> bytes:
    """(1, 112, 112, 3), BGR bytes → (1, 128)"""
    published = SFace(content)
    with resources.files("stableface.assets").joinpath(RANGES).open("rb") as file:
        ranges = dict(np.load(file))
    graph = Graph([1, SIDE, SIDE, 3], np.uint8)
    x = Graph.INPUT
    scales: Weights = np.ones(3)
    for name, filters, biases, slopes, attributes in published.layers():
        filters = filters * scales.reshape(-1, filters.shape[1], 1, 1)
        # PRelu is max(x, a·x) up to a = 1. A steeper one is −a times that of −x with 1 / a.
        is_steep = slopes > 1
        scales = np.where(is_steep, -1, 1) * ranges[name].astype(float) / BYTE
        x = _convolved(graph, x, (filters.T / scales).T, biases / scales, **attributes)
        scales *= np.where(is_steep, slopes, 1)
        gentle = np.where(is_steep, 1 / slopes, slopes).reshape(-1, 1, 1, 1)
        sloped = _convolved(graph, x, gentle, np.zeros(len(slopes)), group=len(slopes))
        x = graph.add("Max", x, sloped)
    matrix, biases = published.last_matrix()
    levels, steps = _quantised((matrix * scales).reshape(len(matrix), -1))
    x = graph.add("MatMulInteger", graph.add("Flatten", x), levels.T, ZERO)
    x = graph.add("Mul", graph.add("Cast", x, to=TensorProto.FLOAT), steps)
    return graph.serialised(graph.add("Add", x, biases))


def _convolved(graph: Graph, x: str, filters: Weights, biases: Weights, **attributes: Any) -> str:
    levels, steps = _quantised(filters)
    as_they_are = np.float32(1), ZERO
    return graph.add(
        "QLinearConv",
        *(x, *as_they_are),
        *(levels, steps, np.zeros(len(levels), np.int8)),
        *as_they_are,
        np.round(biases / steps).astype(np.int32),
        domain=MICROSOFT,
        channels_last=1,
        **attributes,
    )


def _quantised(weights: Weights) -> tuple[NDArray[np.int8], Weights]:
    """Whole numbers, and what one of them is worth in each output. (outputs, inputs, ...)"""
    outputs, inputs = weights.shape[:2]
    sizes = np.abs(weights).reshape(outputs, -1)
    if inputs == 1:  # depthwise: these are widened before they are multiplied
        steps = sizes.max(axis=1) / BYTE
    elif sizes.shape[1] == inputs:
        sums = np.abs(weights.reshape(outputs, -1, 2).sum(axis=2))
        steps = np.maximum(sums.max(axis=1) / PAIR, sizes.max(axis=1) / BYTE)
    else:  # which of a wider kernel's weights are neighbours is onnxruntime's choice
        steps = 2 * sizes.max(axis=1) / PAIR
    return np.round(weights.T / steps).T.astype(np.int8), steps
