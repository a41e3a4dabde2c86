"""The samples of one of the people in a recording, kept few and varied."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Picture
from core.faces import Face
from core.iss.isnn import Strangers, distances
from models.faces.pictures import bounds
from models.faces.samples import Sample, Take

MOST_SAMPLES = 240
SAME_LOOK = 0.99


@dataclass(frozen=True, eq=False)
class Shot:
    sample: Sample
    vectors: Floats  # (views, p)
    look: Floats
    prominence: float


def prominence(picture: Picture, face: Face) -> float:
    """How much the picture is of this face: large, and near the middle."""
    frame = bounds(picture)
    off_centre = math.dist(face.box.centre, frame.centre) / frame.size
    return face.box.size / frame.size / (1 + 4 * off_centre)


def by_prominence(picture: Picture, faces: list[Face]) -> list[Face]:
    """The face that the picture is most of comes first."""
    return sorted(faces, key=lambda face: -prominence(picture, face))


class Candidate:
    def __init__(self) -> None:
        self.shots: list[Shot] = []
        self.seconds = 0.0  # in view

    @property
    def faces(self) -> Floats:
        """One y a sample. (samples, p)"""
        return np.array([shot.vectors[0] for shot in self.shots])

    @property
    def prominence(self) -> float:
        return float(np.median([shot.prominence for shot in self.shots]))

    def has_seen(self, look: Floats) -> bool:
        return any(look @ shot.look > SAME_LOOK for shot in self.shots)

    def likeness(self, y: Floats, strangers: Strangers) -> float:
        """To the nearest sample."""
        faces = self.faces
        nearest = faces[distances(y[None], faces).argmin()]
        return float(strangers.likeness(y[None], nearest[None])[0, 0])

    def add(self, shot: Shot) -> None:
        """When full, the poorer of the two most alike samples goes."""
        self.shots.append(shot)
        if len(self.shots) > MOST_SAMPLES:
            faces = self.faces
            gaps = distances(faces, faces)
            np.fill_diagonal(gaps, np.inf)
            pair = [self.shots[index] for index in divmod(gaps.argmin(), len(gaps))]
            self.shots.remove(min(pair, key=lambda each: each.sample.quality))

    def take(self, source: str) -> Take:
        shots = sorted(self.shots, key=lambda shot: shot.sample.time or 0)
        return Take(source, [shot.sample for shot in shots], [shot.vectors for shot in shots])
