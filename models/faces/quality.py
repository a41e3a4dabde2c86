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
LEAST_SHARPNESS, FULL_SHARPNESS = 0.24, 0.4
# The detector's score falls for a bowed or half-hidden face, and further for what is no face.
DOUBTFUL = 0.7
UNSURE = 0.8
SURE = 0.9
LEAST_FACING = 0.02
CLEAR = 0.7
SIDE = 48
LOOK_SIDE = 16


def assess(picture: Picture, face: Detection) -> Quality:
    patch = _patch(picture, face)
    smooth, smoother = (cv2.GaussianBlur(patch, (0, 0), sigma) for sigma in (1, 3))
    # Fine detail against coarse, so that exposure cancels out.
    inner = np.s_[4:-4, 4:-4]  # blurring makes up an edge at the border
    sharpness = _deviation((patch - smooth)[inner]) / (_deviation((smooth - smoother)[inner]) or 1)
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
    clear = not flaw and facing > CLEAR
    return Quality(flaw, 0 if flaw else weight, clear, sharpness, _look(patch))


def look_at(picture: Picture, face: Detection) -> Floats:
    """Quality.look for whatever is in the face's place."""
    return _look(_patch(picture, face))


def _deviation(levels: np.ndarray) -> float:
    return float(cv2.meanStdDev(levels)[1].item())  # less overhead than NumPy at this size


def _patch(picture: Picture, face: Detection) -> Floats:
    return floats(grey(warp(picture, framing(face, SIDE * 1.3, SIDE, level=True), SIDE)))


def _look(patch: Floats) -> Floats:
    look = floats(cv2.resize(patch, (LOOK_SIDE,) * 2, interpolation=cv2.INTER_AREA)).ravel()
    look -= look.mean()
    return floats(look / (np.linalg.norm(look) or 1))
