"""Whether a track shows a person in the flesh, from a network's chance for each look.

The looks' log-odds are summed between two bounds. So a weak camera's real face gets there in a few
frames, one odd frame changes nothing, and hours in the flesh buy a print only a moment.
"""

import math
from collections.abc import Callable
from enum import Enum, auto

from stableface.core.tracks.observation import Observation

NEUTRAL = 0.15  # prints score near 0, and real faces anywhere above
ONE_LOOK = 0.35  # what a photo needs, which gets no second
AFTER_A_JUMP, MOST_A_LOOK, BOUND = 2.0, 5.0, 8.0  # in log-odds
SETTLED = 0.45  # seconds between looks while they agree with the verdict
EXPOSED_SECONDS = 0.8

ChanceReal = Callable[[], float | None]


class Verdict(Enum):
    PENDING = auto()
    REAL = auto()
    SPOOF = auto()
    UNCHECKED = auto()  # it can't be judged, or nobody asked


def at_one_look(chance: float | None) -> Verdict:
    if chance is None:
        return Verdict.UNCHECKED
    return Verdict.REAL if chance >= ONE_LOOK else Verdict.SPOOF


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


class Liveness:
    def __init__(self) -> None:
        self.verdict = Verdict.PENDING
        self.doubted = False  # by the latest look, whatever the verdict
        self._sum = 0.0
        self._looked_at = -math.inf
        self._spoof_since = math.inf

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.REAL, Verdict.UNCHECKED)

    @property
    def exposed(self) -> bool:
        """A photo or screen for long enough to raise an alarm, and at the latest look too."""
        return self._sum == -BOUND and self._looked_at - self._spoof_since >= EXPOSED_SECONDS

    def is_due(self, time: float) -> bool:
        settled = abs(self._sum) == BOUND or self.verdict is Verdict.UNCHECKED
        return not settled or time - self._looked_at >= SETTLED

    def observe(self, view: Observation, chance_real: ChanceReal | None) -> None:
        """Look if that is due, or the picture has changed. With no check, the face is waived."""
        if not chance_real:
            self.add(None, view.time)
        elif self.is_due(view.time) or view.jolted or not view.seamless:
            if view.quality.weight and not view.seamless:
                self.jump()
            self.add(chance_real(), view.time)

    def add(self, chance: float | None, time: float) -> None:
        """`chance` is the network's, that the face is real. None if this look can't be judged."""
        self.doubted = chance is not None and chance < NEUTRAL
        if chance is None:
            self.verdict = Verdict.UNCHECKED
            self._sum = 0.0
            self._looked_at = time
            self._spoof_since = math.inf
            return
        step = min(max(_log_odds(chance) - _log_odds(NEUTRAL), -MOST_A_LOOK), MOST_A_LOOK)
        self._sum = min(max(self._sum + step, -BOUND), BOUND)
        self._looked_at = time
        if self._sum >= MOST_A_LOOK:
            self.verdict = Verdict.REAL
        elif self._sum == -BOUND:
            self.verdict = Verdict.SPOOF
        elif self._sum <= 0 and self.passed:
            self.verdict = Verdict.PENDING
        spoof = self.verdict is Verdict.SPOOF
        self._spoof_since = min(self._spoof_since, time) if spoof else math.inf

    def jump(self) -> None:
        """The picture has jumped, so one look that says "print" is enough to take the name."""
        if self.passed:
            self._sum = min(self._sum, AFTER_A_JUMP)

    def distrust(self) -> None:
        """Another face may be here now. It inherits any suspicion, but no trust."""
        self._sum = min(self._sum, 0)
        self._looked_at = -math.inf
        if self.passed:
            self.verdict = Verdict.PENDING
