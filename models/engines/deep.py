"""The `deep` engine's front end: YuNet finds faces, and SFace turns them into x."""

from collections.abc import Sequence

import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.models.engines.front_end import FrontEnd, Sides, search_copy
from stableface.models.engines.networks import EMBEDDER
from stableface.models.engines.onnx_session import load_session
from stableface.models.engines.yunet import YuNet
from stableface.models.faces.pictures import similarity, warp

CHIP_SIDE = 112
OUTPUTS = 128
# Where SFace expects YuNet's five points, as x + iy.
CHIP_POINTS = np.array([38.2946, 73.5318, 56.0252, 41.5493, 70.7299]) + 1j * np.array(
    [51.6963, 51.5014, 71.7366, 92.3655, 92.2041]
)
LARGEST_FACE = 256  # that YuNet is trusted with


def chip(picture: Picture, face: Detection) -> Picture:
    """The face as SFace expects it, by the least-squares similarity of its landmarks."""
    assert face.landmarks is not None
    points = face.landmarks[:, 0] + 1j * face.landmarks[:, 1]
    origin = points.mean()
    target = CHIP_POINTS.mean()
    spokes = points - origin
    turn = np.vdot(spokes, CHIP_POINTS - target) / (np.vdot(spokes, spokes) or 1)
    return warp(picture, similarity(turn or 1, origin, target), CHIP_SIDE)


class DeepFrontEnd(FrontEnd):
    patch_side = 96
    patch_face = 64
    proposal_scale = 0.5  # at 14 px YuNet misses half of all faces
    has_landmarks = True

    def __init__(self) -> None:
        self._detector = YuNet()
        self._embedder = load_session(EMBEDDER, "sface")

    def propose(self, picture: Picture, sides: Sides, least_score: float) -> list[Detection]:
        copy, back = search_copy(picture, self.proposal_scale, sides)
        faces = [face.moved(back) for face in self._detector.detect(copy, least_score)]
        if min(copy.shape[:2]) > LARGEST_FACE:  # a face could be too large at this scale
            faces += self.propose(picture, Sides(1, max(copy.shape[:2]) // 4), least_score)
        return faces

    def _detect_in_patch(self, patch: Picture) -> list[Detection]:
        return self._detector.detect(patch, 0.5)

    def embed(self, picture: Picture, faces: Sequence[Detection], mirrored: bool = False) -> Floats:
        # One at a time: a batch is no faster, and holds its memory for good.
        chips = (chip(picture, face)[:, :: -1 if mirrored else 1] for face in faces)
        return floats([self._embedder(each[None]) for each in chips]).reshape(-1, OUTPUTS)
