"""What both learning rules need in order to converge: inputs near unit length, in random order."""

import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, floats

LARGEST_STEP = 0.5  # of α|x|²; from 1 on, a step overshoots and can cancel a neuron


def standardised(vectors: Floats) -> tuple[Floats, Floats]:
    """The mean, and the vectors centred on it and scaled to unit RMS length."""
    wide = vectors.astype(np.float64)  # squares of large or tiny values leave float32's range
    mean = wide.mean(axis=0)
    centred = wide - mean
    length = np.sqrt((centred**2).sum(axis=1).mean())
    return floats(mean), floats(centred / (length or 1))


def capped(rates: NDArray[np.floating], inputs: Floats) -> Floats:
    """The rates, lowered for outliers that would otherwise throw the weights off."""
    return floats(rates / np.maximum(1, rates * (inputs**2).sum(axis=1) / LARGEST_STEP))


def random_orthonormal(rows: int, columns: int, random: np.random.Generator) -> Floats:
    return floats(np.linalg.qr(random.standard_normal((columns, rows)))[0].T)


def shuffled_passes(count: int, steps: int, random: np.random.Generator) -> NDArray[np.int64]:
    """`steps` indices below `count`: whole passes, each in a new order."""
    passes = np.tile(np.arange(count), (-(-steps // count), 1))
    return random.permuted(passes, axis=1).ravel()[:steps]
