"""Telling a camera's strangers apart, so that one who looks away and back is not news again.

An embedding is held in memory only, and only while its stranger is about.
"""

import itertools

from stableface.core.arrays import Floats
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.track import Track

MOST_REMEMBERED = 50


class RecentStrangers:
    def __init__(self) -> None:
        self._known: dict[int, tuple[Floats, float]] = {}  # y and last seen; the latest comes last
        self._numbers = itertools.count(1)

    def number(self, track: Track, point: OperatingPoint) -> int | None:
        """Which stranger the track shows, if it clearly shows one in the flesh."""
        y = track.identity.y
        is_stranger = track.identity.is_stranger(point, track.concluded, track.matched)
        if y is None or not (track.is_live and is_stranger):
            return None
        if track.stranger is None:
            track.stranger = self._recall(y, track, point) or next(self._numbers)
        self._known.pop(track.stranger, None)
        self._known[track.stranger] = y, track.seen_at
        if len(self._known) > MOST_REMEMBERED:
            del self._known[next(iter(self._known))]
        return track.stranger

    def forget(self, before: float) -> None:
        self._known = {number: each for number, each in self._known.items() if each[1] >= before}

    def _recall(self, y: Floats, track: Track, point: OperatingPoint) -> int | None:
        """One who was in view at the same time can only be a reflection, which is more alike."""
        for number, (known, seen_at) in reversed(self._known.items()):
            least = point.threshold if seen_at < track.born_at else point.calibration.certain
            if point.likeness_of(y, known) > least:
                return number
        return None
