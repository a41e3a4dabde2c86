import itertools

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.data import VIDEO
from benchmarks.scenes import RATE, at, bust, stage
from core.errors import StablefaceError
from enrollment import candidate
from enrollment.coverage import Direction
from enrollment.enrolment import Enrolment
from enrollment.guide import Guide
from enrollment.photos import PhotoPicker
from enrollment.recorder import Recorder
from models.engines.engine import load_engine
from models.faces.samples import BLANK
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot
from tests.helpers import generated


@pytest.fixture
def enrolment(deep, tmp_path):
    with Gallery(tmp_path / "empty") as gallery:
        return Enrolment(gallery, deep, "Someone")


def record(enrolment, pictures, wanted=None):
    recorder = Recorder(enrolment, "the scene", wanted)
    for index, picture in enumerate(pictures):
        recorder.see(picture, index / RATE)
    return recorder.finish()


def who(cast, take):
    return {cast.names[index] for index in cast.isnn.stability(take.faces).argmax(axis=1)}


def together(left, right):
    actors = (bust(left, 330), at(60, 60)), (bust(right, 260), at(380, 90))
    return stage(640, 480, RATE, *actors)


def test_a_larger_bystander_who_comes_and_goes_adds_no_samples(enrolment, cast):
    take = record(enrolment, scenes.with_bystander("fadg0-day1", "speakers/02"))
    assert len(take.samples) >= 15 and who(cast, take) == {"Ada"}


def test_someone_who_takes_the_spot_adds_no_samples(enrolment, cast):
    sitter, visitor = bust("speakers/01", 360), bust("speakers/03", 360)
    scene = stage(640, 480, 6 * RATE, (sitter, at(200, 60)), (visitor, at(200, 60, 2, 4)))
    assert who(cast, record(enrolment, scene)) == {"01"}


def test_two_equals_are_refused_unless_one_is_asked_for(enrolment, cast, deep):
    with pytest.raises(StablefaceError, match="several people"):
        record(enrolment, scenes.clip("woman-and-man", seconds=1))
    picture = next(scenes.clip("speakers/03"))
    wanted = deep.describe(picture, deep.vision.find(picture))
    assert who(cast, record(enrolment, together("speakers/01", "speakers/03"), wanted)) == {"03"}


def test_other_faces_in_a_persons_photos_add_no_samples(enrolment, cast):
    picker = PhotoPicker(enrolment)
    for friend in ("01", "02", "03"):
        picker.add(next(together(f"speakers/{friend}", "fadg0-day2")), f"with {friend}")
    picker.add(next(scenes.clip("speakers/04")), "without her")
    take = picker.finish()
    assert (len(take.samples), who(cast, take), picker.strays) == (3, {"Ada"}, ["without her"])


def test_a_neighbour_in_a_samples_margin_is_blanked(enrolment):
    subject, neighbour = generated(0)[:, 200:375], generated(1)[:, 272:440]
    picker = PhotoPicker(enrolment)
    picker.add(np.hstack([generated()[:, :160], subject, neighbour]), "two")
    (sample,) = picker.finish().samples
    assert np.abs(sample.picture()[60:160, -8:].astype(int) - BLANK).max() < 6


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 6), "blurred"),
        (lambda picture: cv2.resize(picture, None, fx=0.15, fy=0.15), "too small"),
    ],
)
def test_poor_faces_are_not_enrolled(enrolment, spoil, why):
    with pytest.raises(StablefaceError, match=why):
        record(enrolment, map(spoil, scenes.clip("fadg0-day1", seconds=1)))


def test_dark_skin_in_dim_light_is_not_refused(enrolment):
    assert record(enrolment, [generated(0) // 4]).samples


def test_a_long_recording_keeps_a_bounded_number_from_all_of_it(enrolment, monkeypatch):
    monkeypatch.setattr(candidate, "MOST_SAMPLES", 10)
    times = [each.time for each in record(enrolment, scenes.clip("fadg0-day2", seconds=8)).samples]
    assert len(times) == 10 and times[0] < 2 and times[-1] > 6


def test_the_subnet_grown_while_recording_agrees_with_a_retrained_one(cast, deep, gallery):
    with gallery.store.writing() as db:
        db.execute("DELETE FROM subnets")
    pictures = itertools.islice(scenes.clip("fadg0-day3"), 0, None, 100)
    ys = np.vstack([deep.describe(each, deep.vision.find(each)) for each in pictures])
    retrained = load_snapshot(gallery, deep).isnn.stability(ys)
    assert np.abs(retrained - cast.isnn.stability(ys)).max() < 0.03


def guided(enrolment, pictures):
    guide = Guide(Recorder(enrolment, "the scene"))
    return [guide.see(picture, index / RATE) for index, picture in enumerate(pictures)]


def test_head_turns_fill_the_ring_and_meet_the_prompts(enrolment):
    """She turns to her right, then left, and looks up, then down."""
    steps = guided(enrolment, scenes.clip("fadg0-day2", seconds=16))
    ways = [Direction.RIGHT, Direction.LEFT, Direction.UP, Direction.DOWN]
    reached = [next(i for i, step in enumerate(steps) if way in step.ring) for way in ways]
    assert reached == sorted(reached)
    assert steps[-1].enough and steps[-1].prompts_met >= 5
    assert steps[-1].seconds_left == pytest.approx(44, abs=0.5)


def test_under_classic_variety_fills_the_ring(classic, gallery, shared):
    steps = guided(Enrolment(gallery, classic, "Ada"), scenes.clip("fadg0-day2", seconds=16))
    assert steps[-1].enough and not steps[5].ring


@pytest.mark.parametrize("engine", ["deep", "classic"])
def test_a_motionless_picture_fills_nothing(shared, gallery, engine):
    still, random = next(scenes.clip("fadg0-day1")), np.random.default_rng(0)
    noisy = (cv2.add(still, random.integers(0, 12, still.shape, np.uint8)) for _ in range(4 * RATE))
    last = guided(Enrolment(gallery, load_engine(engine), "Ada"), noisy)[-1]
    assert not last.ring and 1 <= last.samples < 10 and not last.enough


def test_hints(enrolment):
    far = cv2.resize(generated(0), None, fx=0.5, fy=0.5)
    hints = [guided(enrolment, [each])[0].hint for each in (generated(), generated(0, 1), far)]
    assert hints == ["Bring your face into the circle", "One person only, please", "Come closer"]


def test_a_strangers_clip_is_refused_for_an_enrolled_name(cast, stableface):
    for name, clip in (("Ada", "06"), ("01", "07"), ("02", "08")):
        assert "--yes" in stableface("enroll", name, VIDEO / f"speakers/{clip}.mp4", status=1).err
    stableface("enroll", "Ada", VIDEO / "fadg0-day2.mp4")
