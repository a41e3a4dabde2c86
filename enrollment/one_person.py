"""One person under one name: the check that every way into the gallery shares."""

from collections.abc import Sequence

import numpy as np

from stableface.core.arrays import Floats, evenly, floats
from stableface.core.errors import StablefaceError
from stableface.models.engines.spec import EngineSpec
from stableface.models.gallery.snapshot import Snapshot

FACES_COMPARED = 24


class DifferentPeople(StablefaceError):
    """The user may overrule it: they know who it is, and the engine only what they look like."""

    def __init__(self, source: str, name: str) -> None:
        super().__init__(
            f"The face in {source} doesn't look like {name} closely enough, so nothing was saved."
        )


def likeness(left: Sequence[Floats], right: Sequence[Floats], spec: EngineSpec) -> Floats:
    """Between the mean faces of sets, each (count, p). (left, right)"""
    centres = (floats([each.mean(axis=0) for each in side]) for side in (left, right))
    return spec.cohort.likeness(*centres)


def confirmation(left: Sequence[Floats], right: Sequence[Floats], spec: EngineSpec) -> Floats:
    """Above 0, two sets are confirmed as one person, and nothing less joins faces. (left, right)

    One photo must earn the other side's name. Averaging brings relatives closer too, so more is
    asked where both sides are many.
    """
    fewest = np.minimum.outer(*([len(each) for each in side] for side in (left, right)))
    calibration = spec.calibration
    least = np.interp(1 / fewest, [0, 1], [calibration.many_together, calibration.threshold])
    return floats(likeness(left, right, spec) - least)


def may_join(known: Floats, offered: Floats, spec: EngineSpec) -> bool:
    """Whether two sets of faces (count, p) can share a name without the user's word."""
    if not len(known) or not len(offered):
        return True
    return bool(confirmation([_paired(known)], [_paired(offered)], spec) > 0)


def kinship(left: Sequence[Floats], right: Sequence[Floats], spec: EngineSpec) -> Floats:
    """Below 0, two sets plainly show two people. (left, right)

    One poor photo can be far from another of the same person. In the means of many that evens out,
    so more is asked of them.
    """
    noise = np.add.outer(*([0.5 / len(each) for each in side] for side in (left, right))) ** 2
    least = np.interp(noise, [0, 1], [spec.calibration.many_apart, spec.calibration.two_apart])
    return floats(likeness(left, right, spec) - least)


def clearly_differ(known: Floats, offered: Floats, spec: EngineSpec) -> bool:
    """Whether two sets of faces (count, p) plainly show two people. If not, they still may."""
    if not len(known) or not len(offered):
        return False
    return bool(kinship([_paired(known)], [_paired(offered)], spec) < 0)


def _paired(faces: Floats) -> Floats:
    """A photo and its mirror image, or two frames in a row, are worth one face."""
    return floats(np.add.reduceat(faces, range(0, len(faces), 2)))


def most_typical(faces: Floats, count: int = 1) -> list[int]:
    """The rows of the faces (count, p) that stand best for them all, to show to the user."""
    return [int(row) for row in np.argsort(-faces @ faces.mean(axis=0))[:count]]


def resemblances(faces: Floats, snapshot: Snapshot) -> list[tuple[int, float]]:
    """Everyone's place in the snapshot and typical stability for these faces, the closest first."""
    some = faces[evenly(len(faces), FACES_COMPARED)]
    typical = np.median(snapshot.isnn.stability(some), axis=0)
    return [(int(index), float(typical[index])) for index in np.argsort(-typical)]


def lookalike(faces: Floats, snapshot: Snapshot, besides: str | None = None) -> str | None:
    """The id of someone enrolled, other than `besides`, whose name these faces would get."""
    threshold = snapshot.engine.spec.calibration.threshold_for(len(snapshot.ids))
    for index, stability in resemblances(faces, snapshot) if len(faces) else ():
        if stability > threshold and snapshot.ids[index] != besides:
            return snapshot.ids[index]
    return None
