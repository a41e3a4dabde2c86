"""The shared first stage of the ISNN, and the SGA learner that makes one."""

from dataclasses import dataclass

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.iss.learning import capped, random_orthonormal, shuffled_passes, standardised

FIRST_RATE, LAST_RATE = 0.3, 0.01
STEPS_BETWEEN_ORTHONORMALISING = 256


@dataclass(frozen=True)
class FaceSpace:
    mean: Floats  # (n,)
    basis: Floats  # (p, n)

    def project(self, x: Floats) -> Floats:
        """Eq. 5. (..., n) → (..., p)"""
        return floats((x - self.mean) @ self.basis.T)


def train_sga(vectors: Floats, dimensions: int, passes: int = 10, seed: int = 0) -> FaceSpace:
    """Learn the principal subspace of `vectors` (count, n), one SGA step a vector and pass."""
    from stableface.core.iss import kernels  # Numba is slow to import

    random = np.random.default_rng(seed)
    mean, inputs = standardised(vectors)
    weights = random_orthonormal(dimensions, vectors.shape[1], random)
    order = shuffled_passes(len(inputs), passes * len(inputs), random)
    rates = np.geomspace(FIRST_RATE, LAST_RATE, len(order))
    for start in range(0, len(order), STEPS_BETWEEN_ORTHONORMALISING):
        steps = slice(start, start + STEPS_BETWEEN_ORTHONORMALISING)
        batch = inputs[order[steps]]
        kernels.sga_steps(weights, batch, capped(rates[steps], batch))
        kernels.orthonormalise(weights)
    return FaceSpace(mean, weights)
