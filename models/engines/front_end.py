"""An engine's front end: how a frame becomes faces, and a face a vector x."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Detection, nms
from stableface.core.errors import StablefaceError
from stableface.models.faces.pictures import bounds, framing, inverse, shrunk, similarity, warp

MOST_FACES = 200
PROPOSAL_SCORE = 0.4  # low, as small faces score low, and re-detection checks each
LEAST_SCORE = 0.6  # of a re-detection, for a face that wasn't being tracked


class Sides(NamedTuple):
    """Bounds on the longer side of the copy in which a picture is searched."""

    least: int
    most: int


FOR_PHOTOS = Sides(320, 1280)


class FrontEnd(ABC):
    patch_side: int  # re-detection sees a square of this many pixels,
    patch_face: int  # with the face this large in its middle
    proposal_scale: float  # at which it still finds a face of 40 px
    has_landmarks = False

    @abstractmethod
    def propose(self, picture: Picture, sides: Sides, least_score: float) -> list[Detection]:
        """Rough faces in the whole picture, the surest first."""

    @abstractmethod
    def _detect_in_patch(self, patch: Picture) -> list[Detection]: ...

    @abstractmethod
    def embed(self, picture: Picture, faces: Sequence[Detection], mirrored: bool = False) -> Floats:
        """x for each face. (faces, n)"""

    def redetect(self, picture: Picture, face: Detection) -> Detection | None:
        """The face that is at or near `face` now, found upright and at one fixed size.

        It both tracks a face through video and places it alike in pictures of any resolution.
        """
        matrix = framing(face, self.patch_face, self.patch_side, level=True)
        middle = self.patch_side / 2, self.patch_side / 2
        faces = self._detect_in_patch(warp(picture, matrix, self.patch_side))
        faces = [each for each in faces if each.box.size > self.patch_face / 2]
        if not faces:
            return None
        nearest = min(faces, key=lambda each: math.dist(each.box.centre, middle))
        found = nearest.moved(inverse(matrix))
        return found if found.box.covers(bounds(picture)) > 0.4 else None

    def detect(self, picture: Picture, sides: Sides = FOR_PHOTOS) -> list[Detection]:
        return self.place(picture, self.propose(picture, sides, PROPOSAL_SCORE))

    def place(
        self, picture: Picture, rough: Sequence[Detection], known: Sequence[Detection] = ()
    ) -> list[Detection]:
        """Those proposals that prove to be faces, other than the `known` ones."""
        if len(rough) > MOST_FACES:
            raise StablefaceError(
                f"The picture has more than {MOST_FACES} faces, which is the limit. Crop it."
            )
        new = nms([*known, *rough])[len(known) :]
        placed = [self.redetect(picture, face) for face in new]
        found = [face for face in placed if face and face.score >= LEAST_SCORE]
        return nms([*known, *found])[len(known) :]


def central(picture: Picture, faces: Sequence[Detection]) -> Detection | None:
    middle = bounds(picture).centre
    return min(faces, key=lambda face: math.dist(face.box.centre, middle), default=None)


def search_scale(size: tuple[int, int], scale: float, sides: Sides) -> float:
    return min(max(scale, sides.least / max(size)), sides.most / max(size), 1)


def search_copy(picture: Picture, scale: float, sides: Sides) -> tuple[Picture, Floats]:
    """A smaller copy to detect in, and the matrix that takes its faces back to the picture."""
    scale = search_scale((picture.shape[1], picture.shape[0]), scale, sides)
    return shrunk(picture, scale), similarity(1 / scale, -0.5 - 0.5j, -0.5 - 0.5j)
