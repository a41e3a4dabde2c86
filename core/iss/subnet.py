"""One person's ASGA subnet, and the learner that grows it as their faces arrive."""

from dataclasses import dataclass

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.iss.learning import capped, random_orthonormal, shuffled_passes, standardised

FIRST_RATE, LAST_RATE = 0.3, 0.05
STEPS_BETWEEN_ORTHONORMALISING = 4


@dataclass(frozen=True)
class Subnet:
    weights: Floats  # (m, p): orthonormal rows that span the person's stable space
    centre: Floats  # (p,): the mean face, which Eq. 12 puts at the origin
    axes: Floats  # (p − m, p): the unstable directions that the weights leave out
    variances: Floats  # (p − m,): of the person's faces along those axes

    def project(self, y: Floats) -> Floats:
        """Into the centred stable space. (..., p) → (..., m)"""
        return floats((y - self.centre) @ self.weights.T)


class SubnetLearner:
    """Learns the minor components of one person's faces y, from scratch or from a subnet.

    One pass over a recording is far too few steps, so every call replays the faces so far.
    """

    def __init__(self, p: int, m: int, start: Subnet | None = None, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self._weights = start.weights.copy() if start else random_orthonormal(m, p, self._random)

    def replay(self, faces: Floats, steps: int, last_rate: float = FIRST_RATE) -> None:
        """Take `steps` ASGA steps on shuffled `faces` (count, p)."""
        from stableface.core.iss import kernels  # Numba is slow to import

        inputs = standardised(faces)[1][shuffled_passes(len(faces), steps, self._random)]
        rates = capped(np.geomspace(FIRST_RATE, last_rate, steps), inputs)
        kernels.asga_train(self._weights, inputs, rates, STEPS_BETWEEN_ORTHONORMALISING)

    def finish(self, faces: Floats, steps: int) -> Subnet:
        """A last replay at a falling rate, so that the weights settle."""
        self.replay(faces, steps, LAST_RATE)
        centre = faces.mean(axis=0, dtype=np.float64)
        m = len(self._weights)
        complement = np.linalg.qr(self._weights.T.astype(np.float64), "complete")[0][:, m:]
        unstable = (faces - centre) @ complement
        variances, rotation = np.linalg.eigh(unstable.T @ unstable / len(faces))
        return Subnet(
            weights=self._weights.copy(),
            centre=floats(centre),
            axes=floats((complement @ rotation).T),
            variances=floats(variances.clip(0)),
        )


def train_subnet(faces: Floats, m: int, steps: int, seed: int = 0) -> Subnet:
    """A subnet for all of a person's `faces` (count, p) at once."""
    return SubnetLearner(faces.shape[1], m, seed=seed).finish(faces, steps)
