"""Choosing samples from real video and photos."""

import itertools

import cv2
import numpy as np
import pytest

from benchmarks import liveness, scenes
from benchmarks.data import DATA
from benchmarks.scenes import RATE, at, bust, stage
from stableface.app.sources.photos import read_photo
from stableface.enrollment.clustering import NoUsableFace, SeveralPeople
from stableface.enrollment.photos import PhotoPicker, shots_in
from stableface.enrollment.recorder import Recorder
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import BLANK
from tests.helpers import generated

both_engines = pytest.mark.parametrize("engine", ["deep", "classic"], indirect=True)


@pytest.fixture
def engine(request, shared):
    return load_engine(request.param)


def record(engine, pictures, rate=RATE, **options):
    recorder = Recorder(engine, "the scene", **options)
    for index, picture in enumerate(pictures):
        recorder.see(picture, index / rate)
    return recorder.finish()


def pick(engine, pictures):
    picker = PhotoPicker(engine)
    for number, picture in enumerate(pictures):
        picker.add(shots_in(engine, picture, f"{number}.jpg"), f"{number}.jpg")
    return picker.finish()


def photos_of(folder, count=5):
    return [read_photo(path) for path in sorted((DATA / "people" / folder).iterdir())[:count]]


def who(enrolled, take):
    ys = np.vstack([enrolled.engine.vectors(each) for each in take.samples])
    return {enrolled.names[index] for index in enrolled.isnn.stability(ys).argmax(axis=1)}


def together(left, right):
    actors = (bust(left, 300), at(60, 60)), (bust(right, 280), at(380, 70))
    return stage(640, 480, RATE, *actors)


def test_a_larger_bystander_who_comes_and_goes_adds_no_samples(deep, enrolled):
    take = record(deep, scenes.with_bystander("fadg0-day1", "speakers/02")).take()
    assert len(take.samples) >= 15 and who(enrolled, take) == {"Ada"}


def test_someone_who_takes_the_spot_adds_no_samples(deep, enrolled):
    sitter, visitor = bust("speakers/01", 360), bust("speakers/03", 360)
    scene = stage(640, 480, 6 * RATE, (sitter, at(200, 60)), (visitor, at(200, 60, 2, 4)))
    assert who(enrolled, record(deep, scene).take()) == {"01"}


@both_engines
def test_a_dissolve_gives_two_people_and_no_blend(engine, enrolled):
    films = (scenes.looped(scenes.clip(f"speakers/{each}"), 8 * RATE) for each in ("02", "05"))
    shares = np.interp(np.arange(8 * RATE) / RATE, [3, 5], [0, 1])
    scene = (cv2.addWeighted(a, 1 - w, b, w, 0) for a, b, w in zip(*films, shares, strict=True))
    found = record(engine, scene)
    takes = [found.take_of(each) for each in found.clusters]
    assert sorted(tuple(who(enrolled, take)) for take in takes) == [("02",), ("05",)]
    assert not any(3.8 < sample.time < 4.2 for take in takes for sample in take.samples)


@both_engines
def test_two_equals_are_refused_unless_one_is_asked_for(engine, enrolled):
    found = record(engine, together("speakers/01", "speakers/03"))
    with pytest.raises(SeveralPeople):
        found.take()
    wanted = pick(engine, [next(scenes.clip("speakers/03"))]).take().faces
    assert who(enrolled, found.take(wanted)) == {"03"}


def test_other_faces_in_a_persons_photos_add_no_samples(deep, enrolled):
    pictures = [next(together(f"speakers/0{friend}", "fadg0-day2")) for friend in (1, 2, 3)]
    take = pick(deep, [*pictures, next(scenes.clip("speakers/04"))]).take()
    assert (len(take.samples), who(enrolled, take)) == (3, {"Ada"})


@both_engines
def test_five_photos_each_of_two_people_never_share_a_name(engine):
    found = pick(
        engine, photos_of("georgia-tech/enroll/s33") + photos_of("georgia-tech/enroll/s45")
    )
    try:
        kept = {int(photo[0]) // 5 for photo, _ in found.subject().moments}
    except SeveralPeople:
        kept = set()
    assert len(kept) == (0 if engine.name == "deep" else 1)


@both_engines
def test_a_row_of_three_has_no_subject(engine):
    row = np.hstack([next(scenes.clip(f"speakers/{each}")) for each in ("01", "03", "06")])
    with pytest.raises(SeveralPeople, match="shows 3 people"):
        pick(engine, [row]).take()


@pytest.mark.parametrize(
    "folder", ["children/enroll/008", "profiles/probe/003", "masks/probe/BenAffleck"]
)
def test_hard_photos_of_one_person_are_accepted_and_all_kept_on_the_users_word(deep, folder):
    found = pick(deep, pictures := photos_of(folder))
    assert found.take().samples and len(found.subject(trusting=True).shots) == len(pictures)


def test_a_photo_on_its_side_is_turned(deep, enrolled):
    upright = next(scenes.clip("fadg0-day2"))
    take = pick(
        deep, [np.ascontiguousarray(np.rot90(upright, turns)) for turns in (1, 2, 3)]
    ).take()
    assert who(enrolled, take) == {"Ada"}
    assert [each.face.down.imag > 30 for each in take.samples] == [True] * 3


def test_a_neighbour_in_a_samples_margin_is_blanked(deep):
    subject = generated(0)[:, 200:375]
    neighbour = generated(1)[:, 272:440]
    found = pick(deep, [np.hstack([generated()[:, :160], subject, neighbour])])
    (sample,) = found.take(pick(deep, [generated(0)]).take().faces).samples
    assert np.abs(sample.picture()[60:160, -8:].astype(int) - BLANK).max() < 6


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 6), "blurred"),
        (lambda picture: cv2.resize(picture, None, fx=0.15, fy=0.15), "too small"),
    ],
)
def test_poor_faces_are_not_enrolled(deep, spoil, why):
    pictures = [spoil(each) for each in scenes.clip("fadg0-day1", seconds=0.5)]
    for gather in (record, pick):
        with pytest.raises(NoUsableFace, match=why):
            gather(deep, pictures)


def test_what_the_network_can_make_nothing_of_is_not_enrolled(deep, monkeypatch):
    monkeypatch.setattr(type(deep.spec), "is_clear", lambda _, ys: np.zeros(ys.shape[:-1], bool))
    for gather in (record, pick):
        with pytest.raises(NoUsableFace, match="unclear"):
            gather(deep, [generated(0)])


def test_someone_in_the_background_does_not_stand_in_for_an_unusable_subject(deep):
    blurred = [cv2.GaussianBlur(each, (0, 0), 8) for each in bust("speakers/01", 460, seconds=1)]
    scene = stage(640, 480, RATE, (blurred, at(20, 10)), (bust("speakers/03", 200), at(450, 90)))
    pictures = list(scene)
    with pytest.raises(SeveralPeople, match=r"main face .* blurred"):
        record(deep, pictures).take()
    with pytest.raises(NoUsableFace, match="blurred"):
        pick(deep, pictures[:1])


def test_dark_skin_in_dim_light_is_not_refused(deep):
    assert record(deep, [generated(0) // 4]).take().samples


def test_a_print_gives_no_samples_alone_or_swapped_in(deep):
    real = liveness.pictures(liveness.TAKES / "real/0001_00_00_01")
    printed = liveness.pictures(liveness.TAKES / "print/0001_00_03_03")
    with pytest.raises(NoUsableFace, match="photo or screen"):
        record(deep, printed, liveness.RATE, liveness=True)
    found = record(deep, itertools.chain(real, printed), liveness.RATE, liveness=True)
    times = [shot.sample.time for each in found.clusters for shot in each.shots]
    assert len(times) >= 3 and max(times) < len(real) / liveness.RATE
