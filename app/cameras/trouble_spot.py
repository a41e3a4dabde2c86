"""Noticing a part of the picture that keeps raising alarms, as a television does."""

from collections import deque

from stableface.core.detection import Box
from stableface.core.zones import lies_in

ALARMS = 3
MEMORY_SECONDS = 2 * 3600
MOST_REMEMBERED = 50
SPOT = 2.5  # times a face's box


class TroubleSpot:
    def __init__(self) -> None:
        self.box: Box | None = None  # in pixels; any thread may read it
        self._alarms: deque[tuple[float, Box]] = deque(maxlen=MOST_REMEMBERED)

    def alarm(self, face: Box, time: float) -> None:
        """A `spoof` or `stranger` was raised there."""
        spot = face.grown(SPOT)
        self._alarms.append((time, spot))
        near = [
            each
            for raised_at, each in self._alarms
            if time - raised_at <= MEMORY_SECONDS and lies_in(each, [spot])
        ]
        if len(near) >= ALARMS:
            self.box = Box.enclosing(near)

    def arrival(self, face: Box) -> None:
        """Where somebody who is enrolled comes in is a door, which must not be ignored."""
        elsewhere = (each for each in self._alarms if not lies_in(face, [each[1]]))
        self._alarms = deque(elsewhere, maxlen=MOST_REMEMBERED)
        if self.box and lies_in(face, [self.box]):
            self.box = None
