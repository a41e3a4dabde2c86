"""Where a tracked face will be: a constant-velocity filter. Places are x + iy, in pixels."""

import math

from stableface.core.detection import Detection
from stableface.core.tracks.parameters import Parameters


class Motion:
    """The detector places a face well, so only the velocity is smoothed."""

    def __init__(self, face: Detection, time: float, parameters: Parameters) -> None:
        self.face = face
        self.time = time
        self._velocity: complex | None = None
        self._parameters = parameters

    @property
    def speed(self) -> float:
        """In face widths a second."""
        return abs(self._velocity or 0) / self.face.box.size

    def update(self, face: Detection, time: float) -> None:
        if elapsed := time - self.time:
            step = (face.place - self.face.place) / elapsed
            kept = math.exp(-elapsed / self._parameters.smoothing_seconds)
            known = self._velocity
            self._velocity = step if known is None else step + kept * (known - step)
        self.face = face
        self.time = time

    def shift(self, time: float) -> complex:
        """Expected since the last sighting. A face that stays away isn't carried on for ever."""
        return (self._velocity or 0) * min(time - self.time, self._parameters.conclude_seconds)

    def predicted(self, time: float) -> Detection:
        return self.face.shifted(self.shift(time))

    def spread(self, time: float) -> float:
        """How many face widths from its predicted place it can have got."""
        elapsed = time - self.time
        unchecked = self._parameters.top_speed * elapsed
        if self._velocity is None:
            return unchecked
        return min(unchecked, self._parameters.acceleration * elapsed**2 / 2)
