"""Strangers at their most alike: spoiled in one way, or of one group, against a large gallery."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from benchmarks.background import background, labels, spoiled_background
from benchmarks.data import cached
from benchmarks.fitting import draw_cohort
from benchmarks.layout import STRANGER, layout
from benchmarks.photo_sets import PhotoSet, as_shipped, iss4, our_set, rates, taught
from benchmarks.spoiling import spoiled
from stableface.app.sources.photos import read_photo
from stableface.models.engines.engine import load_engine
from stableface.models.engines.front_end import central

ENROLLED = 8
PHOTOS = 5
STRANGERS = 120
ONE_GROUP = "East Asian", "Southeast Asian"
GALLERY_SIZES = (1, 10, 30, 100, 300, 700)
GALLERIES = 20


def _block(picture, face):
    x, y, width, height = map(round, face.box)
    corners = (x, round(face.landmarks[2, 1] - height / 12)), (x + width, y + height)
    return cv2.rectangle(picture.copy(), *corners, (230, 200, 160), cv2.FILLED)


def _discs(picture, face):
    picture = picture.copy()
    for eye in face.landmarks[:2].round().astype(int).tolist():
        cv2.circle(picture, eye, round(face.box.width / 5), (10, 10, 10), cv2.FILLED)
    return picture


def _pixels(picture, face):
    small = cv2.resize(picture, None, fx=1 / 6, fy=1 / 6, interpolation=cv2.INTER_AREA)
    return cv2.resize(small, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)


# The first five are drawn otherwise than the stranger model's copies.
SPOILINGS = {
    "a block over nose and mouth": _block,
    "discs over the eyes": _discs,
    "both": lambda picture, face: _discs(_block(picture, face), face),
    "smeared by a quarter of the face": lambda picture, face: cv2.blur(picture, (25, 1)),
    "a sixth of the pixels a side": _pixels,
    **{
        kind: partial(spoiled, kind=kind, seed=1)
        for kind in ("mask", "noise", "darkness", "grey", "upside down")
    },
}


def spoiled_set(kind):
    """Eight of lfw's people, their probes and 120 strangers, all spoiled alike."""

    def work():
        engine = load_engine("deep")
        (people, probes, truth) = layout("lfw")

        def picture(path):
            clean = read_photo(path)
            return SPOILINGS[kind](clean, central(clean, engine.front_end.detect(clean)))

        truth = np.array(truth)
        own = [row for place in range(ENROLLED) for row in np.flatnonzero(truth == place)[:3]]
        rows = [*own, *np.flatnonzero(truth == STRANGER)[:STRANGERS]]
        xs = [[taught(engine, picture(path)) for path in e[:PHOTOS]] for e in people[:ENROLLED]]
        return xs, [engine.main_face(picture(probes[row])) for row in rows], truth[rows]

    return PhotoSet(*cached(f"lfw-{kind}", work))


def spoiled_alike(options):
    spec = load_engine("deep").spec
    table = {}
    for kind in SPOILINGS:
        photos = spoiled_set(kind)
        trials = list(zip(photos.scored(iss4(spec)), photos.truth, strict=True))
        right, _, leak = rates(trials, as_shipped(spec.calibration))
        table[kind] = {
            "accepted": int(photos.accepted.sum()),
            "named right, %": f"{right:.0f}",
            "strangers named, %": f"{leak:.1f}",
        }
    return table


def gallery_size(options):
    """Up to 24 of lfw's people, among a crowd from one group, whose other people are the strangers.

    The strangers are drawn again without the background's people who take part.
    """
    spec = load_engine("deep").spec
    lfw = our_set("lfw", "deep")
    random = np.random.default_rng(0)
    group = [path for path, row in labels().items() if row["race"] in ONE_GROUP]
    held_out = set(group[: 2 * len(group) // 3])
    rest = [e for e in (*background("deep"), *spoiled_background("deep")) if e.path not in held_out]
    ys = spec.space.project(np.array([e.x for e in rest]))
    whose = [str(e.path) for e in rest]
    spec = replace(spec, cohort=draw_cohort(ys, np.array(whose)))

    crowd = [each.x[None] for each in background("deep") if each.path in held_out]
    crowd = [x for x in crowd if spec.is_clear(spec.space.project(x[0]))]
    for sex in ("men", "women"):
        crowd += [x for x in our_set(f"groups/east-asian-{sex}", "deep").probes if len(x)]
    everyone = PhotoSet(lfw.people + [[x] for x in crowd], lfw.probes + crowd, [])
    scores = everyone.scored(iss4(spec))
    table = {}
    for size in GALLERY_SIZES:
        known = []
        unknown = []
        for _ in range(GALLERIES):
            famous = random.permutation(len(lfw.people))[: min(size, 24)].tolist()
            order = random.permutation(len(crowd))
            filled = [*famous, *len(lfw.people) + order[: size - len(famous)]]
            rows = zip(scores[: len(lfw.probes), filled], lfw.truth, strict=True)
            known += [(row, famous.index(place)) for row, place in rows if place in famous]
            outside = np.ix_(len(lfw.probes) + order[size:], len(lfw.people) + order[:size])
            unknown += [(row, STRANGER) for row in scores[outside]]
        right, wrong, leak = rates(known + unknown, as_shipped(spec.calibration))
        reach = np.quantile([row.max() for row, _ in unknown], 0.95)
        table[f"{size:,}"] = {
            "threshold": f"{spec.calibration.threshold_for(size):.3f}",
            "one stranger in twenty reaches": f"{reach:.2f}",
            "strangers named, %": f"{leak:.2f}",
            "named right, %": f"{right:.1f}",
            "wrong name, %": f"{wrong:.2f}",
        }
    return table
