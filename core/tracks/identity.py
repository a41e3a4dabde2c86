"""Whether a track still shows the same person, and when that is worth another look."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from stableface.core.arrays import Floats
from stableface.core.iss.naming import Calibration
from stableface.core.tracks.evidence import Evidence

GRACE_SECONDS = 0.15  # outlasts one bad frame, but not another person
# Seconds between the descriptions of an unbroken track, if its look has changed and if it hasn't.
UNDECIDED_PACE, DECIDED_PACE = (0.075, 0.25), (0.3, 1.5)
SAME_LOOK = 0.88
ENOUGH_WEIGHT, ENOUGH_LOOKS = 3, 12  # to decide on a name, and on none
STRANGER_SECONDS, STRANGER_VIEWS = 1.5, 4  # from the first clear view to the last, and how many


@dataclass(frozen=True)
class Scale:
    """What stabilities mean, for one gallery at one strictness."""

    calibration: Calibration
    threshold: float
    likeness: Callable[[Floats, Floats], Floats]  # between faces: (a, p), (b, p) → (a, b)


class Glimpse(NamedTuple):
    """What a frame shows of a face before it is described."""

    time: float
    look: Floats  # a thumbnail of unit length
    weight: float  # its quality, 0 to 1
    clear: bool  # it faces the camera squarely enough for one description to be believed
    seamless: bool  # the picture has not jumped since the last frame
    jolted: bool = False  # it has changed more than a moving head usually makes it


@dataclass
class Identity:
    """What is known of the person on a track. It starts afresh when they change."""

    evidence: Evidence = field(default_factory=Evidence)
    y: Floats | None = None  # (1, p): the last description that agreed,
    described: Glimpse | None = None  # and how the face looked then
    broken: bool = False  # the picture has jumped since then
    trusted_at: float = -math.inf
    doubted: bool = False
    unknown_since: float = math.inf  # the first of the clear views that matched nobody,
    unknown_views: int = 0  # and how many there have been in a row

    def is_due(self, glimpse: Glimpse) -> bool:
        """Describing costs far more than following, so a settled track gets less of it."""
        if self.described is None or self.doubted or glimpse.jolted or not glimpse.seamless:
            return True
        evidence, changed = self.evidence, glimpse.look @ self.described.look < SAME_LOOK
        weighty = evidence.weight >= ENOUGH_WEIGHT
        if evidence.looks >= ENOUGH_LOOKS or (weighty and evidence.person is not None):
            soon, later = DECIDED_PACE
        else:
            soon, later = UNDECIDED_PACE
            changed |= not weighty and glimpse.weight > 0  # there is more to learn from any look
        return glimpse.time - self.described.time >= (soon if changed else later)

    def agrees(self, glimpse: Glimpse, y: Floats, stabilities: Floats, scale: Scale) -> bool:
        """Whether this is still the same person."""
        if self.y is None:
            return True
        calibration, evidence, unbroken = scale.calibration, self.evidence, not self.broken
        # Small steps can lead from one person to another, so a clear view must fit the verdict.
        if evidence.person is not None:
            own = stabilities[evidence.person]
            # After a jump, a look-alike could be named, but not come near the track's average.
            usual = max(
                scale.threshold, evidence.stabilities[evidence.person] - calibration.surprise
            )
            if own > (calibration.plausible if unbroken else usual):
                return True
            if glimpse.clear and own < calibration.doubt:
                return False
        elif glimpse.clear and len(evidence.stabilities):
            best = stabilities.argmax()
            nameable = scale.threshold + calibration.caution
            if stabilities[best] > max(nameable, evidence.stabilities[best] + calibration.surprise):
                return False
        likeness = scale.likeness(y, self.y)[0, 0]
        if unbroken and not glimpse.clear:  # the picture vouches for it more than its description
            comparable = glimpse.weight and self.described and self.described.weight
            return not comparable or bool(likeness > calibration.doubt)
        return bool(likeness > (calibration.plausible if unbroken else calibration.certain))

    def accept(self, glimpse: Glimpse, y: Floats, stabilities: Floats, scale: Scale) -> None:
        self.evidence.add(stabilities, glimpse.weight, glimpse.time)
        self.y, self.described, self.trusted_at = y, glimpse, glimpse.time
        self.broken = self.doubted = False
        if stabilities.max(initial=-math.inf) > scale.threshold:
            self.unknown_since, self.unknown_views = math.inf, 0
        elif glimpse.clear:
            self.unknown_since = min(self.unknown_since, glimpse.time)
            self.unknown_views += 1

    def outlasts_doubt(self, time: float, clear: bool = False) -> bool:
        """Note a look that disagrees. False once it can't be a bad frame any more.

        That is at the second `clear` view of somebody else, or when the grace runs out.
        """
        again, self.doubted = self.doubted, True
        return not (again and clear) and time - self.trusted_at <= GRACE_SECONDS

    def is_stranger(self, scale: Scale) -> bool:
        """Clearly nobody who is enrolled: blurred frames and a turned head don't count."""
        return (
            self.described is not None
            and self.unknown_views >= STRANGER_VIEWS
            and self.described.time - self.unknown_since >= STRANGER_SECONDS
            and self.evidence.best < scale.calibration.plausible
        )
