"""The people who stand for everybody: one photo each, in no scored set, and spoiled copies."""

from typing import NamedTuple

import numpy as np

from app.sources.photos import read_photo
from benchmarks.data import DATA, cached
from benchmarks.spoiling import SPOILERS, spoiled
from models.engines.engine import load_vision
from models.engines.vision import central

FOLDERS = "background-fairface", "background"
# Every second photo is also spoiled, in the next of these ways. The first three vary the most.
SPOILING = *SPOILERS, "mask", "mask", "smear", "sunglasses"


class Described(NamedTuple):
    path: object
    face: object
    x: np.ndarray


def _described(vision, path, picture):
    face = central(picture, vision.find(picture))
    return [Described(path, face, vision.describe(picture, [face])[0])] if face else []


def _paths(folder):
    return sorted((DATA / folder).iterdir())


def background(engine):
    """The photos in which the engine finds a face."""

    def work():
        vision, paths = load_vision(engine), [path for each in FOLDERS for path in _paths(each)]
        return [row for path in paths for row in _described(vision, path, read_photo(path))]

    return cached(f"background-{engine}", work)


def spoiled_background(engine):
    def work():
        vision, rows = load_vision(engine), []
        faces = {each.path: each.face for each in background("deep")}  # which have landmarks
        for folder in FOLDERS:
            for number, path in list(enumerate(_paths(folder)))[::2]:
                if path in faces:
                    kind = SPOILING[number % len(SPOILING)]
                    picture = spoiled(read_photo(path), faces[path], kind, seed=number)
                    rows += _described(vision, path, picture)
        return rows

    return cached(f"spoiled-background-{engine}", work)
