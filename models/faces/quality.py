"""Whether a face is good enough to learn or to name, and if not, why."""

import math

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.core.quality import Flaw, Quality
from stableface.models.faces.pictures import framing, grey, warp

SMALLEST, FULL_SIZE = 30, 80  # pixels
# Darkness is judged by the detail that is left, never by brightness, which would refuse dark skin.
LEAST_CONTRAST = 3.5  # the standard deviation of the grey levels
LEAST_SHARPNESS, FULL_SHARPNESS = 0.32, 0.48
SOFTENED_WHEN_SMALLEST = 0.85  # by being enlarged to the patch
# The detector's score falls for a bowed or half-hidden face, and further for what is no face.
DOUBTFUL = 0.7
UNSURE = 0.8
SURE = 0.9
LEAST_FACING = 0.02
CLEAR = 0.7
SIDE = 48
LOOK_SIDE = 16
FACE_IN_PATCH = 1.3 * SIDE
_ANGLES = np.linspace(0, np.pi, 8, endpoint=False)
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)
# From the derivatives x, y, xx, xy and yy to the first and second along each direction.
_SLOPES = floats(np.column_stack([_COS, _SIN]) / 8)
_BENDS = floats(np.column_stack([_COS**2, 2 * _COS * _SIN, _SIN**2]) / 4)


def assess(picture: Picture, face: Detection) -> Quality:
    patch = _patch(picture, face)
    smooth = floats(cv2.GaussianBlur(patch, (0, 0), 1))
    enlarged = np.interp(face.box.size, [SMALLEST, FACE_IN_PATCH], [SOFTENED_WHEN_SMALLEST, 1])
    sharpness = _sharpness(smooth) / float(enlarged)
    yaw, pitch = np.clip(face.pose or (0, 0), -90, 90).tolist()
    flaws = {
        Flaw.TOO_SMALL: face.box.size < SMALLEST,
        Flaw.TOO_DARK: _deviation(smooth) < LEAST_CONTRAST,
        Flaw.BLURRED: sharpness < LEAST_SHARPNESS,
        Flaw.UNCLEAR: face.score < DOUBTFUL,
    }
    flaw = next((flaw for flaw, present in flaws.items() if present), None)
    facing = (math.cos(math.radians(yaw)) * math.cos(math.radians(pitch))) ** 2
    facing *= float(np.interp(face.score, [UNSURE, SURE], [0.05, 1]))
    weight = max(facing, LEAST_FACING)
    weight *= min(1, face.box.size / FULL_SIZE) * min(1, sharpness / FULL_SHARPNESS)
    sure = face.score >= UNSURE
    return Quality(flaw, 0 if flaw else weight, sure, facing > CLEAR, sharpness, _look(patch))


def look_at(picture: Picture, face: Detection) -> Floats:
    """Quality.look for whatever is in the face's place."""
    return _look(_patch(picture, face))


def _sharpness(smooth: Floats) -> float:
    """Fine detail against coarse, so that exposure cancels out.

    It is taken along the direction that has least, since motion smears only one.
    """
    inner = np.s_[8:-8, 8:-8]  # without the face's outline, which says more of the backdrop

    def spread(mixes: Floats, *orders: tuple[int, int]) -> Floats:
        derivatives = floats([cv2.Sobel(smooth, -1, *order)[inner].ravel() for order in orders])
        derivatives -= derivatives.mean(axis=1, keepdims=True)
        return floats(((mixes @ (derivatives @ derivatives.T)) * mixes).sum(axis=1))

    bends = spread(_BENDS, (2, 0), (1, 1), (0, 2))
    slopes = spread(_SLOPES, (1, 0), (0, 1))
    return math.sqrt(max(0, (bends / (slopes + 1e-6)).min()))


def _deviation(levels: np.ndarray) -> float:
    return float(cv2.meanStdDev(levels)[1].item())  # less overhead than NumPy at this size


def _patch(picture: Picture, face: Detection) -> Floats:
    return floats(grey(warp(picture, framing(face, FACE_IN_PATCH, SIDE, level=True), SIDE)))


def _look(patch: Floats) -> Floats:
    look = floats(cv2.resize(patch, (LOOK_SIDE,) * 2, interpolation=cv2.INTER_AREA)).ravel()
    look -= look.mean()
    return floats(look / (np.linalg.norm(look) or 1))
