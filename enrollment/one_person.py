"""One person under one name: the check that every way into the gallery shares."""

import numpy as np

from core.arrays import Floats, evenly
from core.errors import StablefaceError
from core.iss.isnn import distances
from models.engines.recipes import Recipe
from models.gallery.snapshot import Snapshot

FACES_COMPARED = 24
WELL_KNOWN = 10  # faces


class DifferentPeople(StablefaceError):
    """The user may overrule it: they know who it is, and the engine only what they look like."""

    def __init__(self, source: str, name: str) -> None:
        super().__init__(f"The face in {source} doesn't look like {name}, so nothing was saved.")


def clearly_differ(known: Floats, offered: Floats, recipe: Recipe) -> bool:
    """Whether two sets of faces (count, p) plainly show two people. It trains nothing."""
    if not len(known) or not len(offered):
        return False
    some = offered[evenly(len(offered), FACES_COMPARED)]
    likeness = np.median(recipe.strangers.likeness(some, known.mean(axis=0)[None]))
    # The more that is known of a person, the sooner another face is clearly not theirs.
    calibration = recipe.calibration
    return bool(
        likeness < (calibration.plausible if len(known) >= WELL_KNOWN else calibration.doubt)
    )


def most_typical(faces: Floats, count: int = 1) -> list[int]:
    """The rows of the faces (count, p) that stand best for them all, to show to the user."""
    gaps = distances(faces, faces.mean(axis=0)[None])[:, 0]
    return [int(row) for row in np.argsort(gaps)[:count]]


def resemblances(faces: Floats, snapshot: Snapshot) -> list[tuple[int, float]]:
    """Everyone's place in the snapshot and typical stability for these faces, the closest first."""
    some = faces[evenly(len(faces), FACES_COMPARED)]
    typical = np.median(snapshot.isnn.stability(some), axis=0)
    return [(int(index), float(typical[index])) for index in np.argsort(-typical)]
