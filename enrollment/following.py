"""Following faces through video cheaply: a close look at each, and now and then a sweep."""

import math
from dataclasses import dataclass

import cv2

from core.arrays import Floats, Picture
from core.faces import Face, distinct
from core.tracking import Track, Tracker
from enrollment.quality import Quality, assess, look_at
from models.pictures import as_picture
from models.vision import Vision

SWEEP_SIDE = 640
# Seconds between sweeps: just after a face was lost, while the scene changes, and regardless.
SWEEP_AFTER_LOSS, SWEEP_WHILE_MOVING, SWEEP_WHILE_STILL = 0.06, 0.3, 3.0
CHANGE = 14  # grey levels, in any cell of the scene's thumbnail
STEADY_LOOK, STEADY_SECONDS = 0.8, 0.35
ELBOW_ROOM = 1.3  # times its box: what the engines see of a face


@dataclass(frozen=True)
class Followed:
    track: int
    face: Face
    quality: Quality
    time: float
    crowded: bool  # another face is in, or has just vanished into, its surroundings
    steady: bool  # it is surely the face that the track had a moment ago


class Follower:
    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self._tracker = Tracker()
        self.latest: dict[int, Followed] = {}  # for every track that may yet come back
        self._looks: dict[int, Floats] = {}  # in the last frame, unless their thread was broken
        self._time = self._swept_at = self._checked_at = -math.inf
        self._swept_scene: Picture | None = None

    def update(self, picture: Picture, time: float) -> list[Followed]:
        """The faces in this frame."""
        faces, lost_one = [], False
        for track in sorted(self._tracker.tracks, key=lambda each: -each.seen_at):
            if face := self._vision.look_closer(picture, track.face):
                faces.append(face)
            elif track.seen_at == self._time:
                lost_one = True
        faces = distinct(faces)
        if self._sweep_is_due(picture, time, lost_one):
            faces = self._vision.find(picture, SWEEP_SIDE, known=faces)
        before, looks = self.latest, self._looks if time - self._time <= STEADY_SECONDS else {}
        self._time, self.latest, self._looks = time, {}, {}
        in_view = self._tracker.update(faces, time)
        for track in self._tracker.tracks:
            last, look = before.get(track.id), looks.get(track.id)
            # The old place is compared too, because a detector's guesses jump in a poor view.
            place = look_at(picture, last.face) if last and look is not None else None
            if track in in_view:
                self.latest[track.id] = found = self._followed(picture, track, look, place)
                self._looks[track.id] = found.quality.look
            elif last:
                self.latest[track.id] = last
                if place is not None and _alike(look, place):
                    self._looks[track.id] = place
        return [self.latest[track.id] for track in in_view]

    def _followed(
        self, picture: Picture, track: Track, look: Floats | None, place: Floats | None
    ) -> Followed:
        """`look` is the track's in the last frame, and `place` that of the same spot now."""
        quality, room = assess(picture, track.face), track.face.box.grown(ELBOW_ROOM)
        crowded = any(
            room.covers(other.face.box) > 0.05
            for other in self._tracker.tracks
            if other is not track
        )
        steady = not crowded and (_alike(look, quality.look) or _alike(look, place))
        return Followed(track.id, track.face, quality, track.seen_at, crowded, steady)

    def _sweep_is_due(self, picture: Picture, time: float, lost_one: bool) -> bool:
        if time - self._checked_at < (SWEEP_AFTER_LOSS if lost_one else SWEEP_WHILE_MOVING):
            return False
        self._checked_at = time
        dots = cv2.resize(picture, (128, 96), interpolation=cv2.INTER_NEAREST)
        scene = as_picture(cv2.resize(dots, (64, 48), interpolation=cv2.INTER_AREA))
        still = (
            self._swept_scene is not None and cv2.absdiff(scene, self._swept_scene).max() < CHANGE
        )
        if still and not lost_one and time - self._swept_at < SWEEP_WHILE_STILL:
            return False
        self._swept_at, self._swept_scene = time, scene
        return True


def _alike(one: Floats | None, other: Floats | None) -> bool:
    return one is not None and other is not None and float(one @ other) > STEADY_LOOK
