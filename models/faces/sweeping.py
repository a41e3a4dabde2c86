"""Searching a whole frame for new faces, as seldom as its changes allow."""

import math

import cv2

from core.arrays import Picture
from core.faces import Box, Face
from models.engines.vision import Sides, Vision
from models.faces.footage import Footage
from models.faces.pictures import as_picture

# An empty scene now and then gets a finer sweep, to tell a far face that it is too small.
USUAL, FINE, FINE_SECONDS = Sides(320, 640), Sides(640, 640), 5.0
# Seconds between sweeps: just after a face was lost, while the scene changes, while only the
# people who are being followed move, and regardless.
AFTER_LOSS, WHILE_MOVING, WHILE_THEY_MOVE, WHILE_STILL = 0.06, 0.3, 0.6, 3.0
COLUMNS, ROWS = 64, 48  # of the scene's thumbnail,
CHANGE = 14  # in any cell of which this many grey levels are a change
SHOULDERS = 2.5  # times a face's box


class Sweeper:
    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self.swept_at = self._checked_at = self._finely_swept_at = -math.inf
        self._swept_scene: Picture | None = None

    def complete(self, frame: Footage, faces: list[Face], lost_one: bool) -> list[Face]:
        """The faces that were followed into this frame, and any new ones if a sweep is due."""
        time = frame.time
        if time - self._checked_at < (AFTER_LOSS if lost_one else WHILE_MOVING):
            return faces
        self._checked_at, scene = time, _thumbnail(frame.grey)
        if not lost_one and time - self.swept_at < self._rest(frame, scene, faces):
            return faces
        self.swept_at, self._swept_scene = time, scene
        faces = self._vision.find(frame.picture, USUAL, known=faces)
        if not faces and time - self._finely_swept_at >= FINE_SECONDS:
            faces, self._finely_swept_at = self._vision.find(frame.picture, FINE), time
        return faces

    def _rest(self, frame: Footage, scene: Picture, faces: list[Face]) -> float:
        """How long the last sweep holds good."""
        if self._swept_scene is None:
            return 0
        changed = cv2.absdiff(scene, self._swept_scene) >= CHANGE
        if not changed.any():
            return WHILE_STILL
        height, width = frame.grey.shape
        for face in faces:
            x, y, across, _ = face.box.grown(SHOULDERS)
            body = Box(x * COLUMNS / width, y * ROWS / height, across * COLUMNS / width, 2 * ROWS)
            changed[body.slices()] = False
        return 0 if changed.any() else WHILE_THEY_MOVE


def _thumbnail(grey: Picture) -> Picture:
    dots = cv2.resize(grey, (2 * COLUMNS, 2 * ROWS), interpolation=cv2.INTER_NEAREST)
    return as_picture(cv2.resize(dots, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA))
