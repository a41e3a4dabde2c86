"""The `classic` engine's front end, as in the paper: a rough crop, and its pixels as x."""

import threading
from collections.abc import Sequence
from importlib import resources

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box, Detection
from stableface.models.engines.front_end import FrontEnd, Sides, search_copy
from stableface.models.faces.pictures import grey, similarity, warp

ROWS, COLUMNS = 55, 42
CROP_WIDTH = 0.8  # of the cascade's square, which leaves out the background


def pixel_vector(crop: Picture) -> Floats:
    """The paper's preprocessing of a grey crop: equalised, mean 0, variance 1."""
    pixels = floats(cv2.equalizeHist(crop).ravel())
    return floats((pixels - pixels.mean()) / (pixels.std() or 1))


def rough_crop(picture: Picture, face: Detection) -> Picture:
    scale = COLUMNS / (CROP_WIDTH * face.box.size)
    matrix = similarity(scale / face.turn, face.place, complex(COLUMNS / 2, ROWS / 2))
    return grey(warp(picture, matrix, COLUMNS, ROWS))


class ClassicFrontEnd(FrontEnd):
    patch_side = 64
    patch_face = 36
    proposal_scale = 0.55  # makes the face as large as the cascade's window

    def __init__(self) -> None:
        # Handed over as text, because OpenCV can't open non-ASCII paths on Windows.
        xml = resources.files("cv2").joinpath("data/haarcascade_frontalface_alt2.xml").read_text()
        storage = cv2.FileStorage(xml, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        self._cascade = cv2.CascadeClassifier()
        self._cascade.read(storage.getFirstTopLevelNode())
        self._lock = threading.Lock()  # the cascade keeps its working state in itself

    def propose(self, picture: Picture, sides: Sides, least_score: float) -> list[Detection]:
        copy, back = search_copy(picture, self.proposal_scale, sides)
        pad = min(copy.shape[:2]) // 8  # the cascade needs to see around a tightly cropped face
        padded = cv2.copyMakeBorder(grey(copy), pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        with self._lock:
            boxes, votes = self._cascade.detectMultiScale2(padded, 1.2, 2)
        unpad = similarity(1, complex(pad, pad), 0)
        faces = (Detection(Box(*map(float, boxes[index]))) for index in np.argsort(votes)[::-1])
        return [face.moved(unpad).moved(back) for face in faces]

    def _detect_in_patch(self, patch: Picture) -> list[Detection]:
        """The raw hits, averaged by their strength: steadier than the cascade's own grouping."""
        with self._lock:
            hits, _, strengths = self._cascade.detectMultiScale3(
                grey(patch), 1.08, 0, minSize=(24, 24), maxSize=(46, 46), outputRejectLevels=True
            )
        if len(hits) < 3:
            return []
        boxes = np.asarray(hits, float)
        # Loose boxes hit too. Counted in full, they would make a followed box grow and grow.
        weights = np.exp(np.ravel(strengths) - np.max(strengths)) / boxes[:, 2] ** 2
        return [Detection(Box(*np.average(boxes, axis=0, weights=weights).tolist()))]

    def embed(self, picture: Picture, faces: Sequence[Detection], mirrored: bool = False) -> Floats:
        crops = (rough_crop(picture, face)[:, :: -1 if mirrored else 1] for face in faces)
        return floats([pixel_vector(crop) for crop in crops]).reshape(-1, ROWS * COLUMNS)
