"""What a track's embeddings have shown of who it is.

Stabilities are averaged rather than counted as votes: an average settles, so a stranger who stays
in view has ever less chance of a lucky moment.
"""

import math

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.tracks.observation import Look
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.parameters import Parameters


class Identity:
    def __init__(self, parameters: Parameters) -> None:
        self.y: Floats | None = None  # the mean embedding,
        self._last_y = floats([])  # and the last
        self.seen_clearly = False
        self._parameters = parameters
        self.forget_gallery()

    def forget_gallery(self) -> None:
        self.stabilities: Floats = floats([])  # one for each person, once there is any weight
        self.best = -math.inf  # of those
        self.weight = 0.0
        self.person: int | None = None  # whose name it has earned
        self._added_at = -math.inf
        self._unknown: list[float] = []  # the times of the last clear views, if none matched

    @property
    def is_established(self) -> bool:
        return self.seen_clearly or self.person is not None

    @property
    def stranger_from(self) -> float:
        """The first time at which a further look could make it a stranger."""
        return self._unknown[0] + self._parameters.verdict_seconds if self._unknown else math.inf

    def needed(self, point: OperatingPoint) -> float:
        """A young track needs more for a name, and a named one less, so that it doesn't flicker."""
        if not self.weight:
            return math.inf
        if self.person is not None and self.person == self.stabilities.argmax():
            return point.threshold - point.calibration.hysteresis
        return point.threshold + point.calibration.caution / math.sqrt(self.weight)

    def add(self, look: Look, time: float, point: OperatingPoint) -> None:
        """A usable look that agrees with those so far. Its view may be from before `time`."""
        quality = look.view.quality
        self._average(look.y, look.stabilities, quality.weight, look.view.time)
        self._last_y = look.y
        self.seen_clearly |= quality.clear and not look.faint
        if look.stabilities.max(initial=-math.inf) > point.threshold:
            self._unknown = []
        elif quality.clear:
            self._unknown.append(time)
            del self._unknown[1 : -self._parameters.stranger_views]

    def absorb(self, earlier: Identity) -> None:
        """What the same person showed before they were out of sight."""
        if earlier.y is not None and earlier.weight:
            self._average(
                earlier.y,
                earlier.stabilities,
                earlier.weight,
                max(self._added_at, earlier._added_at),
            )
            self.seen_clearly |= earlier.seen_clearly
            self._unknown = earlier._unknown + self._unknown

    def likeness(self, y: Floats, point: OperatingPoint) -> float:
        if self.y is None:
            return -math.inf
        return float(point.likeness(y[None], np.stack([self.y, self._last_y])).max())

    def agrees(self, look: Look, jumped: bool, point: OperatingPoint) -> bool:
        """Whether this is still the same person. After a jump, the picture doesn't say so."""
        if self.y is None:
            return True
        calibration = point.calibration
        clear = look.view.quality.clear
        # Small steps can lead from one person to another, so a clear view must fit the verdict.
        if self.person is not None:
            own = look.stabilities[self.person]
            # After a jump, a look-alike could be named, but not come near the track's average.
            usual = max(point.threshold, self.stabilities[self.person] - calibration.switch_margin)
            if own > (usual if jumped else calibration.plausible):
                return True
            if clear and own < calibration.doubt:
                return False
        elif clear and self.shows_another(look, point):
            return False
        unbroken = calibration.plausible if clear else calibration.doubt
        return self.likeness(look.y, point) > (calibration.certain if jumped else unbroken)

    def shows_another(self, look: Look, point: OperatingPoint) -> bool:
        """Whether the look alone would earn a name that the earlier ones are far from."""
        if not len(self.stabilities):
            return False
        best = look.stabilities.argmax()
        nameable = point.threshold + point.calibration.caution
        surprising = self.stabilities[best] + point.calibration.switch_margin
        return bool(look.stabilities[best] > max(nameable, surprising))

    def is_stranger(self, point: OperatingPoint, concluded: bool, was_known: bool) -> bool:
        """Clearly nobody who is enrolled."""
        return self.best < point.calibration.plausible and self.stays_unknown(concluded, was_known)

    def stays_unknown(self, concluded: bool, was_known: bool) -> bool:
        """Its clear views earn no name. While more may come, it takes several.

        It takes longest on a track that `was_known`, whose owner may just have stepped into shade.
        """
        if not self._unknown:
            return False
        parameters = self._parameters
        is_plain = len(self._unknown) >= parameters.stranger_views and not was_known
        seconds = parameters.verdict_seconds if is_plain else parameters.slow_verdict_seconds
        return (concluded and not was_known) or self._unknown[-1] - self._unknown[0] >= seconds

    def _average(self, y: Floats, stabilities: Floats, weight: float, time: float) -> None:
        if self.y is None or not self.weight:
            self.y = y
            self.stabilities = stabilities
            self._added_at = time
        fading = math.exp((self._added_at - time) / self._parameters.memory_seconds)
        self.weight = self.weight * fading + weight
        share = weight / self.weight
        self.y = floats(self.y + (y - self.y) * share)
        self.stabilities = floats(self.stabilities + (stabilities - self.stabilities) * share)
        self.best = float(self.stabilities.max(initial=-math.inf))
        self._added_at = time
