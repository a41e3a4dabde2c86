"""What a track has shown of who it is.

Stabilities are averaged rather than counted as votes: an average settles, so a stranger who stays
in view has ever less chance of a lucky moment.
"""

import math

from stableface.core.arrays import Floats, floats
from stableface.core.iss.naming import Calibration

MEMORY_SECONDS = 20.0


class Evidence:
    def __init__(self) -> None:
        self.stabilities: Floats = floats([])  # one for each person, once there is any weight
        self.weight = 0.0
        self.looks = 0
        self.person: int | None = None
        self._added_at = -math.inf

    def add(self, stabilities: Floats, weight: float, time: float) -> None:
        """A look that agrees with the track so far. `weight` is the face's quality, 0 to 1."""
        self.looks += 1
        if weight > 0:
            so_far = self.stabilities if self.weight else stabilities
            self.weight = self.weight * math.exp((self._added_at - time) / MEMORY_SECONDS) + weight
            self.stabilities = floats(so_far + (stabilities - so_far) * (weight / self.weight))
            self._added_at = time

    @property
    def best(self) -> float:
        return float(self.stabilities.max(initial=-math.inf))

    def needed(self, threshold: float, calibration: Calibration) -> float:
        """A young track needs more for a name, and a named one less, so that it doesn't flicker."""
        if not self.weight:
            return math.inf
        if self.person is not None and self.person == self.stabilities.argmax():
            return threshold - calibration.hysteresis
        return threshold + calibration.caution / math.sqrt(self.weight)
