"""What stabilities mean, for one gallery at one strictness."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.iss.naming import Calibration
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason

NEARER = 0.1  # of stability, for each doubling in size


@dataclass(frozen=True)
class OperatingPoint:
    calibration: Calibration
    threshold: float
    likeness: Callable[[Floats, Floats], Floats]  # between faces: (a, p), (b, p) → (a, b)

    def choose(
        self, stabilities: Floats, needed: Floats, ys: Floats, sizes: Sequence[float]
    ) -> list[int | None]:
        """The person for each face of one picture, or None. Nobody is chosen twice.

        Two faces that are as alike as one person's in one sitting are no rivals, but that person
        and a reflection. The name goes to the larger, unless the other fits much better.
        """
        fits = stabilities.max(axis=1, initial=-np.inf) - needed
        claims = fits + NEARER * np.log2(sizes)
        rivals = stabilities.copy()
        nameable = sorted(np.flatnonzero(fits > 0), key=lambda face: -claims[face])
        leaders = {face: stabilities[face].argmax() for face in nameable}
        for first, second in itertools.combinations(nameable, 2):
            if leaders[first] == leaders[second] and self.are_one(ys[first], ys[second]):
                rivals[second] = -1
        return self.calibration.choose(rivals, needed)

    def why_no_match(self, best: float, soft: bool) -> Flaw | Reason:
        """A little blur can be all that keeps a face from its name."""
        return Flaw.BLURRED if soft and best > self.calibration.plausible else Reason.NO_MATCH

    def fits_poorly(self, stability: float) -> bool:
        """It may well be the person, but a little more change would cost them their name."""
        calibration = self.calibration
        return calibration.plausible < stability < self.threshold + calibration.same_sitting / 2

    def are_one(self, y: Floats, other: Floats) -> bool:
        return self.likeness_of(y, other) > self.calibration.certain

    def likeness_of(self, y: Floats, other: Floats) -> float:
        return float(self.likeness(y[None], other[None])[0, 0])
