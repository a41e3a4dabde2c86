"""Rebuild YuNet for pictures of any size, and with its twelve small heads joined into three.

It stays in floats, since its layers are too narrow to gain from 8 bits.
"""

from functools import cache

import numpy as np

from stableface.models.engines.conversion.graph import Graph, Published

FEATURES = "256", "246", "236"  # what the heads read, at strides of 8, 16 and 32
HEADS = "cls", "obj", "bbox", "kps"
OUTPUTS = 16  # of all four, for each cell


def convert(content: bytes) -> bytes:
    """(1, 3, height, width), BGR → each cell's score (cells, 1), and its place (cells, 14)."""
    published = Published(content)
    graph = Graph([1, 3, None, None])

    @cache
    def copied(name: str) -> str | np.ndarray:
        if name not in published.nodes:
            return published.arrays.get(name, Graph.INPUT)
        node = published.nodes[name]
        return graph.add(node.op_type, *map(copied, node.input), **published.attributes(name))

    def joined(level: int, layer: str) -> list[np.ndarray]:
        names = [f"bbox_head.multi_level_{head}.{level}.{layer}" for head in HEADS]
        return [
            np.concatenate([published.arrays[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        ]

    levels = []
    for level, features in enumerate(FEATURES):
        x = graph.add("Conv", copied(features), *joined(level, "conv1"))
        x = graph.add("Conv", x, *joined(level, "conv2"), group=OUTPUTS, pads=[1] * 4)
        x = graph.add("Transpose", x, perm=[0, 2, 3, 1])
        levels.append(graph.add("Reshape", x, np.array([-1, OUTPUTS], np.int64)))
    cells = graph.add("Concat", *levels, axis=0)
    classes, objectness, places = (
        graph.add("Slice", cells, *np.array([[start], [stop], [1]], np.int64))
        for start, stop in ((0, 1), (1, 2), (2, OUTPUTS))
    )
    both = graph.add("Mul", graph.add("Sigmoid", classes), graph.add("Sigmoid", objectness))
    return graph.serialised(graph.add("Sqrt", both), places)
