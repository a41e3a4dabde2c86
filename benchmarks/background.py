"""The people who stand for everybody: one photo each, in no scored set, and spoiled copies."""

import csv
from typing import NamedTuple

import numpy as np

from benchmarks.data import DATA, cached
from benchmarks.spoiling import spoiled
from stableface.app.sources.photos import read_photo
from stableface.models.engines.engine import load_front_end
from stableface.models.engines.front_end import central

FAIRFACE = DATA / "background-fairface"
LFW = DATA / "background"
TURNED_OVER = "upside down", "sideways"
# The ways of spoiling take turns. Those that vary the most come more than once.
PLAINLY = (
    *("mask", "sunglasses", "blur", "smear", "noise", "darkness", "glare", "grey", "blocks"),
    *(*TURNED_OVER, "mask", "mask", "smear", "sunglasses"),
)
BADLY = (
    *("mask + sunglasses", "old print", "half hidden", "cap", "smear", "mask + sunglasses"),
    *("cap + mask", "cap + sunglasses", "mask + smear", "grey + smear", "half hidden", "blocks"),
    *("mask + sunglasses", "grey + noise", "mask + blocks"),
)
YOUNG = "0-2", "3-9", "10-19"


class Embedded(NamedTuple):
    path: object
    face: object
    x: np.ndarray
    spoiling: str = ""


def labels():
    """FairFace's own age, gender and race, by path."""
    with FAIRFACE.with_suffix(".csv").open() as file:
        return {FAIRFACE / row["file"]: row for row in csv.DictReader(file)}


def _photos():
    return [each for folder in (FAIRFACE, LFW) for each in enumerate(sorted(folder.iterdir()))]


def _embedded(engine, path, picture, spoiling=""):
    front_end = load_front_end(engine)
    face = central(picture, front_end.detect(picture))
    return [Embedded(path, face, front_end.embed(picture, [face])[0], spoiling)] if face else []


def background(engine):
    """The photos in which the engine finds a face."""
    return cached(
        f"background-{engine}",
        lambda: [row for _, path in _photos() for row in _embedded(engine, path, read_photo(path))],
    )


def spoiled_background(engine):
    """Everyone once, and the young once more: SFace packs them the closest."""
    faces = {each.path: each.face for each in background("deep")}  # which have landmarks
    young = {path for path, row in labels().items() if row["age"] in YOUNG}

    def batch(name, kinds, wanted):
        def work():
            for number, path in _photos():
                if path in faces and wanted(number, path):
                    kind = kinds[number % len(kinds)]
                    picture = spoiled(read_photo(path), faces[path], kind, seed=number)
                    yield from _embedded(engine, path, picture, kind)

        return cached(f"spoiled-{name}-{engine}", lambda: list(work()))

    return [
        *batch("plainly", PLAINLY, lambda number, path: number % 2 == 0),
        *batch("badly", BADLY, lambda number, path: number % 2 == 1),
        *batch("young", ["old print"], lambda number, path: path in young),
    ]
