"""How well a sample would serve as its person's portrait."""

import math

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.models.faces.pictures import as_picture, similarity, warp
from stableface.models.faces.samples import BLANK, SIDE, Sample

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
    decoded = cv2.imdecode(np.frombuffer(sample.jpeg or b" ", np.uint8), cv2.IMREAD_GRAYSCALE)
    if decoded is None or decoded.shape != (SIDE, SIDE):
        return 0
    picture = as_picture(decoded)
    patch = _around_the_eyes(picture, sample.face)
    score = sample.quality * _facing(sample.face) * _symmetry(patch) * _eyes(patch)
    # A coloured wall can be as bright as the blank. Only then are the colours worth decoding.
    is_blanked = _has_block(picture == BLANK) and _has_block((sample.picture() == BLANK).all(2))
    return score * (BLANKED if is_blanked else 1)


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


def _has_block(mask: np.ndarray) -> bool:
    return bool(cv2.erode(as_picture(mask), BLOCK).any())
