"""Whether a track still shows the same person, and when that is worth another look."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from stableface.core.arrays import Floats
from stableface.core.iss.naming import Calibration
from stableface.core.tracks.evidence import Evidence
from stableface.core.tracks.observation import Observation

GRACE_SECONDS = 0.15  # outlasts one bad frame, but not another person
# Seconds between the embeddings of an unbroken track, if its look has changed and if it hasn't.
UNDECIDED_PACE, DECIDED_PACE = (0.075, 0.25), (0.3, 1.5)
SAME_LOOK = 0.88
ENOUGH_WEIGHT, ENOUGH_LOOKS = 3, 12  # to decide on a name, and on none
STRANGER_SECONDS, STRANGER_VIEWS = 1.5, 4  # from the first clear view to the last, and how many


@dataclass(frozen=True)
class OperatingPoint:
    """What stabilities mean, for one gallery at one strictness."""

    calibration: Calibration
    threshold: float
    likeness: Callable[[Floats, Floats], Floats]  # between faces: (a, p), (b, p) → (a, b)


@dataclass
class Identity:
    """What is known of the person on a track. It starts afresh when they change."""

    evidence: Evidence = field(default_factory=Evidence)
    y: Floats | None = None  # (1, p): the last embedding that agreed,
    embedded: Observation | None = None  # and how the face looked then
    broken: bool = False  # the picture has jumped since then
    trusted_at: float = -math.inf
    doubted: bool = False
    unknown_since: float = math.inf  # the first of the clear views that matched nobody,
    unknown_views: int = 0  # and how many there have been in a row

    def is_due(self, view: Observation) -> bool:
        """Embedding costs far more than tracking, so a settled track gets less of it."""
        if self.embedded is None or self.doubted or view.jolted or not view.seamless:
            return True
        evidence = self.evidence
        changed = view.quality.look @ self.embedded.quality.look < SAME_LOOK
        weighty = evidence.weight >= ENOUGH_WEIGHT
        if evidence.looks >= ENOUGH_LOOKS or (weighty and evidence.person is not None):
            soon, later = DECIDED_PACE
        else:
            soon, later = UNDECIDED_PACE
            changed |= (
                not weighty and view.quality.weight > 0
            )  # there is more to learn from any look
        return view.time - self.embedded.time >= (soon if changed else later)

    def agrees(
        self, view: Observation, y: Floats, stabilities: Floats, point: OperatingPoint
    ) -> bool:
        """Whether this is still the same person."""
        if self.y is None:
            return True
        calibration = point.calibration
        evidence = self.evidence
        unbroken = not self.broken
        # Small steps can lead from one person to another, so a clear view must fit the verdict.
        if evidence.person is not None:
            own = stabilities[evidence.person]
            # After a jump, a look-alike could be named, but not come near the track's average.
            usual = max(
                point.threshold, evidence.stabilities[evidence.person] - calibration.switch_margin
            )
            if own > (calibration.plausible if unbroken else usual):
                return True
            if view.quality.clear and own < calibration.doubt:
                return False
        elif view.quality.clear and len(evidence.stabilities):
            best = stabilities.argmax()
            nameable = point.threshold + calibration.caution
            if stabilities[best] > max(
                nameable, evidence.stabilities[best] + calibration.switch_margin
            ):
                return False
        likeness = point.likeness(y, self.y)[0, 0]
        if unbroken and not view.quality.clear:  # the picture says more than its embedding
            comparable = view.quality.weight and self.embedded and self.embedded.quality.weight
            return not comparable or bool(likeness > calibration.doubt)
        return bool(likeness > (calibration.plausible if unbroken else calibration.certain))

    def accept(
        self, view: Observation, y: Floats, stabilities: Floats, point: OperatingPoint
    ) -> None:
        self.evidence.add(stabilities, view.quality.weight, view.time)
        self.y = y
        self.embedded = view
        self.trusted_at = view.time
        self.broken = self.doubted = False
        if stabilities.max(initial=-math.inf) > point.threshold:
            self.unknown_since = math.inf
            self.unknown_views = 0
        elif view.quality.clear:
            self.unknown_since = min(self.unknown_since, view.time)
            self.unknown_views += 1

    def outlasts_doubt(self, time: float, clear: bool = False) -> bool:
        """Note a look that disagrees. False once it can't be a bad frame any more.

        That is at the second `clear` view of somebody else, or when the grace runs out.
        """
        again = self.doubted
        self.doubted = True
        return not (again and clear) and time - self.trusted_at <= GRACE_SECONDS

    def is_stranger(self, point: OperatingPoint) -> bool:
        """Clearly nobody who is enrolled: blurred frames and a turned head don't count."""
        return (
            self.embedded is not None
            and self.unknown_views >= STRANGER_VIEWS
            and self.embedded.time - self.unknown_since >= STRANGER_SECONDS
            and self.evidence.best < point.calibration.plausible
        )
