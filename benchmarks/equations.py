"""The kernels' equations in vectorised NumPy: their oracles in tests, and rivals in speed."""

import numpy as np


def sga_step(weights, x, rate):
    y = weights @ x
    parts = y[:, None] * weights
    earlier = np.cumsum(parts, axis=0) - parts
    return weights + rate * y[:, None] * (x - parts - 2 * earlier)


def asga_step(weights, y, rate):
    z = weights @ y
    parts = z[:, None] * weights
    earlier = np.cumsum(parts, axis=0) - parts
    own = parts / np.einsum("ji,ji->j", weights, weights)[:, None]
    return weights - rate * z[:, None] * (y - own - 2 * earlier)


def discounted_gaps(discounts, centres, y):
    offsets = y - centres
    along = np.einsum("kji,ki->kj", discounts, offsets)
    return np.einsum("ki,ki->k", offsets, offsets) - np.einsum("kj,kj->k", along, along)
