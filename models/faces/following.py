"""Following faces through video cheaply: a close look at each, and now and then a sweep."""

import math
from dataclasses import dataclass

import cv2

from core.arrays import Floats, Picture
from core.faces import Face, distinct
from core.tracks.tracking import Track, Tracker
from models.engines.vision import Sides, Vision
from models.faces.pictures import as_picture
from models.faces.quality import Quality, assess, look_at

# An empty scene now and then gets a finer sweep, to tell a far face that it is too small.
USUAL_SWEEP, FINE_SWEEP, FINE_SWEEP_SECONDS = Sides(320, 640), Sides(640, 640), 5.0
# Seconds between sweeps: just after a face was lost, while the scene changes, and regardless.
SWEEP_AFTER_LOSS, SWEEP_WHILE_MOVING, SWEEP_WHILE_STILL = 0.06, 0.3, 3.0
CHANGE = 14  # grey levels, in any cell of the scene's thumbnail
STEADY_LOOK, SEAMLESS_LOOK, STEADY_SECONDS = 0.8, 0.89, 0.35
ELBOW_ROOM = 1.3  # times its box: what the engines see of a face


@dataclass(frozen=True)
class Followed:
    track: int
    face: Face
    quality: Quality
    time: float
    crowded: bool  # another face is in, or has just vanished into, its surroundings
    continuity: float  # how much it looks like the track's last frame, up to 1

    @property
    def steady(self) -> bool:
        return self.continuity > STEADY_LOOK

    @property
    def seamless(self) -> bool:
        """Two people who face the camera in the same light can pass for steady, but not this."""
        return self.continuity > (SEAMLESS_LOOK if self.quality.clear else STEADY_LOOK)


class Follower:
    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self._tracker = Tracker()
        self.latest: dict[int, Followed] = {}  # for every track that may yet come back
        self._looks: dict[int, Floats] = {}  # in the last frame, unless their thread was broken
        self._time = self._checked_at = self._swept_at = self._finely_swept_at = -math.inf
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
            faces = self._vision.find(picture, USUAL_SWEEP, known=faces)
            if not faces and time - self._finely_swept_at >= FINE_SWEEP_SECONDS:
                faces, self._finely_swept_at = self._vision.find(picture, FINE_SWEEP), time
        before, looks = self.latest, self._looks if time - self._time <= STEADY_SECONDS else {}
        self._time, self.latest, self._looks = time, {}, {}
        in_view = self._tracker.update(faces, time)
        for track in self._tracker.tracks:
            last, look = before.get(track.id), looks.get(track.id)
            if track in in_view:
                self.latest[track.id] = found = self._followed(picture, track, last, look)
                self._looks[track.id] = found.quality.look
            elif last:
                self.latest[track.id] = last
                if look is not None and (place := look_at(picture, last.face)) @ look > STEADY_LOOK:
                    self._looks[track.id] = place
        return [self.latest[track.id] for track in in_view]

    def _followed(
        self, picture: Picture, track: Track, last: Followed | None, look: Floats | None
    ) -> Followed:
        quality, room = assess(picture, track.face), track.face.box.grown(ELBOW_ROOM)
        crowded = any(
            room.covers(other.face.box) > 0.05
            for other in self._tracker.tracks
            if other is not track
        )
        continuity = 0.0
        if last and look is not None and not crowded:
            continuity = float(quality.look @ look)
            if continuity <= SEAMLESS_LOOK:  # a detector's guesses jump, so try the old place too
                continuity = max(continuity, float(look_at(picture, last.face) @ look))
        return Followed(track.id, track.face, quality, track.seen_at, crowded, continuity)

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
