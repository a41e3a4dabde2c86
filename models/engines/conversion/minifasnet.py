"""Rebuild MiniFASNetV2 as an ONNX graph from its makers' weights, so that it runs without PyTorch.

The file is pinned by its checksum, so this reads only what that one file holds.
"""

import io
import math
import pickle
from collections import OrderedDict
from typing import Any, NamedTuple

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.models.engines.conversion.graph import Graph

SIDE = 80
EPSILON = 1e-5  # of PyTorch's batch norm
STAGES = (("conv_23", "conv_3", 4), ("conv_34", "conv_4", 6), ("conv_45", "conv_5", 2))


class _Tensor(NamedTuple):
    storage: str
    offset: int
    shape: tuple[int, ...]


class _Unpickler(pickle.Unpickler):
    """A pickle can call whatever it names, so this one knows four names and no more."""

    def __init__(self, stream: io.BytesIO, types: dict[str, str]) -> None:
        super().__init__(stream)
        self._types = types

    def find_class(self, module: str, name: str) -> Any:
        return {
            "collections.OrderedDict": OrderedDict,
            "torch._utils._rebuild_tensor_v2": lambda *fields: _Tensor(*fields[:3]),
            "torch.FloatStorage": "<f4",
            "torch.LongStorage": "<i8",
        }[f"{module}.{name}"]

    def persistent_load(self, storage: Any) -> Any:
        _, self._types[storage[2]], key, *_ = storage
        return key


def read_weights(published: bytes) -> dict[str, Floats]:
    """PyTorch's old format: five pickles, then each storage as a count and its values."""
    stream = io.BytesIO(published)
    types = dict[str, str]()
    *_, tensors, keys = (_Unpickler(stream, types).load() for _ in range(5))
    storages = {}
    for key in keys:
        count = int.from_bytes(stream.read(8), "little")
        kind = np.dtype(types[key])
        storages[key] = np.frombuffer(stream.read(count * kind.itemsize), kind)
    return {
        name.removeprefix("module."): floats(
            storages[storage][offset : offset + math.prod(shape)].reshape(shape)
        )
        for name, (storage, offset, shape) in tensors.items()
    }


def _widened(values: Floats, *axes: int) -> Floats:
    """Zeros bring the channels to a multiple of 16, which onnxruntime's blocked layout needs."""
    padding = [(0, -size % 16 if axis in axes else 0) for axis, size in enumerate(values.shape)]
    return floats(np.pad(values, padding))


class _Layers(Graph):
    def __init__(self, weights: dict[str, Floats]) -> None:
        super().__init__([1, 3, SIDE, SIDE])
        self._weights = weights

    def normed(self, filters: Floats, norm: str) -> tuple[Floats, Floats]:
        """The filters and biases, with the batch norm that follows them folded in."""
        scale, shift, mean, variance = (
            self._weights[f"{norm}.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = scale / np.sqrt(variance + EPSILON)
        return floats((filters.T * gain).T), floats(shift - mean * gain)

    def block(self, maps: str, name: str, stride: int = 1) -> str:
        filters, biases = self.normed(self._weights[f"{name}.conv.weight"], f"{name}.bn")
        _, depth, side, _ = filters.shape
        filters = _widened(filters, 0) if side > 1 else _widened(filters, 0, 1)
        maps = self.add(
            "Conv",
            maps,
            filters,
            _widened(biases, 0),
            group=len(filters) if depth == 1 else 1,
            strides=[stride] * 2,
            pads=[int(side == 3)] * 4,
        )
        slopes = self._weights.get(f"{name}.prelu.weight")
        return maps if slopes is None else self._prelu(maps, _widened(slopes, 0))

    def unit(self, maps: str, name: str, stride: int = 1) -> str:
        maps = self.block(self.block(maps, f"{name}.conv"), f"{name}.conv_dw", stride)
        return self.block(maps, f"{name}.project")

    def _prelu(self, maps: str, slopes: Floats) -> str:
        """a·x + (1 − a)·relu(x) by convolutions, as PRelu itself leaves the blocked layout."""
        group = len(slopes)
        slopes = slopes.reshape(-1, 1, 1, 1)
        rectified = self.add("Conv", self.add("Relu", maps), floats(1 - slopes), group=group)
        return self.add("Add", self.add("Conv", maps, slopes, group=group), rectified)


def convert(published: bytes) -> bytes:
    """(1, 3, 80, 80), BGR from 0 to 255 → (1, 3), the chances of which the second is "real"."""
    weights = read_weights(published)
    graph = _Layers(weights)
    maps = graph.block(graph.block(Graph.INPUT, "conv1", stride=2), "conv2_dw")
    for halving, residuals, count in STAGES:
        maps = graph.unit(maps, halving, stride=2)
        for index in range(count):
            maps = graph.add("Add", maps, graph.unit(maps, f"{residuals}.model.{index}"))
    features = graph.add("Flatten", graph.block(graph.block(maps, "conv_6_sep"), "conv_6_dw"))
    embedding = graph.add("Gemm", features, *graph.normed(weights["linear.weight"], "bn"), transB=1)
    chances = graph.add("Softmax", graph.add("Gemm", embedding, weights["prob.weight"], transB=1))
    return graph.serialised(chances)
