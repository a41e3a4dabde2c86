"""Which way up faces are: all of a photo that has no tag to say so, or one in a video."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

from stableface.core.arrays import Picture
from stableface.core.detection import Box, Detection
from stableface.models.engines.front_end import FrontEnd
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.pictures import similarity, turned
from stableface.models.faces.quality import SMALLEST

SURELY_UPRIGHT = 0.91  # the detector's score; it gives faces that are upside down up to 0.9
SURELY_TURNED = 0.87  # each turn that is tried is another chance for a thing to pass for a face
SETTLED, ANOTHER_WAY = 8, 25  # degrees of roll
MOST_STEPS = 5


class Upright(NamedTuple):
    picture: Picture
    faces: list[Detection]  # in that picture
    quarters: int = 0  # by which it was turned clockwise

    @property
    def score(self) -> float:
        return max((face.score for face in self.faces), default=0)

    def box(self, face: Detection) -> Box:
        """Where the face is in the photo as it was given."""
        box = face.box
        (height, width) = self.picture.shape[:2]
        for _ in range(self.quarters):
            box = Box(box.y, width - box.x - box.width, box.height, box.width)
            height, width = width, height
        return box


def find_upright(picture: Picture, front_end: FrontEnd, spec: EngineSpec) -> Upright:
    """The photo is turned only if the detector and the embedding both prefer it so."""
    given = Upright(picture, front_end.detect(picture))
    if given.score >= SURELY_UPRIGHT:
        return given

    rivals = []
    for quarters in (1, 3, 2):
        other = turned(picture, 90 * quarters)
        rivals.append(Upright(other, front_end.detect(other), quarters))
    return _preferred(given, rivals, front_end, spec)


def right_way_up(
    picture: Picture, face: Detection, front_end: FrontEnd, spec: EngineSpec
) -> Detection:
    """The detector also finds faces that lie on their side or upside down, but misreads them."""
    if face.roll > ANOTHER_WAY:
        face = _levelled(picture, face, front_end) or face
    if face.score >= SURELY_UPRIGHT or face.box.size < SMALLEST:
        return face
    rivals = [
        Upright(picture, [found])
        for found in _turns(picture, face, front_end)
        if abs(found.turn_from(face.down)) > ANOTHER_WAY
    ]
    return _preferred(Upright(picture, [face]), rivals, front_end, spec).faces[0]


def turned_face(picture: Picture, hint: Detection, front_end: FrontEnd) -> Detection | None:
    """The face, if any, that the detector only just noticed because it isn't upright."""
    upright = Detection(hint.box)  # its landmarks are guesses
    found = max(_turns(picture, upright, front_end), key=lambda face: face.score, default=None)
    return found if found and found.score >= SURELY_TURNED else None


def _turns(picture: Picture, face: Detection, front_end: FrontEnd) -> Iterator[Detection]:
    """What is found in its place when it is turned by each further sixth of a circle."""
    for sixth in range(1, 6):
        turning = similarity(cmath.rect(1, sixth * math.pi / 3), face.place, face.place)
        if found := _levelled(picture, face.moved(turning), front_end):
            yield found


def _levelled(picture: Picture, face: Detection, front_end: FrontEnd) -> Detection | None:
    """The detector sees only part of a head's roll, so it is asked until it sees no more."""
    for _ in range(MOST_STEPS):
        found = front_end.redetect(picture, face)
        if not found or abs(found.turn_from(face.down)) < SETTLED:
            return found
        face = found
    return face


def _preferred(
    given: Upright, rivals: list[Upright], front_end: FrontEnd, spec: EngineSpec
) -> Upright:
    def clarity(view: Upright) -> float:
        surest = sorted(view.faces, key=lambda face: face.score)[-1:]
        return float(spec.clarity(spec.space.project(front_end.embed(view.picture, surest))).sum())

    best = max(rivals, key=lambda view: view.score, default=given)
    if best.score > given.score and clarity(best) > max(clarity(given), spec.tuning.least_clarity):
        return best
    return given
