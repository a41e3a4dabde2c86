"""Whether a track shows a person in the flesh, from a network's chance for each look.

The looks' log-odds are summed between two bounds. So a weak camera's real face gets there in a few
frames, one odd frame changes nothing, and hours in the flesh buy a print only a moment.
"""

import math
from enum import Enum, auto
from typing import NamedTuple

from stableface.core.tracks.parameters import Parameters

NEUTRAL = 0.15  # prints score near 0, and real faces anywhere above
PLAINLY_A_PRINT = 0.01
ONE_LOOK = 0.35  # what a photo needs, which gets no second
# In log-odds
AFTER_A_JUMP, MOST_A_LOOK, BOUND = 2.0, 5.0, 8.0
MOST_AT_FIRST = 3.0  # so that a second look can show a device's edges
PLAINLY_A_SCREEN = -2.0
DEVICE_EDGE = -5.0  # no veto, since a chair's back can move with a head too


class Verdict(Enum):
    PENDING = auto()
    REAL = auto()
    SPOOF = auto()
    UNCHECKED = auto()  # it can't be judged, or nobody asked


class ScreenSigns(NamedTuple):
    """What the extra looks find."""

    margin: float = math.inf  # the log-odds that the face is on no screen
    has_edge: bool = False  # a straight one has moved with it


NOT_SOUGHT = ScreenSigns()


def edge_matters(screen_margin: float) -> bool:
    return PLAINLY_A_SCREEN < screen_margin < MOST_AT_FIRST - DEVICE_EDGE


def passes_at_one_look(chance: float, screen_margin: float) -> bool:
    return chance >= ONE_LOOK and screen_margin > 0


def blur_explains(chance: float) -> bool:
    """A little blur makes a real face look like a print, but not as plainly as a print does."""
    return chance > PLAINLY_A_PRINT


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-5), 1 - 1e-5)
    return math.log(chance / (1 - chance))


class Liveness:
    def __init__(self, parameters: Parameters) -> None:
        self.verdict = Verdict.PENDING
        self.doubted = False  # by the latest look, whatever the verdict
        self.is_proven = False  # by the extra looks for screens too, with no jump since
        self._parameters = parameters
        self._sum = 0.0
        self._is_settled = False  # another look would tell the same
        self._is_outdated = False  # the picture has changed since the last
        self._looked_at = self._edge_at = -math.inf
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

    def is_due(self, time: float, guards_name: bool = True) -> bool:
        """A face that has passed is checked in haste only where a name rests on that."""
        waited = time - self._looked_at
        if self.passed and not guards_name:
            return waited > self._parameters.unnamed_check_seconds
        return self._is_outdated or waited > self._parameters.check_pace[self._is_settled]

    def add(
        self, chance: float | None, time: float, soft: bool = False, signs: ScreenSigns = NOT_SOUGHT
    ) -> None:
        """`chance` is the network's, that the face is real. None if this look can't be judged.

        Doubt that a `soft` view or an odd room can explain withholds trust, but accuses nobody.
        """
        waited = math.inf if self._is_outdated else time - self._looked_at
        self._looked_at = time
        self._is_outdated = False
        if chance is None:
            self.verdict = Verdict.UNCHECKED
            self.doubted = self.is_proven = False
            self._is_settled = True
            self._sum = 0.0
            self._spoof_since = self._fair_since = math.inf
            return
        margin, is_screen = self._weigh(signs, time, waited)
        step = min(log_odds(chance) - log_odds(NEUTRAL), margin, MOST_A_LOOK)
        self.doubted = step < 0
        is_print = chance < NEUTRAL and not (soft and blur_explains(chance))
        floor = -BOUND if is_print or is_screen else min(self._sum, MOST_A_LOOK - BOUND)
        self._sum = min(max(self._sum + max(step, -MOST_A_LOOK), floor), BOUND)
        self._is_settled = abs(self._sum) == BOUND or (self._sum == floor and not soft)
        fair = passes_at_one_look(chance, margin) and self._sum > 0
        self._fair_since = min(self._fair_since, time) if fair else math.inf
        self._decide(time)
        spoof = self.verdict is Verdict.SPOOF
        self._spoof_since = min(self._spoof_since, time) if spoof else math.inf

    def conclude(self) -> None:
        """No more looks are to be had for now, so the face is judged as a photo would be."""
        if self.verdict is Verdict.PENDING and self._fair_since < math.inf:
            self.verdict = Verdict.REAL

    def jolt(self) -> None:
        """The picture has changed, so the next look is due."""
        self._is_outdated |= self.passed

    def jump(self) -> None:
        """The picture has jumped, so one look that says "print" is enough to take the name."""
        if self.passed:
            self._sum = min(self._sum, AFTER_A_JUMP)
            self.is_proven = False
        self.jolt()

    def distrust(self) -> None:
        """Another face may be here now. It inherits any suspicion, but no trust."""
        self._sum = min(self._sum, 0)
        self._looked_at = -math.inf
        self._fair_since = math.inf
        self.is_proven = False
        if self.passed:
            self.verdict = Verdict.PENDING

    def _weigh(self, signs: ScreenSigns, time: float, waited: float) -> tuple[float, bool]:
        """Their log-odds, and whether they accuse. An edge shows only while the hand moves."""
        if signs is NOT_SOUGHT:
            return math.inf, False
        had_edge = time - self._edge_at < self._parameters.coast_seconds
        if signs.has_edge:
            self._edge_at = time
        margin = signs.margin + DEVICE_EDGE * (had_edge or signs.has_edge)
        plain = margin if had_edge and signs.has_edge else signs.margin
        if 2 * self._parameters.check_pace[0] < waited < math.inf:
            margin *= 2  # a slow camera has fewer looks, which are less alike
        return min(margin, MOST_AT_FIRST), plain < PLAINLY_A_SCREEN

    def _decide(self, time: float) -> None:
        if self._sum >= MOST_A_LOOK:
            self.verdict = Verdict.REAL
            self.is_proven = True
        elif self._sum == -BOUND:
            self.verdict = Verdict.SPOOF
        elif self._sum <= 0 and self.passed:
            self.verdict = Verdict.PENDING
        elif time - self._fair_since >= self._parameters.fair_seconds:  # on a slow camera
            self.conclude()
        self.is_proven &= self.passed
