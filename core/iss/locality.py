"""LPP and UDP: projections that keep neighbours together while they spread the whole.

Equation numbers are those of the comment by Deng et al., which shows that the two differ only in
how the global scatter weighs the samples.
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, floats
from stableface.core.iss.face_space import FaceSpace

Matrix = NDArray[np.float64]
Method = Literal["lpp", "udp"]
Edges = NDArray[np.int64]  # (edges, 2): each pair of neighbours once

NEIGHBOURS = 5
KEPT_VARIANCE = 0.98
ROWS_AT_ONCE = 512


def neighbour_graph(x: Matrix, neighbours: int) -> Edges:
    """Joins two samples when either is among the other's nearest."""
    neighbours = min(neighbours, len(x) - 1)
    lengths = (x**2).sum(axis=1)
    nearest = []
    for start in range(0, len(x), ROWS_AT_ONCE):
        rows = np.arange(start, min(start + ROWS_AT_ONCE, len(x)))
        gaps = lengths - 2 * x[rows] @ x.T  # squared distances, less a constant in each row
        gaps[rows - start, rows] = np.inf
        nearest.append(np.argpartition(gaps, neighbours - 1)[:, :neighbours].ravel())
    pairs = np.column_stack([np.repeat(np.arange(len(x)), neighbours), np.concatenate(nearest)])
    return np.unique(np.sort(pairs), axis=0)


def local_scatter(x: Matrix, edges: Edges) -> Matrix:
    """S_L, which Eq. 3 shows to be X L X' / n²."""
    gaps = x[edges[:, 0]] - x[edges[:, 1]]
    return np.asarray(gaps.T @ gaps / len(x) ** 2)


def global_scatter(x: Matrix, edges: Edges, method: Method) -> tuple[Matrix, Matrix]:
    """The mean and the scatter about it: weighted by degree (Eqs. 6, 7) or not (Eq. 4)."""
    weights = np.bincount(edges.ravel(), minlength=len(x)) if method == "lpp" else np.ones(len(x))
    weights = weights / weights.sum()
    mean = weights @ x
    return mean, ((x - mean).T * weights) @ (x - mean)


def locality_space(
    vectors: Floats, dimensions: int, method: Method, edges: Edges | None = None
) -> FaceSpace:
    """Minimises Eq. 1 or 2 for two or more `vectors` (count, n). The rows have unit length.

    With fewer samples than dimensions the global scatter is singular, so the problem is solved
    within the samples' principal subspace. It has fewer rows if the samples span too little.
    """
    centre = vectors.mean(axis=0, dtype=np.float64)
    _, singular, axes = np.linalg.svd(vectors - centre, full_matrices=False)
    variance = np.cumsum(singular**2)
    enough = int(np.searchsorted(variance, KEPT_VARIANCE * variance[-1])) + 1
    axes = axes[: min(max(enough, dimensions), int((singular > 1e-6 * singular[0]).sum()))]
    x = (vectors - centre) @ axes.T

    edges = neighbour_graph(x, NEIGHBOURS) if edges is None else edges
    mean, spread = global_scatter(x, edges, method)
    # With spread = CC', the generalised eigenproblem is an ordinary one in C'w.
    whiten = np.linalg.inv(np.linalg.cholesky(spread))
    _, directions = np.linalg.eigh(whiten @ local_scatter(x, edges) @ whiten.T)
    basis = directions.T[:dimensions] @ whiten @ axes
    basis /= np.linalg.norm(basis, axis=1, keepdims=True)
    return FaceSpace(floats(centre + mean @ axes), floats(basis))
