"""Rebuild dlib's face descriptor as an ONNX graph, so that it runs without dlib.

The published file is pinned by its checksum, so this reads only the parts of dlib's
serialisation that this one network uses.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from core.arrays import Floats

CHIP_SIDE = 150
RGB_MEAN = np.array([122.782, 117.001, 104.298], np.float32)
HALVING_BLOCKS = {4, 8, 11, 14}


class _Reader:
    """The values that follow one layer's name."""

    def __init__(self, serialised: bytes, start: int) -> None:
        self._stream = io.BytesIO(serialised)
        self._stream.seek(start)

    def integers(self, count: int) -> list[int]:
        """Each is a control byte (low four bits: length), then little-endian bytes."""
        read = self._stream.read
        return [int.from_bytes(read(read(1)[0] & 0x0F), "little") for _ in range(count)]

    def tensor(self) -> Floats:
        _version, *shape = self.integers(5)
        return np.frombuffer(self._stream.read(4 * int(np.prod(shape))), "<f4")


def _layers(serialised: bytes, name: bytes) -> Iterator[_Reader]:
    prefixed = bytes([1, len(name)]) + name
    for match in re.finditer(re.escape(prefixed), serialised):
        yield _Reader(serialised, match.end())


@dataclass(frozen=True)
class _Convolution:
    filters: Floats  # (out, in, rows, columns)
    biases: Floats  # (out,)
    stride: int
    pad: int


def _convolutions(serialised: bytes) -> Iterator[_Convolution]:
    """Each convolution, with the affine layer after it folded in."""
    pairs = zip(_layers(serialised, b"con_4"), _layers(serialised, b"affine_"), strict=True)
    for convolution, affine in pairs:
        weights = convolution.tensor()
        out, rows, columns, stride, _, pad, _ = convolution.integers(7)
        scales, shifts = affine.tensor().reshape(2, out)
        filters = weights[:-out].reshape(out, -1, rows, columns) * scales[:, None, None, None]
        yield _Convolution(filters, weights[-out:] * scales + shifts, stride, pad)


@dataclass(frozen=True)
class _Maps:
    """A named stack of square feature maps in the graph."""

    name: str
    channels: int
    side: int


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: list[int]) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, names, [output], None, None, None, None, **attributes)
        )
        return output

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def convolve(self, maps: _Maps, layer: _Convolution) -> _Maps:
        out, _, size, _ = layer.filters.shape
        name = self.node(
            "Conv", maps.name, layer.filters, layer.biases,
            strides=[layer.stride] * 2, pads=[layer.pad] * 4,
        )  # fmt: skip
        return _Maps(name, out, (maps.side + 2 * layer.pad - size) // layer.stride + 1)

    def relu(self, maps: _Maps) -> _Maps:
        return _Maps(self.node("Relu", maps.name), maps.channels, maps.side)

    def halve(self, maps: _Maps, pool: str, size: int) -> _Maps:
        name = self.node(pool, maps.name, kernel_shape=[size, size], strides=[2, 2])
        return _Maps(name, maps.channels, (maps.side - size) // 2 + 1)

    def add(self, left: _Maps, right: _Maps) -> _Maps:
        """dlib adds maps of unequal shape by padding the smaller with zeros at the end."""
        channels, side = max(left.channels, right.channels), max(left.side, right.side)

        def padded(maps: _Maps) -> str:
            missing = [0, channels - maps.channels, side - maps.side, side - maps.side]
            if not any(missing):
                return maps.name
            return self.node("Pad", maps.name, np.array([0, 0, 0, 0, *missing], np.int64))

        return _Maps(self.node("Add", padded(left), padded(right)), channels, side)


def convert(serialised: bytes) -> bytes:
    """The ONNX model: RGB `chips` (n, 3, 150, 150) from 0 to 255 in, descriptors (n, 128) out."""
    graph = _Graph()
    stem, *rest = _convolutions(serialised)
    centred = graph.node("Sub", "chips", RGB_MEAN.reshape(1, 3, 1, 1))
    maps = _Maps(graph.node("Div", centred, np.array(256, np.float32)), 3, CHIP_SIDE)
    maps = graph.halve(graph.relu(graph.convolve(maps, stem)), "MaxPool", 3)
    for block, (first, second) in enumerate(zip(rest[::2], rest[1::2], strict=True), start=1):
        residual = graph.convolve(graph.relu(graph.convolve(maps, first)), second)
        skip = graph.halve(maps, "AveragePool", 2) if block in HALVING_BLOCKS else maps
        maps = graph.relu(graph.add(residual, skip))

    (final,) = _layers(serialised, b"fc_2")
    outputs, inputs = final.integers(2)
    pooled = graph.node("Flatten", graph.node("GlobalAveragePool", maps.name))
    descriptors = graph.node("MatMul", pooled, final.tensor().reshape(inputs, outputs))

    chips_shape: list[str | int] = ["n", 3, CHIP_SIDE, CHIP_SIDE]
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "dlib_face_recognition_resnet_model_v1",
            [helper.make_tensor_value_info("chips", TensorProto.FLOAT, chips_shape)],
            [helper.make_tensor_value_info(descriptors, TensorProto.FLOAT, ["n", outputs])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 13)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())
