"""The fourth stability measure, which is comparable between people and so can reject strangers.

    S_k(y) = 1 − d_k(y) / u · max(1, U / u),   with u = (a_k + b(y)) / 2

Only the direction of a face y counts, and all distances are squared. d_k is the distance from
person k's centre: their stable space counts in full, and their unstable directions the less, the
more they vary. a_k is the mean d_k of the cohort's faces nearest to the person, and b(y) the mean
distance from y to those nearest to it. So 1 is a perfect match and 0 no better than a
look-alike, however closely the engine packs that kind of face. U is b where faces are sparse:
where they crowd, real strangers come even closer than the cohort, and U / u allows for that.
"""

from functools import cached_property

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.iss.subnet import Subnet

NEAREST_IN_COHORT = 15
FEW = 8
MOST_KNOWN = 1024
SPARSE, SURVEYED = 0.9, 256  # U is this quantile of b, over this many of the cohort
AT_ONCE = 16  # of those, or they would leave the process 20 MB larger


def directions(ys: Floats) -> Floats:
    """At unit length. (..., p) → (..., p)"""
    return floats(ys / np.linalg.norm(ys, axis=-1, keepdims=True).clip(1e-12))


def distances(left: Floats, right: Floats) -> Floats:
    """Euclidean, between all rows. (a, p), (b, p) → (a, b)"""
    squared = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    return floats(np.sqrt(squared.clip(0)))


def _gaps(left: Floats, right: Floats) -> Floats:
    """Squared distances between rows of unit length. (a, p), (b, p) → (a, b)"""
    # For a few faces, a matrix product would wake BLAS's threads, which then spin for long.
    return floats(2 - 2 * (np.vecdot(left[:, None], right) if len(left) <= FEW else left @ right.T))


def _nearest(gaps: Floats) -> Floats:
    return floats(np.partition(gaps, NEAREST_IN_COHORT)[..., :NEAREST_IN_COHORT].mean(axis=-1))


class Cohort:
    """Synthetic faces (count, p) that stand for everyone who is not enrolled."""

    def __init__(self, faces: Floats) -> None:
        self.faces = directions(floats(faces))
        self._known: dict[int, float] = {}  # b by the hash of y, so that no face is kept

    def around(self, ys: Floats) -> Floats:
        """b(y). (count, p) → (count,)"""
        if len(ys) > FEW:
            return _nearest(_gaps(directions(ys), self.faces))
        return floats([self._around_one(y) for y in ys])

    def likeness(self, left: Floats, right: Floats) -> Floats:
        """The same measure between single faces, or means of faces. (a, p), (b, p) → (a, b)"""
        gaps = _gaps(directions(left), directions(right))
        return self.stability(gaps, self.around(left), self.around(right))

    def stability(self, gaps: Floats, of_rows: Floats, of_columns: Floats) -> Floats:
        """S from d (a, b), and the distances to the cohort (a,) and (b,)."""
        usual = (of_rows[:, None] + of_columns) / 2
        return floats(1 - gaps / usual * np.maximum(1, self._sparse / usual))

    def _around_one(self, y: Floats) -> float:
        """A track asks about the same few faces again and again."""
        key = hash(y.tobytes())
        if (around := self._known.get(key)) is None:
            if len(self._known) >= MOST_KNOWN:
                self._known.clear()
            around = self._known[key] = _nearest(_gaps(directions(y[None]), self.faces)).item()
        return around

    @cached_property
    def _sparse(self) -> float:
        arounds = []
        for start in range(0, min(SURVEYED, len(self.faces)), AT_ONCE):
            gaps = _gaps(self.faces[start : start + AT_ONCE], self.faces)
            np.fill_diagonal(gaps[:, start:], np.inf)
            arounds.append(_nearest(gaps))
        return float(np.quantile(np.concatenate(arounds), SPARSE))


def template(subnet: Subnet, cohort: Cohort, halving: float) -> Floats:
    """All that the measure needs of a person, as one row: centre, discounts, a_k.

    An unstable axis whose variance is `halving` counts half. All faces together vary by 1.
    """
    centre = directions(subnet.centre)
    # A face that is clearer or less clear moves along the centre, and keeps its direction.
    axes = subnet.axes - np.outer(subnet.axes @ centre, centre)
    discounts = axes * np.sqrt(subnet.variances / (subnet.variances + halving))[:, None]
    gaps = _gaps(centre[None], cohort.faces)[0] - ((cohort.faces @ discounts.T) ** 2).sum(1)
    return floats(np.hstack([centre, discounts.ravel(), _nearest(gaps)]))


class Isnn:
    """Everyone's templates (people, k), which one kernel call scores."""

    def __init__(self, templates: Floats, cohort: Cohort) -> None:
        self._templates = floats(templates)
        self._cohort = cohort
        self._clearances = floats(self._templates[:, -1:].ravel())

    def stability(self, ys: Floats) -> Floats:
        """(faces, p) → (faces, people)"""
        from stableface.core.iss import kernels  # Numba is slow to import

        gaps = kernels.discounted_gaps(self._templates, directions(ys))
        return self._cohort.stability(gaps, self._cohort.around(ys), self._clearances)
