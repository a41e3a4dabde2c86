"""What an engine makes of awkward photos: turned, spoiled, or of no face."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.data import DATA
from benchmarks.spoiling import spoiled
from stableface.app.sources.photos import read_photo
from stableface.core.arrays import floats
from stableface.core.quality import Flaw, Quality
from stableface.models.engines.spec import shipped_spec
from stableface.models.engines.table import ENGINES
from stableface.models.faces.pictures import turned
from stableface.models.faces.quality import assess
from stableface.models.faces.samples import cut_sample


@pytest.fixture
def portrait(shared):
    """Wider than high, with the face off its middle."""
    return read_photo(min((DATA / "people" / "vidtimit" / "probe" / "fadg0").iterdir()))[20:, 90:]


@pytest.mark.parametrize("engine", list(ENGINES))
@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_photo_is_found_upright_and_boxed_as_given(request, portrait, engine, quarters):
    engine = request.getfixturevalue(engine)
    given = turned(portrait, 90 * quarters)
    upright = engine.find_upright(given)
    assert np.array_equal(upright.picture, portrait)
    (face,) = upright.faces
    cut = given[upright.box(face).slices()]
    assert np.array_equal(cut, turned(portrait[face.box.slices()], 90 * quarters))


def test_real_masks_and_profiles_stay_upright_and_usable(deep):
    people = DATA / "people"
    paths = (
        sorted(people.glob("masks/probe/*/*"))[::9]
        + sorted(people.glob("profiles/probe/*/*"))[4::30]
    )
    usable = [
        picture
        for picture in map(read_photo, paths)
        if any(
            deep.examine(picture, face).quality.flaw is None
            for face in deep.front_end.detect(picture)
        )
    ]
    assert len(usable) >= 0.8 * len(paths)
    assert not any(deep.find_upright(each).quarters for each in usable)


def pumpkin():
    picture = np.full((240, 240, 3), 60, np.uint8)
    dark = (10, 10, 20)
    for width, shade in ((85, 0.75), (65, 0.9), (35, 1)):
        colour = [shade * level for level in (20, 120, 240)]
        cv2.ellipse(picture, (120, 120), (width, 95), 0, 0, 360, colour, cv2.FILLED)
    for x in (88, 152):
        cv2.ellipse(picture, (x, 95), (15, 10), 0, 0, 360, dark, cv2.FILLED)
    cv2.fillPoly(picture, [np.array([[110, 135], [130, 135], [120, 118]])], dark)
    cv2.ellipse(picture, (120, 155), (30, 10), 0, 0, 180, dark, cv2.FILLED)
    return cv2.GaussianBlur(picture, (0, 0), 1)


def test_a_pumpkin_that_the_detector_takes_for_a_face_is_unclear(deep):
    picture = pumpkin()
    (face,) = deep.front_end.detect(picture)
    assert assess(picture, face).flaw is None
    quality = deep.examine(picture, face).quality
    assert (quality.flaw, quality.weight) == (Flaw.UNCLEAR, 0)
    assert not len(deep.main_face(picture))
    assert not len(deep.vectors(cut_sample(picture, face, [], None, 1)))


def test_a_photo_teaches_its_mirror_image_and_a_frame_does_not(deep, portrait):
    photo = cut_sample(portrait, deep.front_end.detect(portrait)[0], [], None, 1)
    assert [len(deep.vectors(each)) for each in (photo, replace(photo, time=0.0))] == [2, 1]


@pytest.mark.parametrize("kind", ["mask", "smear", "mask + sunglasses"])
def test_people_spoiled_alike_are_not_taken_for_each_other(deep, kind):
    ys = []
    for path in sorted((DATA / "people" / "lfw" / "strangers").iterdir())[:10]:
        picture = read_photo(path)
        face = deep.front_end.detect(picture)[0]
        ys.append(deep.embed(spoiled(picture, face, kind, seed=1), [face])[0])
    ys = np.array(ys)[deep.spec.is_clear(np.array(ys))]
    between = deep.spec.cohort.likeness(ys, ys)[np.triu_indices(len(ys), 1)]
    assert between.max() < deep.spec.calibration.threshold


def test_a_spec_with_another_cohort_or_other_subnets_has_another_id():
    spec = shipped_spec("deep")
    fewer = replace(spec, cohort=type(spec.cohort)(spec.cohort.faces[1:]))
    others = fewer, replace(spec, tuning=replace(spec.tuning, m=100)), spec.resized(64, 56)
    assert len({each.id for each in (spec, *others)}) == 4


def test_a_resized_spec_still_names():
    spec = shipped_spec("deep").resized(64, 56)
    faces = spec.cohort.faces[:2]
    isnn = spec.isnn(spec.template(spec.train(faces[:1]))[None])
    own, other = isnn.stability(faces)[:, 0]
    assert own == pytest.approx(1, abs=1e-4) and other < spec.calibration.threshold


def test_a_soft_face_that_is_known_beyond_doubt_is_no_smear(deep):
    faint = floats(-deep.spec.no_face * 1.1 * deep.spec.tuning.least_clarity)
    soft, smeared = (
        Quality(None, 1, True, True, sharpness, floats([])) for sharpness in (0.4, 0.33)
    )
    assert deep.judge_smear(faint, soft).flaw is Flaw.BLURRED
    assert deep.judge_smear(faint, soft, is_known=True).flaw is None
    assert deep.judge_smear(faint, smeared, is_known=True).flaw is Flaw.BLURRED
