"""Telling a camera's strangers apart, so that one who looks away and back is not news again.

An embedding is held in memory only, and only while its stranger is about.
"""

import itertools

from stableface.core.arrays import Floats
from stableface.core.tracks.identity import OperatingPoint
from stableface.core.tracks.track import Track

MOST_REMEMBERED = 50


class RecentStrangers:
    def __init__(self) -> None:
        self._known: dict[int, tuple[Floats, float]] = {}  # y and last seen; the latest comes last
        self._numbers = itertools.count(1)

    def number(self, track: Track, point: OperatingPoint) -> int | None:
        """Which stranger the track shows, if it clearly shows one in the flesh."""
        y = track.identity.y
        if y is None or not (track.liveness.passed and track.identity.is_stranger(point)):
            return None
        if track.stranger is None:
            track.stranger = self._recall(y, track.seen_at, point) or next(self._numbers)
        first_y, _ = self._known.pop(track.stranger, (y, 0))
        self._known[track.stranger] = first_y, track.seen_at
        if len(self._known) > MOST_REMEMBERED:
            del self._known[next(iter(self._known))]
        return track.stranger

    def forget(self, before: float) -> None:
        self._known = {number: each for number, each in self._known.items() if each[1] >= before}

    def _recall(self, y: Floats, time: float, point: OperatingPoint) -> int | None:
        for number, (known, seen_at) in reversed(self._known.items()):
            if seen_at < time and point.likeness(y, known)[0, 0] > point.threshold:
                return number
        return None
