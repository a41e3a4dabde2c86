"""The YuNet face detector. onnxruntime runs it in little over half of OpenCV's time."""

from functools import lru_cache

import cv2
import numpy as np

from stableface.core.arrays import Picture, floats
from stableface.core.detection import Box, Detection
from stableface.models.engines.networks import DETECTOR
from stableface.models.engines.onnx_session import OnnxSession

STRIDES = (8, 16, 32)
SAME_FACE = 0.3  # the overlap from which two cells' boxes are one face


class YuNet:
    def __init__(self) -> None:
        self._run = OnnxSession(DETECTOR, "yunet")

    def detect(self, picture: Picture, least_score: float) -> list[Detection]:
        """Faces of about 10 to 300 px, the surest first."""
        height, width = picture.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, :, :height, :width] = picture.transpose(2, 0, 1)
        outputs = self._run(padded)  # each of four kinds at three strides
        classes, objectness, boxes, landmarks = (
            np.concatenate(outputs[kind : kind + 3], axis=1)[0] for kind in (0, 3, 6, 9)
        )
        scores = np.sqrt(classes * objectness)[:, 0]
        hits = np.flatnonzero(scores > least_score)
        grid = _grid(*padded.shape[2:])[hits]
        corners = grid[:, :2]
        sides = np.exp(boxes[hits, 2:])
        points = (corners[:, None] + landmarks[hits].reshape(-1, 5, 2)).reshape(-1, 10)
        places = np.concatenate([corners + boxes[hits, :2] - sides / 2, sides, points], axis=1)
        return _merged(scores[hits].astype(float), places * grid[:, 2:])


@lru_cache(8)
def _grid(height: int, width: int) -> np.ndarray:
    """The column, row and stride of each cell of the outputs."""
    levels = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride)).reshape(2, -1)
        levels.append(np.column_stack([columns, rows, np.full_like(rows, stride)]))
    return np.vstack(levels)


def _merged(scores: np.ndarray, places: np.ndarray) -> list[Detection]:
    """One face for each cluster of cells. A place is a box, then the landmarks.

    Averaging the cells steadies the landmarks, which jump when only the best cell counts.
    """
    boxes = places[:, :4]
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    faces = []
    for best in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, SAME_FACE):
        near = np.hypot(*(centres - centres[best]).T) <= boxes[best, 2] / 4
        weights = scores[near] ** 8
        place = weights @ places[near] / weights.sum()
        box = Box(*place[:4].tolist())
        landmarks = floats(place[4:].reshape(5, 2))
        faces.append(Detection(box, landmarks, float(scores[best])))
    return faces
