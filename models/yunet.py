"""The YuNet face detector. onnxruntime runs it in little over half of OpenCV's time."""

import cv2
import numpy as np

from core.arrays import Picture, floats
from core.faces import Box, Face
from models.networks import DETECTOR
from models.runtime import Runner

STRIDES = (8, 16, 32)
SAME_FACE = 0.3  # the overlap from which two cells' boxes are one face


def for_any_size(published: bytes) -> bytes:
    """The file declares 640 × 640, though the network is convolutional throughout."""
    import onnx

    model = onnx.load_model_from_string(published)
    _, _, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param, width.dim_param = "height", "width"
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    del model.graph.value_info[:]
    return bytes(model.SerializeToString())


class YuNet:
    def __init__(self) -> None:
        self._run = Runner(DETECTOR, for_any_size)

    def detect(self, picture: Picture, least_score: float) -> list[Face]:
        """Faces of about 10 to 300 px, the surest first."""
        height, width = picture.shape[:2]
        padded = np.zeros((1, 3, height + -height % 32, width + -width % 32), np.float32)
        padded[0, :, :height, :width] = picture.transpose(2, 0, 1)
        outputs = self._run(padded)  # classes, objectness, boxes, landmarks; each at three strides

        cells = []
        for level, stride in enumerate(STRIDES):
            classes, objectness, boxes, landmarks = (each[0] for each in outputs[level::3])
            score = np.sqrt(classes * objectness)
            if len(hits := np.flatnonzero(score > least_score)):
                rows, columns = np.divmod(hits, padded.shape[3] // stride)
                corners = np.column_stack([columns, rows])
                sides = np.exp(boxes[hits, 2:])
                origins = corners + boxes[hits, :2] - sides / 2
                places = np.hstack([origins, sides, np.tile(corners, 5) + landmarks[hits]])
                cells.append(np.hstack([score[hits], places * stride]))
        return _merged(np.vstack(cells)) if cells else []


def _merged(cells: np.ndarray) -> list[Face]:
    """One face for each cluster of cells (score, box, landmarks).

    Averaging the cells steadies the landmarks, which jump when only the best cell counts.
    """
    scores, boxes = cells[:, 0], cells[:, 1:5]
    centres = boxes[:, :2] + boxes[:, 2:] / 2
    faces = []
    for best in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, SAME_FACE):
        near = np.linalg.norm(centres - centres[best], axis=1) <= boxes[best, 2] / 4
        weights = scores[near] ** 8
        place = weights @ cells[near, 1:] / weights.sum()
        box, landmarks = Box(*place[:4].tolist()), floats(place[4:].reshape(5, 2))
        faces.append(Face(box, landmarks, float(scores[best])))
    return faces
