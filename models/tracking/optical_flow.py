"""Sparse optical flow around a face, from its latest view back to an earlier frame.

Points and shifts are x + iy, in face widths from the upright face's centre.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.tracks.observation import Observation
from stableface.models.faces.pictures import as_picture, bounds, shrunk

FACE = 48  # pixels, at most
WINDOW = 13  # pixels
MOST_CORNERS = 120
LEAST_CONTRAST = 3  # grey levels, which noise reaches
MISMATCH = 20  # of a point's two windows, from which they show different things
ERROR, ERROR_PER_MISMATCH = 0.02, 0.014  # pixels; more than noise makes a still picture shift

Points = NDArray[np.complex128]


class Shifts(NamedTuple):
    """Of those points that were found again."""

    points: Points
    by: Points
    error: Floats  # how far off each may be

    def where(self, wanted: NDArray[np.bool]) -> Shifts:
        return Shifts(self.points[wanted], self.by[wanted], self.error[wanted])


class Plane(NamedTuple):
    """How a flat thing has moved."""

    matrix: Floats  # (2, 3)
    error: float

    @classmethod
    def of_most(cls, shifts: Shifts, fewest: int) -> Plane | None:
        if len(shifts.points) < fewest:
            return None
        ends = _pairs(shifts.points), _pairs(shifts.points + shifts.by)
        matrix, _ = cv2.estimateAffinePartial2D(*ends, method=cv2.LMEDS)
        if matrix is None:
            return None
        misses = np.abs(cls(floats(matrix), 0).shifts(shifts.points) - shifts.by)
        return cls(floats(matrix), float(np.median(misses)))

    def shifts(self, points: Points) -> Points:
        return _points(_pairs(points) @ self.matrix[:, :2].T + self.matrix[:, 2]) - points


class Flow:
    def __init__(self, view: Observation, earlier: Observation, reach: float) -> None:
        """Within `reach` times the face's box."""
        face = view.face
        region = face.box.grown(reach).within(bounds(view.frame.grey))
        scale = min(1, FACE / face.box.size)
        self._picture, before = (
            shrunk(each.frame.grey[region.slices()], scale) for each in (view, earlier)
        )
        self._normalised = _contrast_normalised(self._picture), _contrast_normalised(before)
        self._centre = (face.place - complex(region.x, region.y)) * scale
        self._unit = scale * face.box.size * face.down / abs(face.down) / 1j
        self.face_shift = (earlier.face.place - face.place) * scale / self._unit  # of its box

    def shifts(self, points: Points, expected: complex = 0) -> Shifts:
        if not len(points):
            return Shifts(points, points, floats([]))
        start, guess = (_pairs((points + by) * self._unit + self._centre) for by in (0, expected))
        end, found, mismatch = cv2.calcOpticalFlowPyrLK(
            *self._normalised,
            start,
            guess,
            winSize=(WINDOW, WINDOW),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        is_found = (found[:, 0] > 0) & (mismatch[:, 0] < MISMATCH)
        pixels_off = ERROR + ERROR_PER_MISMATCH * np.where(is_found, mismatch[:, 0], 0)
        error = pixels_off / abs(self._unit)
        return Shifts(points, self._from_pixels(end) - points, floats(error)).where(is_found)

    def corners(self) -> Points:
        found = cv2.goodFeaturesToTrack(self._normalised[0], MOST_CORNERS, 0.15, WINDOW / 2)
        return self._from_pixels(found)

    def straight_edges(self) -> Points:
        """(n, 2): the ends of each."""
        found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, 1).detect(self._picture)[0]
        return self._from_pixels(found).reshape(-1, 2)

    def _from_pixels(self, pixels: np.ndarray | None) -> Points:
        places = _points(np.reshape([] if pixels is None else pixels, (-1, 2)))
        return (places - self._centre) / self._unit


def _pairs(points: Points) -> Floats:
    return floats(np.stack([points.real, points.imag], axis=1))


def _points(pairs: np.ndarray) -> Points:
    return np.asarray(pairs[:, 0] + 1j * pairs[:, 1], np.complex128)


def _contrast_normalised(picture: Picture) -> Picture:
    """With the light taken out, so that a lamp or a shadow is not taken for motion."""
    levels = floats(cv2.GaussianBlur(picture, (3, 3), 0))
    detail = levels - cv2.blur(levels, (7, 7))
    contrast = cv2.blur(np.abs(detail), (WINDOW, WINDOW))
    return as_picture(cv2.convertScaleAbs(detail / (contrast + LEAST_CONTRAST), alpha=64, beta=128))
