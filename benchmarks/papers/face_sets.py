"""Faces as the ISS paper prepares them, and its ways of splitting them."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks.data import DATA, cached
from stableface.app.sources.kinds import expand_source, person_folders
from stableface.app.sources.photos import read_photo
from stableface.core.detection import Box, Detection
from stableface.enrollment.cluster import prominence
from stableface.models.engines.classic import pixel_vector, rough_crop
from stableface.models.engines.engine import load_front_end
from stableface.models.faces.pictures import bounds


@dataclass(frozen=True)
class Faces:
    crops: np.ndarray  # (count, rows, columns), grey
    person: np.ndarray  # from 0 up
    view: np.ndarray | None = None
    day: np.ndarray | None = None  # with it, the folds are the days

    def __getitem__(self, chosen):
        view = None if self.view is None else self.view[chosen]
        return Faces(self.crops[chosen], self.person[chosen], view)

    @cached_property
    def x(self):
        return np.array([pixel_vector(crop) for crop in self.crops])

    def folds(self):
        """(training, test) pairs."""
        if self.day is not None:
            return [(self[self.day == day], self[self.day != day]) for day in np.unique(self.day)]
        thirds = StratifiedKFold(3, shuffle=True, random_state=0).split(self.crops, self.person)
        return [(self[train], self[test]) for train, test in thirds]


def _numbered(labels):
    return np.unique(labels, return_inverse=True)[1]


def _crops(paths):
    """The classic engine's rough crop. Where it finds no face, the set's usual place is cut."""
    front_end = load_front_end("classic")
    places = []
    for path in paths:
        picture = read_photo(path)
        face = max(front_end.detect(picture), key=partial(prominence, picture), default=None)
        places.append(np.divide(face.box, bounds(picture).size) if face else None)
    usual = np.median([each for each in places if each is not None] or [[0, 0, 1, 1]], axis=0)
    return np.array(
        [
            rough_crop(
                picture, Detection(Box(*bounds(picture).size * (usual if at is None else at)))
            )
            for picture, at in zip(map(read_photo, paths), places, strict=True)
        ]
    )


def _shared(name):
    paths = sorted((DATA / "people" / name).glob("*/*/*.jpg"))
    crops = cached(f"crops-{name}", lambda: _crops(paths))
    return paths, Faces(crops, _numbered([path.parent.name for path in paths]))


def pie():
    arrays = np.load(DATA / "pie32.npz")
    return Faces(arrays["faces"], _numbered(arrays["person"]))


def pointing04():
    paths, faces = _shared("pointing04")
    return replace(faces, view=_numbered([re.search("pan(...)", path.name)[1] for path in paths]))


def vidtimit():
    return _shared("vidtimit")[1]


def vidtimit_by_day():
    paths, faces = _shared("vidtimit")
    return replace(faces, day=_numbered([path.parents[1].name for path in paths]))


def from_folder(folder):
    photos = [
        (each.path, one.name) for one in person_folders(folder) for each in expand_source(str(one))
    ]
    paths, names = zip(*photos, strict=True)
    return Faces(_crops(paths), _numbered(names))


SETS = {
    "pie": pie,
    "pointing04": pointing04,
    "vidtimit": vidtimit,
    "vidtimit-by-day": vidtimit_by_day,
}
