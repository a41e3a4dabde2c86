"""The YuNet face detector. onnxruntime runs it in little over half of OpenCV's time."""

from functools import lru_cache

import cv2
import numpy as np

from stableface.core.arrays import Picture, floats
from stableface.core.detection import Box, Detection
from stableface.models.engines.networks import DETECTOR
from stableface.models.engines.onnx_session import load_session

STRIDES = (8, 16, 32)
SAME_FACE = 0.3  # the overlap from which two cells' boxes are one face


class YuNet:
    def __init__(self) -> None:
        self._run = load_session(DETECTOR, "yunet")

    def detect(self, picture: Picture, least_score: float) -> list[Detection]:
        """Faces of about 10 to 300 px, the surest first."""
        height, width = picture.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, :, :height, :width] = cv2.split(picture)  # quicker than NumPy's transposing
        scores, places = self._run(padded)
        hits = np.flatnonzero(scores > least_score)
        if not len(hits):
            return []
        cells = _grid(*padded.shape[2:])[hits]
        points = places[hits].reshape(-1, 7, 2).astype(float)
        sides = np.exp(points[:, 1])
        points += cells[:, None, :2]
        points[:, 1] = sides
        return _merged(scores[hits, 0].astype(float), points * cells[:, None, 2:])


@lru_cache(8)
def _grid(height: int, width: int) -> np.ndarray:
    """The column, row and stride of each cell of the outputs."""
    levels = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride)).reshape(2, -1)
        levels.append(np.column_stack([columns, rows, np.full_like(rows, stride)]))
    return np.vstack(levels)


def _merged(scores: np.ndarray, places: np.ndarray) -> list[Detection]:
    """One face for each cluster of cells. A place is a centre, a size and the landmarks (7, 2).

    Averaging the cells steadies the landmarks, which jump when only the best cell counts.
    """
    centres = places[:, 0]
    sizes = places[:, 1]
    boxes = np.concatenate([centres - sizes / 2, sizes], axis=1)
    votes = scores**8
    faces = []
    for best in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, SAME_FACE):
        weights = votes * (np.hypot(*(centres - centres[best]).T) <= sizes[best, 0] / 4)
        place = weights @ places.reshape(len(places), -1) / weights.sum()
        x, y, width, height = place[:4].tolist()
        landmarks = floats(place[4:].reshape(5, 2))
        faces.append(Detection(Box.around((x, y), width, height), landmarks, float(scores[best])))
    return faces
