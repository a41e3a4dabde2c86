"""Every Numba kernel. Equation numbers are those of the Individual Stable Space paper.

They share one module because Numba's cache misses edits to functions in other files. They are
serial and release the GIL: a parallel kernel entered from two threads can abort the process.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from stableface.core.arrays import Floats

# Sums may be reordered and fused, which lets them vectorise. NaN and infinity keep their meaning.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


@kernel
def dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel
def orthonormalise(rows: Floats) -> None:
    """Modified Gram-Schmidt, in place, first row first."""
    for j in range(len(rows)):
        row = rows[j]
        row *= np.float32(1 / math.sqrt(dot(row, row)))
        for later in range(j + 1, len(rows)):
            other = rows[later]
            overlap = dot(row, other)
            for i in range(len(row)):
                other[i] -= overlap * row[i]


@kernel
def sga_steps(weights: Floats, inputs: Floats, rates: Floats) -> None:
    """Eqs. 5-7, in place, one step a row of `inputs` (steps, n). `weights` is (p, n).

    y_j = w_j · x
    w_j += α y_j (x − y_j w_j − 2 Σ_{i<j} y_i w_i)
    """
    residual = np.empty(weights.shape[1], np.float32)  # x − 2 Σ_{i<j}: makes a step O(np)
    for t in range(len(inputs)):
        x = inputs[t]
        for i in range(len(x)):
            residual[i] = x[i]
        for j in range(len(weights)):
            w = weights[j]
            y = dot(w, x)
            step = rates[t] * y
            for i in range(len(w)):
                part = y * w[i]
                w[i] += step * (residual[i] - part)
                residual[i] -= part + part


@kernel
def asga_steps(weights: Floats, inputs: Floats, rates: Floats) -> None:
    """Eqs. 9-11, in place, one step a row of `inputs` (steps, p). `weights` is (m, p).

    z_j = w_j · y
    w_j −= α z_j (y − z_j w_j / |w_j|² − 2 Σ_{i<j} z_i w_i)

    Eq. 10 prints w_j inside the sum, with which the neurons lose their orthogonality. Eq. 8's
    supervisory signal is the caller's choice of subnet: only a person's own sees their faces.
    """
    residual = np.empty(weights.shape[1], np.float32)
    outputs = np.empty(len(weights), np.float32)
    scaled = np.empty(len(weights), np.float32)
    for t in range(len(inputs)):
        y = inputs[t]
        for i in range(len(y)):
            residual[i] = y[i]
        for j in range(len(weights)):
            z = length = np.float32(0)
            for i in range(len(y)):
                z += weights[j, i] * y[i]
                length += weights[j, i] * weights[j, i]
            outputs[j] = z
            scaled[j] = z / length
        for j in range(len(weights)):
            step = rates[t] * outputs[j]
            twice = outputs[j] + outputs[j]
            own = scaled[j]
            for i in range(len(y)):
                w = weights[j, i]
                weights[j, i] = w - step * (residual[i] - own * w)
                residual[i] -= twice * w


@kernel
def asga_train(weights: Floats, inputs: Floats, rates: Floats, every: int) -> None:
    """ASGA steps, made orthonormal again after `every` of them: the rule alone drifts apart."""
    for start in range(0, len(inputs), every):
        asga_steps(weights, inputs[start : start + every], rates[start : start + every])
        orthonormalise(weights)


@kernel
def project(weights: Floats, centres: Floats, y: Floats) -> Floats:
    """Eqs. 9 and 12 for everyone: z_k = W_k (y − c_k). (people, m, p), (people, p) → (people, m)"""
    people, m, p = weights.shape
    z = np.empty((people, m), np.float32)
    offset = np.empty(p, np.float32)
    for k in range(people):
        for i in range(p):
            offset[i] = y[i] - centres[k, i]
        for j in range(m):
            z[k, j] = dot(weights[k, j], offset)
    return z


@kernel
def norm_stability(weights: Floats, centres: Floats, y: Floats) -> Floats:
    """Eq. 14 for everyone: S_k = −|z_k|. With whitened weights it is Eq. 15."""
    z = project(weights, centres, y)
    stability = np.empty(len(z), np.float32)
    for k in range(len(z)):
        stability[k] = -math.sqrt(dot(z[k], z[k]))
    return stability


@kernel
def average_stability(
    weights: Floats, centres: Floats, trained: Floats, starts: NDArray[np.int64], y: Floats
) -> Floats:
    """Eq. 16 for everyone: S_k = −mean_i |z_k − z_i|.

    Person k's own projections z_i are rows starts[k] to starts[k + 1] of `trained` (samples, m).
    """
    z = project(weights, centres, y)
    stability = np.empty(len(z), np.float32)
    for k in range(len(z)):
        total = 0.0
        for row in range(starts[k], starts[k + 1]):
            squared = np.float32(0)
            for j in range(z.shape[1]):
                gap = z[k, j] - trained[row, j]
                squared += gap * gap
            total += math.sqrt(squared)
        stability[k] = -total / (starts[k + 1] - starts[k])
    return stability


@kernel
def discounted_gaps(templates: Floats, ys: Floats) -> Floats:
    """d_k(y) = |y − c_k|² − Σ_j (g_kj · (y − c_k))², for every face and person.

    With g the unstable axes at unit length this would be |z_k|², by Pythagoras; shorter axes
    let them count in part. A template is c_k, then each g_kj, then less than p further numbers.
    y and c_k have unit length, and g_kj · c_k = 0. (people, k), (faces, p) → (faces, people)
    """
    p = ys.shape[1]
    gaps = np.empty((len(ys), len(templates)), np.float32)
    for k in range(len(templates)):  # outermost, so that a person is read from memory once
        for face in range(len(ys)):
            gap = np.float32(2)
            for j in range(templates.shape[1] // p):
                along = dot(templates[k, j * p : (j + 1) * p], ys[face])
                gap -= along * along if j else along + along
            gaps[face, k] = gap
    return gaps
