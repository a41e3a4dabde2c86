"""Finding the faces of a photo that lies on its side or upside down, with no tag to say so."""

from typing import NamedTuple

from stableface.core.arrays import Picture
from stableface.core.detection import Box, Detection
from stableface.models.engines.front_end import FrontEnd
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.pictures import turned

SURELY_UPRIGHT = 0.91  # the detector's score; it gives faces that are upside down up to 0.9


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

    def clarity(view: Upright) -> float:
        surest = sorted(view.faces, key=lambda face: face.score)[-1:]
        return float(spec.clarity(spec.space.project(front_end.embed(view.picture, surest))).sum())

    rivals = []
    for quarters in (1, 3, 2):
        other = turned(picture, 90 * quarters)
        rivals.append(Upright(other, front_end.detect(other), quarters))
    best = max(rivals, key=lambda view: view.score)
    if best.score > given.score and clarity(best) > max(clarity(given), spec.tuning.least_clarity):
        return best
    return given
