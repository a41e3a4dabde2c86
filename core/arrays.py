"""The array types that pass between modules, and small helpers for them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Picture = NDArray[np.uint8]  # (height, width, 3), BGR


def floats(values: ArrayLike) -> Floats:
    """The one layout that the kernels are compiled for."""
    array = np.asarray(values, np.float32, order="C")
    return array if array.flags.writeable else array.copy()


def evenly(count: int, most: int) -> slice:
    """Picks at most `most` of `count` items, spread over them all."""
    return slice(None, None, max(1, -(-count // most)))
