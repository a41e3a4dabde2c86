"""Quick forms of `../shared/score.py` and `scripts/bench photos` and `papers`."""

import re

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.data import DATA
from benchmarks.layout import STRANGER, layout
from benchmarks.papers import iss
from benchmarks.papers.experiments import ranks
from benchmarks.papers.face_sets import Faces, pie
from benchmarks.papers.rivals import RIVALS, VIEW_BASED
from benchmarks.photo_sets import PhotoSet, as_shipped, iss4, rates, taught
from stableface.app.sources.photos import read_photo


def some(items, count):
    return items[:: max(1, len(items) // count)][:count]


def part_of(name, engine, photos):
    """Five people are enrolled, and the next five are the strangers."""
    people, probes, truth = layout(name)
    enrolled = [[taught(engine, read_photo(p)) for p in some(each, photos)] for each in people[:5]]
    rows = [row for place in range(10) for row in some(np.flatnonzero(np.equal(truth, place)), 3)]
    xs = [engine.main_face(read_photo(probes[row])) for row in rows]
    return PhotoSet(enrolled, xs, [truth[row] if truth[row] < 5 else STRANGER for row in rows])


@pytest.mark.parametrize(
    ("name", "engine", "photos", "least_right"),
    [
        ("lfw", "deep", 1, 80),
        ("profiles", "deep", 3, 60),
        ("masks", "deep", 2, 40),
        ("children", "deep", 3, 60),
        ("vidtimit", "classic", 4, 25),
    ],
)
def test_a_part_of_each_set(request, shared, name, engine, photos, least_right):
    engine = request.getfixturevalue(engine)
    part = part_of(name, engine, photos)
    trials = list(zip(part.scored(iss4(engine.spec)), part.truth, strict=True))
    right, wrong, strangers = rates(trials, as_shipped(engine.spec.calibration))
    assert right >= least_right
    assert wrong == strangers == 0


def test_huge_faces_and_tight_crops_match_the_plain_picture(deep):
    picture = next(scenes.clip("fadg0-day2"))
    forms = {
        "900 px in 1080p": cv2.resize(picture[82:252, 105:407], (1920, 1080)),
        "12 MP": cv2.resize(picture[:, 112:400], (3000, 4000)),
        "tight": picture[95:245, 190:320],
        "tight and large": cv2.resize(picture[95:245, 190:320], None, fx=8, fy=8),
    }
    spec = deep.spec
    plain = spec.space.project(deep.main_face(picture))
    for name, form in forms.items():
        upright = deep.find_upright(form)
        (face,) = upright.faces
        y, quality = deep.examine(upright.picture, face)
        assert quality.flaw is None, name
        assert spec.cohort.likeness(y[None], plain) > spec.calibration.certain, name


def test_the_cascade_finds_tight_crops(classic, shared):
    crops = sorted((DATA / "people" / "georgia-tech" / "probe").glob("*/08.jpg"))
    assert sum(bool(classic.front_end.detect(read_photo(each))) for each in crops) >= 0.8 * len(
        crops
    )


def test_the_pose_estimate_follows_the_labelled_angles(deep):
    pairs = []
    for path in sorted((DATA / "people" / "pointing04" / "probe").glob("*/*"))[::8]:
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.stem))
        pairs.append((pan, tilt, *deep.front_end.detect(read_photo(path))[0].pose))
    pan, tilt, yaw, pitch = np.transpose(pairs)
    assert np.abs(yaw - pan).mean() < 10
    assert np.corrcoef(pitch, tilt)[0, 1] > 0.45


def test_online_iss1_on_a_fold_of_pie(shared):
    train, test = pie().folds()[0]
    assert ranks(iss.Network(train).measures()["ISS1"](test.x), test.person)[0] >= 97


@pytest.mark.parametrize("method", RIVALS | VIEW_BASED)
def test_each_rival_beats_chance_among_four_people(shared, method):
    faces = pie()
    faces = faces[faces.person < 4]
    train, test = Faces(faces.crops, faces.person, np.arange(len(faces.person)) % 2).folds()[0]
    assert ranks((RIVALS | VIEW_BASED)[method](train)(test.x), test.person)[0] > 40
