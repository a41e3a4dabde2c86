"""The fourth stability measure, which is comparable between people and so can reject strangers.

    S_k(y) = 1 − d_k(y) / ((a_k + 2 b(y)) / 3)

d_k is the distance from person k's centre: their stable space counts in full, and their unstable
directions the less, the more they vary. a_k is the mean d_k of the strangers nearest to the
person, and b(y) the mean distance from y to its nearest strangers. So 1 is a perfect match and 0
no better than a look-alike, however closely the engine packs that kind of face.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, floats
from core.iss import kernels
from core.iss.subnet import Subnet

NEAREST_STRANGERS = 15
HALVING_VARIANCE = 0.03  # an axis that varies this much counts half; all faces vary by 1
USUAL_SPREAD, WIDEST_SPREAD, ALLOWANCE = 0.021, 0.045, 5  # of a photo and its mirror image


def discounts(subnet: Subnet) -> Floats:
    """The unstable axes, each scaled so that its square is the share to leave out. (p − m, p)"""
    share = subnet.variances / (subnet.variances + HALVING_VARIANCE)
    return floats(subnet.axes * np.sqrt(share)[:, None])


def allowance(subnet: Subnet) -> float:
    """What to take off d_k² for the error in a centre that rests on few faces.

    A photo that the engine reads differently in the mirror is a noisy one, and lies far from its
    owner's other photos too. A steady one needs no such slack, which would admit look-alikes.
    """
    if subnet.count == 1:
        return 0
    excess = min(subnet.spread, WIDEST_SPREAD) - USUAL_SPREAD
    return ALLOWANCE * excess / (subnet.count - 1) ** 2


def distances(left: Floats, right: Floats) -> Floats:
    """Euclidean, between all rows. (a, p), (b, p) → (a, b)"""
    squared = (left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * left @ right.T
    return floats(np.sqrt(squared.clip(0)))


def _nearest(lengths: Floats) -> Floats:
    return floats(np.partition(lengths, NEAREST_STRANGERS)[..., :NEAREST_STRANGERS].mean(axis=-1))


class Strangers:
    """Made-up faces (count, p) that stand for everyone who is not enrolled."""

    def __init__(self, faces: Floats) -> None:
        self.faces = floats(faces)
        self._no_discounts = np.empty((len(faces), 0, faces.shape[1]), np.float32)

    def around(self, ys: Floats) -> Floats:
        """b(y). (count, p) → (count,)"""
        return _nearest(kernels.discounted_distances(self._no_discounts, self.faces, floats(ys)))

    def clearance(self, subnet: Subnet) -> float:
        """a_k."""
        axes, centre = discounts(subnet)[None], subnet.centre[None]
        return float(_nearest(kernels.discounted_distances(axes, centre, self.faces)[:, 0]))

    def likeness(self, left: Floats, right: Floats) -> Floats:
        """The same measure between single faces. (a, b)"""
        usual = (self.around(left)[:, None] + self.around(right)) / 2
        return floats(1 - distances(left, right) / usual)


class Isnn:
    """Everyone's subnets, laid out so that one kernel call scores them all."""

    def __init__(
        self, subnets: Sequence[Subnet], clearances: Sequence[float], strangers: Strangers
    ) -> None:
        p = strangers.faces.shape[1]
        self._discounts = floats([discounts(each) for each in subnets] or np.empty((0, 0, p)))
        self._centres = floats([each.centre for each in subnets]).reshape(-1, p)
        self._allowances = floats([allowance(each) for each in subnets])
        self._clearances = floats(clearances)
        self._strangers = strangers

    def __len__(self) -> int:
        return len(self._centres)

    def stability(self, ys: Floats) -> Floats:
        """(faces, p) → (faces, people)"""
        lengths = kernels.discounted_distances(self._discounts, self._centres, floats(ys))
        lengths = np.sqrt(np.maximum(lengths**2 - self._allowances, 0))
        usual = (self._clearances + 2 * self._strangers.around(ys)[:, None]) / 3
        return floats(1 - lengths / usual)
