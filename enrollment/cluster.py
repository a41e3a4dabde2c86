"""The samples of one of the people in some video or photos, kept few and varied."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.core.iss.isnn import Cohort, directions, distances
from stableface.core.quality import Quality
from stableface.models.engines.engine import Engine
from stableface.models.faces.pictures import bounds
from stableface.models.faces.samples import Sample, Take, cut_sample

MOST_SAMPLES = 240
SAME_LOOK = 0.99
HEAD = 2  # times the face's box
MIDDLE_BONUS = 0.17
DOMINANT = 1.4  # times as prominent as another face in the picture, to be its subject

# One picture: its source, and the seconds into it. Two faces in one picture are two people.
Moment = tuple[str, float]


@dataclass(frozen=True, eq=False)
class Shot:
    sample: Sample
    vectors: Floats  # (views, p); none if the engine can make nothing of the face
    quality: Quality
    prominence: float
    beside: bool = False  # in a picture that is clearly of somebody else

    @cached_property
    def y(self) -> Floats:
        """Between a photo and its mirror image."""
        return floats(self.vectors.mean(axis=0))


def prominence(picture: Picture, face: Detection) -> float:
    """How much the picture is of this face: large, and not pushed out of the frame.

    Standing in the middle counts for little, as somebody in every group does.
    """
    frame = bounds(picture)
    head = face.box.grown(HEAD)
    most_shown = min(head.width, frame.width) * min(head.height, frame.height)
    off_centre = math.dist(face.box.centre, frame.centre) / frame.size
    whole = head.within(frame).area / most_shown
    return face.box.size / frame.size * whole**2 / (1 + min(off_centre / 2, MIDDLE_BONUS))


def shoot(
    engine: Engine,
    picture: Picture,
    face: Detection,
    everyone: Sequence[Detection],
    quality: Quality,
    time: float | None = None,
) -> Shot:
    others = [other for other in everyone if other is not face]
    sample = cut_sample(picture, face, others, time, quality.weight)
    return Shot(sample, engine.vectors(sample), quality, prominence(picture, face))


class Cluster:
    def __init__(self, shots: Iterable[Shot] = (), moments: Iterable[Moment] = ()) -> None:
        self.shots = list(shots)
        self.moments = set(moments)  # in which they were in view

    @classmethod
    def joining(cls, parts: Iterable[Cluster]) -> Cluster:
        whole = cls()
        for part in parts:
            whole.absorb(part)
        return whole

    @property
    def faces(self) -> Floats:
        """One y a sample. (samples, p)"""
        return np.array([shot.y for shot in self.shots])

    @property
    def prominence(self) -> float:
        return float(np.median([shot.prominence for shot in self.shots]))

    @property
    def is_beside(self) -> bool:
        return all(shot.beside for shot in self.shots)

    @property
    def is_stand_in(self) -> bool:
        """In video: mostly behind somebody who gave no samples, and who was probably meant."""
        return sum(shot.beside for shot in self.shots) > len(self.shots) / 2

    def has_met(self, other: Cluster) -> bool:
        return not self.moments.isdisjoint(other.moments)

    def outshines(self, rival: Cluster) -> bool:
        """Size says who is meant only where both are in the same pictures."""
        together = len(self.moments & rival.moments) > len(rival.moments) / 2
        return together and self.prominence >= DOMINANT * rival.prominence

    def has_seen(self, look: Floats) -> bool:
        return any(look @ shot.quality.look > SAME_LOOK for shot in self.shots)

    def likeness(self, y: Floats, cohort: Cohort) -> float:
        """To the nearest sample."""
        faces = directions(self.faces)
        nearest = faces[(faces @ y).argmax()]
        return float(cohort.likeness(y[None], nearest[None])[0, 0])

    def add(self, shot: Shot) -> None:
        """When full, the poorer of the two most alike samples goes."""
        self.shots.append(shot)
        if len(self.shots) > MOST_SAMPLES:
            faces = directions(self.faces)
            gaps = distances(faces, faces)
            np.fill_diagonal(gaps, np.inf)
            pair = [self.shots[index] for index in divmod(gaps.argmin(), len(gaps))]
            self.shots.remove(min(pair, key=lambda each: each.sample.quality))

    def absorb(self, other: Cluster) -> None:
        self.moments |= other.moments
        for shot in other.shots:
            self.add(shot)

    def take(self, source: str) -> Take:
        shots = sorted(self.shots, key=lambda shot: shot.sample.time or 0)
        return Take(source, [shot.sample for shot in shots], [shot.vectors for shot in shots])
