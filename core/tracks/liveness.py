"""Whether a track shows a person in the flesh, from a network's chance for each look.

The looks' log-odds are summed between two bounds. So a weak camera's real face gets there in a few
frames, one odd frame changes nothing, and hours in the flesh buy a print only a moment.
"""

import math
from enum import Enum, auto

from stableface.core.tracks.parameters import Parameters

NEUTRAL = 0.15  # prints score near 0, and real faces anywhere above
PLAINLY_A_PRINT = 0.01
ONE_LOOK = 0.35  # what a photo needs, which gets no second
AFTER_A_JUMP, MOST_A_LOOK, BOUND = 2.0, 5.0, 8.0  # in log-odds


class Verdict(Enum):
    PENDING = auto()
    REAL = auto()
    SPOOF = auto()
    UNCHECKED = auto()  # it can't be judged, or nobody asked


def at_one_look(chance: float | None) -> Verdict:
    if chance is None:
        return Verdict.UNCHECKED
    return Verdict.REAL if chance >= ONE_LOOK else Verdict.SPOOF


def blur_explains(chance: float) -> bool:
    """A little blur makes a real face look like a print, but not as plainly as a print does."""
    return chance > PLAINLY_A_PRINT


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


class Liveness:
    def __init__(self, parameters: Parameters) -> None:
        self.verdict = Verdict.PENDING
        self.doubted = False  # by the latest look, whatever the verdict
        self._parameters = parameters
        self._sum = 0.0
        self._looked_at = -math.inf
        self._spoof_since = math.inf
        self._fair_since = math.inf  # since when each look would have passed as a photo's

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.REAL, Verdict.UNCHECKED)

    @property
    def exposed(self) -> bool:
        """A photo or screen for long enough to raise an alarm, and at the latest look too."""
        lasted = self._looked_at - self._spoof_since
        return self._sum == -BOUND and lasted >= self._parameters.exposed_seconds

    def is_due(self, time: float) -> bool:
        settled = abs(self._sum) == BOUND or self.verdict is Verdict.UNCHECKED
        waited = time - self._looked_at
        return waited > (self._parameters.check_seconds if settled else 0)

    def add(self, chance: float | None, time: float, soft: bool = False) -> None:
        """`chance` is the network's, that the face is real. None if this look can't be judged.

        Doubt that a `soft` view can explain withholds trust, but accuses nobody.
        """
        self.doubted = chance is not None and chance < NEUTRAL
        self._looked_at = time
        if chance is None:
            self.verdict = Verdict.UNCHECKED
            self._sum = 0.0
            self._spoof_since = self._fair_since = math.inf
            return
        step = min(max(_log_odds(chance) - _log_odds(NEUTRAL), -MOST_A_LOOK), MOST_A_LOOK)
        floor = min(self._sum, MOST_A_LOOK - BOUND) if soft and blur_explains(chance) else -BOUND
        self._sum = min(max(self._sum + step, floor), BOUND)
        fair = chance >= ONE_LOOK and self._sum > 0
        self._fair_since = min(self._fair_since, time) if fair else math.inf
        if self._sum >= MOST_A_LOOK:
            self.verdict = Verdict.REAL
        elif self._sum == -BOUND:
            self.verdict = Verdict.SPOOF
        elif self._sum <= 0 and self.passed:
            self.verdict = Verdict.PENDING
        elif time - self._fair_since >= self._parameters.fair_seconds:  # on a slow camera
            self.conclude()
        spoof = self.verdict is Verdict.SPOOF
        self._spoof_since = min(self._spoof_since, time) if spoof else math.inf

    def conclude(self) -> None:
        """No more looks are to be had for now, so the face is judged as a photo would be."""
        if self.verdict is Verdict.PENDING and self._fair_since < math.inf:
            self.verdict = Verdict.REAL

    def jolt(self) -> None:
        """The picture has changed, so the next look is due."""
        if self.passed:
            self._looked_at = -math.inf

    def jump(self) -> None:
        """The picture has jumped, so one look that says "print" is enough to take the name."""
        if self.passed:
            self._sum = min(self._sum, AFTER_A_JUMP)
        self.jolt()

    def distrust(self) -> None:
        """Another face may be here now. It inherits any suspicion, but no trust."""
        self._sum = min(self._sum, 0)
        self._looked_at = -math.inf
        self._fair_since = math.inf
        if self.passed:
            self.verdict = Verdict.PENDING
