"""Motion-gated detection: searching a whole frame for new faces, as seldom as its changes allow."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Picture
from stableface.core.detection import Box, Detection
from stableface.models.engines.front_end import FrontEnd, Sides
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import as_picture

# An empty scene that has changed gets a finer search, to tell a far face that it is too small.
USUAL = Sides(320, 640)
FINE = Sides(640, 640)
FINE_SECONDS = 5.0
# Seconds between searches: just after a face was lost, while the scene changes, and while only the
# people who are being tracked move;
AFTER_LOSS = 0.06
WHILE_MOVING = 0.3
WHILE_THEY_MOVE = 0.6
ONCE_STILL, WHILE_STILL = 3.0, 20.0  # after the last change, and from then on
COLUMNS, ROWS = 64, 48  # of the scene's thumbnail,
CHANGE, CHANGE_IN_THE_DARK = 14, 6  # in any cell of which this many grey levels are a change
SHOULDERS = 2.5  # times a face's box


class MotionGatedDetector:
    def __init__(self, front_end: FrontEnd) -> None:
        self._front_end = front_end
        self.detected_at = self._checked_at = self._changed_at = (
            self._finely_detected_at
        ) = -math.inf
        self._detected_scene: Picture | None = None

    def rests(self, time: float, lost_one: bool = False) -> bool:
        """Whether it is too soon even to see if anything has changed."""
        return time - self._checked_at < (AFTER_LOSS if lost_one else WHILE_MOVING)

    def complete(self, frame: Frame, faces: list[Detection], lost_one: bool) -> list[Detection]:
        """The faces that were tracked into this frame, and any new ones if a search is due."""
        time = frame.time
        if self.rests(time, lost_one):
            return faces
        self._checked_at = time
        scene = _thumbnail(frame.grey)
        changes = self._changes(scene)
        if changes.any():
            self._changed_at = time
            rest = 0 if _beyond(faces, changes, frame.grey) else WHILE_THEY_MOVE
        else:
            rest = ONCE_STILL if self.detected_at <= self._changed_at else WHILE_STILL
        if not lost_one and time - self.detected_at < rest:
            return faces
        self.detected_at = time
        self._detected_scene = scene
        faces = self._front_end.detect(frame.picture, USUAL, known=faces)
        since_fine = time - self._finely_detected_at
        if not faces and since_fine >= FINE_SECONDS and self._changed_at > self._finely_detected_at:
            faces = self._front_end.detect(frame.picture, FINE)
            self._finely_detected_at = time
        return faces

    def _changes(self, scene: Picture) -> NDArray[np.bool]:
        """The cells that differ from the last search's."""
        if self._detected_scene is None:
            return np.ones(scene.shape, bool)
        least = min(CHANGE, max(CHANGE_IN_THE_DARK, cv2.mean(scene)[0] / 4))
        return np.asarray(cv2.absdiff(scene, self._detected_scene) >= least)


def _beyond(faces: list[Detection], changes: NDArray[np.bool], grey: Picture) -> bool:
    """Whether anything has changed but these people's heads and the bodies below them."""
    (height, width) = grey.shape
    others = changes.copy()
    for face in faces:
        x, y, across, _ = face.box.grown(SHOULDERS)
        body = Box(x * COLUMNS / width, y * ROWS / height, across * COLUMNS / width, 2 * ROWS)
        others[body.slices()] = False
    return bool(others.any())


def _thumbnail(grey: Picture) -> Picture:
    dots = cv2.resize(grey, (2 * COLUMNS, 2 * ROWS), interpolation=cv2.INTER_NEAREST)
    return as_picture(cv2.resize(dots, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA))
