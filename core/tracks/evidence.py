"""What a track has shown of who it is.

Stabilities are averaged rather than counted as votes: an average settles, so a stranger who stays
in view has ever less chance of a lucky moment.
"""

import math

import numpy as np

from core.arrays import Floats, floats

MEMORY_SECONDS = 20.0
GRACE_SECONDS = 0.15  # outlasts one bad frame, but not another person
CAUTION = 0.05  # added to the threshold after one good look; it falls with the root of their number
LOYALTY = (
    0.02  # taken off the threshold for the name that the track has, so that it doesn't flicker
)


class Evidence:
    def __init__(self, people: int) -> None:
        self.stabilities: Floats = np.zeros(people, np.float32)
        self.weight = 0.0
        self.person: int | None = None
        self._added_at = -math.inf
        self._doubted_since: float | None = None

    @property
    def doubted(self) -> bool:
        return self._doubted_since is not None

    def add(self, stabilities: Floats, weight: float, time: float) -> None:
        """A look that agrees with the track so far. `weight` is the face's quality, 0 to 1."""
        self._doubted_since = None
        if weight > 0:
            self.weight = self.weight * math.exp((self._added_at - time) / MEMORY_SECONDS) + weight
            change = (stabilities - self.stabilities) * (weight / self.weight)
            self.stabilities = floats(self.stabilities + change)
            self._added_at = time

    def outlasts_doubt(self, trusted_at: float, time: float, clear: bool = False) -> bool:
        """Note a look that disagrees. False once it can't be a bad frame any more.

        That is at the second `clear` view of somebody else, or when the grace runs out.
        """
        if self._doubted_since is None:
            self._doubted_since = trusted_at
        elif clear:
            return False
        return time - self._doubted_since <= GRACE_SECONDS

    def threshold(self, threshold: float) -> float:
        if not self.weight:
            return math.inf
        if self.person is not None and self.person == self.stabilities.argmax():
            return threshold - LOYALTY
        return threshold + CAUTION / math.sqrt(self.weight)
