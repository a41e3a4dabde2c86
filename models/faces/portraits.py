"""How well a sample would serve as its person's portrait."""

import math

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.models.faces.pictures import grey, similarity, warp
from stableface.models.faces.samples import BLANK, Sample

# The face is levelled, with its eyes this far apart, on the middle row of the patch.
EYES_APART = 40
WIDTH, HEIGHT = 80, 56
EYE_REGIONS = np.s_[23:34, 13:28], np.s_[23:34, 52:67]
WIDE_OPEN = 0.45  # a closed eye gives under 0.15
EYES_IN_BOX = 0.31, 0.39  # across and down, for a detector that has no landmarks
USUAL_PITCH = 5  # degrees
TURN = 30  # degrees, at which the score has fallen to a third
BLOCK = np.ones((12, 12), np.uint8)
BLANKED = 0.01  # so that any whole picture comes first


def portrait_score(sample: Sample) -> float:
    """From 0 to 1, and only for ranking one person's samples. A damaged picture gets 0."""
    try:
        picture = sample.picture()
    except OSError:
        return 0
    patch = _around_the_eyes(grey(picture), sample.face)
    score = sample.quality * _facing(sample.face) * _symmetry(patch) * _eyes(patch)
    return score * (BLANKED if _has_blanked_block(picture) else 1)


def _around_the_eyes(picture: Picture, face: Detection) -> Floats:
    x, y, width, height = face.box
    across, down = EYES_IN_BOX
    eyes = [complex(x + share * width, y + down * height) for share in (across, 1 - across)]
    if face.landmarks is not None:
        eyes = [complex(*each) for each in face.landmarks[:2].tolist()]
    turn = EYES_APART / (eyes[1] - eyes[0] or 1)
    matrix = similarity(turn, sum(eyes) / 2, complex(WIDTH - 1, HEIGHT) / 2)
    return floats(warp(picture, matrix, WIDTH, HEIGHT))


def _facing(face: Detection) -> float:
    yaw, pitch = face.pose or (0, USUAL_PITCH)
    nod = (pitch - USUAL_PITCH) / 1.4  # it reads differently by person, so it counts less
    away = math.hypot(yaw, nod, face.roll)
    return math.exp(-((away / TURN) ** 2))


def _symmetry(patch: Floats) -> float:
    """It tells a turned head where there are no landmarks. Light from one side doesn't count."""
    detail = patch - cv2.blur(patch, (15, 15))
    return float(1 + (detail * detail[:, ::-1]).sum() / (np.square(detail).sum() + 1)) ** 2 / 4


def _eyes(patch: Floats) -> float:
    """Open and sharp. An iris curves the brightness both ways, and a closed lid only downwards."""
    curvatures = (np.square(cv2.Sobel(patch, -1, *order, ksize=5)) for order in ((2, 0), (0, 2)))
    across, down = (sum(float(each[eye].mean()) for eye in EYE_REGIONS) for each in curvatures)
    openness = min(1, across / (across + down + 1) / WIDE_OPEN)
    return openness * math.tanh(math.sqrt(across) / (float(patch.mean()) + 1))


def _has_blanked_block(picture: Picture) -> bool:
    blank = np.full(3, BLANK)
    return bool(cv2.erode(cv2.inRange(picture, blank, blank), BLOCK).any())
