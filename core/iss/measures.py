"""The paper's three stability measures, each for a whole gallery (Eqs. 13-16).

A measure maps faces y (count, p) to stabilities (count, people); the argmax of a row names the
face. The fourth measure, which also tells strangers apart, is in `stableface.core.iss.isnn`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.iss import kernels
from stableface.core.iss.subnet import Subnet

Measure = Callable[[Floats], Floats]
RIDGE = 1e-3  # of the gallery's mean variance: C is singular for a person with few faces


def _stacked(subnets: Sequence[Subnet]) -> tuple[Floats, Floats]:
    return floats([each.weights for each in subnets]), floats([each.centre for each in subnets])


def iss1(subnets: Sequence[Subnet], faces: Sequence[Floats]) -> Measure:
    """Minus the distance from the origin of each stable space."""
    weights, centres = _stacked(subnets)
    return lambda ys: floats([kernels.norm_stability(weights, centres, y) for y in ys])


def iss2(subnets: Sequence[Subnet], faces: Sequence[Floats]) -> Measure:
    """Minus the Mahalanobis distance, under the covariance C of each person's own `faces`."""
    weights, centres = _stacked(subnets)
    trained = [each.project(own).astype(float) for each, own in zip(subnets, faces, strict=True)]
    covariances = np.array([z.T @ z / len(z) for z in trained])
    typical = covariances.diagonal(axis1=1, axis2=2).mean() or 1
    covariances += RIDGE * typical * np.eye(weights.shape[1])
    # With C = LL', z'C⁻¹z = |L⁻¹z|².
    whitened = floats(np.linalg.solve(np.linalg.cholesky(covariances), weights))
    return lambda ys: floats([kernels.norm_stability(whitened, centres, y) for y in ys])


def iss3(subnets: Sequence[Subnet], faces: Sequence[Floats]) -> Measure:
    """Minus the mean distance to the projections of each person's own `faces`."""
    weights, centres = _stacked(subnets)
    trained = np.vstack([each.project(own) for each, own in zip(subnets, faces, strict=True)])
    starts = np.cumsum([0, *map(len, faces)], dtype=np.int64)
    return lambda ys: floats(
        [kernels.average_stability(weights, centres, trained, starts, y) for y in ys]
    )


PAPER_MEASURES = {"ISS1": iss1, "ISS2": iss2, "ISS3": iss3}
