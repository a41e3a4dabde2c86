"""Quick forms of `../shared/score.py` and `scripts/bench photos` and `papers`."""

import json
import re

import cv2
import numpy as np
import pytest

from app.sources.media import read_photo
from benchmarks import scenes
from benchmarks.data import DATA
from benchmarks.papers import iss
from benchmarks.papers.experiments import ranks
from benchmarks.papers.face_sets import Faces, pie
from benchmarks.papers.rivals import RIVALS, VIEW_BASED
from tests.helpers import save


def subset(name, folder, people, enrol, probe):
    """Half of some people are enrolled, and the others are the strangers."""
    source = DATA / "people" / name
    for place, person in enumerate(sorted((source / "enroll").iterdir())[:people]):
        for part, count in (("enroll", 0 if place % 2 else enrol), ("probe", probe)):
            photos = sorted((source / part / person.name).iterdir())
            for photo in photos[:: max(1, len(photos) // (count or 1))][:count]:
                (folder / part / person.name).mkdir(parents=True, exist_ok=True)
                (folder / part / person.name / photo.name).symlink_to(photo)
    return folder


@pytest.mark.parametrize(
    ("name", "engine", "enrol", "least_right"),
    [
        ("vidtimit", "deep", 6, 99),
        ("georgia-tech", "deep", 7, 97),
        ("lfw", "deep", 10, 88),
        ("lfw", "deep", 1, 40),
        ("pointing04", "deep", 12, 80),
        ("vidtimit", "classic", 14, 50),
    ],
)
def test_a_part_of_each_set(shared, stableface, tmp_path, name, engine, enrol, least_right):
    folder = subset(name, tmp_path / name, 12, enrol, probe=6)
    rates = json.loads(stableface("evaluate", folder, "--engine", engine, "--json").out)[
        "as_shipped"
    ]
    assert rates["named_right"] >= least_right
    assert rates["named_wrong"] == rates["strangers_named"] == 0


def test_huge_faces_and_tight_crops_are_named(cast, stableface, tmp_path):
    picture = next(scenes.clip("fadg0-day2"))
    forms = {
        "900 px in 1080p": cv2.resize(picture[82:252, 105:407], (1920, 1080)),
        "12 MP": cv2.resize(picture[:, 112:400], (3000, 4000)),
        "tight": picture[95:245, 190:320],
        "tight and large": cv2.resize(picture[95:245, 190:320], None, fx=8, fy=8),
    }
    paths = [save(tmp_path / f"{name}.jpg", form) for name, form in forms.items()]
    assert stableface("identify", "--json", *paths).names == [["Ada"]] * len(forms)


def test_the_cascade_finds_tight_crops(classic, shared):
    crops = sorted((DATA / "people" / "georgia-tech" / "probe").glob("*/08.jpg"))
    assert sum(bool(classic.vision.find(read_photo(each))) for each in crops) >= 0.8 * len(crops)


def test_the_pose_estimate_follows_the_labelled_angles(deep):
    pairs = []
    for path in sorted((DATA / "people" / "pointing04" / "probe").glob("*/*"))[::4]:
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.stem))
        pairs.append((pan, tilt, *deep.vision.find(read_photo(path))[0].pose))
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
