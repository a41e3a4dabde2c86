"""Which face in this frame is which face of the last one, by where they are."""

import itertools
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from stableface.core.detection import Detection
from stableface.core.tracks.track import Track

LEAST_IOU = 0.2
KEEP_SECONDS = 1.0  # a face that is back within this time keeps its track

T = TypeVar("T", bound=Track)


class IouTracker(Generic[T]):
    def __init__(self, new_track: Callable[[int, Detection, float], T]) -> None:
        self.tracks: list[T] = []
        self._new_track = new_track
        self._ids = itertools.count(1)

    def update(self, faces: Sequence[Detection], time: float) -> list[T]:
        """The track of each face, in the faces' order. The best overlaps are paired first."""
        self.tracks = [each for each in self.tracks if 0 <= time - each.seen_at <= KEEP_SECONDS]
        pairs = [
            (iou, index, track)
            for index, face in enumerate(faces)
            for track in self.tracks
            if (iou := face.box.iou(track.face.box)) >= LEAST_IOU
        ]
        found: dict[int, T] = {}
        for _, index, track in sorted(pairs, key=lambda pair: -pair[0]):
            if index not in found and track not in found.values():
                found[index] = track
                track.face = faces[index]
                track.seen_at = time
        for index, face in enumerate(faces):
            if index not in found:
                found[index] = self._new_track(next(self._ids), face, time)
                self.tracks.append(found[index])
        return [found[index] for index in range(len(faces))]
