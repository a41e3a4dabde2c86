"""Naming along tracks, on real video. `scripts/bench video` is the long form."""

import cv2
import numpy as np
import pytest

from app.demo.generated import write_clip
from app.sources.media import read_photo
from benchmarks import scenes
from benchmarks.data import DATA, SPEAKERS, VIDEO
from benchmarks.scenes import RATE, at, bust, stage
from benchmarks.video import enrol, lingering, names, naming, watch
from models.faces.quality import Flaw
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot


@pytest.fixture
def seen(deep, cast):
    return lambda pictures, rate=RATE: watch(deep, cast, pictures, rate)


@pytest.mark.parametrize("day", [2, 3])
def test_ada_is_named_on_other_days(cast, stableface, day):
    named = stableface("identify", "--json", VIDEO / f"fadg0-day{day}.mp4").names
    assert named.count(["Ada"]) >= 0.97 * len(named)
    assert {name for each in named for name in each} <= {"Ada", None}
    assert ["Ada"] in named[: RATE // 2]


@pytest.mark.parametrize("change", scenes.WEBCAM_CHANGES)
def test_ada_is_named_through_a_poor_webcam(seen, change):
    result = naming(seen(scenes.changed(scenes.clip("fadg0-day2", seconds=4), change)), "Ada")
    assert result["named right, %"] >= 90 and not result["frames with another name"]


@pytest.mark.parametrize("people", [0, 1, 2, 6])
def test_strangers_are_unknown(deep, cast, home, people):
    with Gallery(home) as gallery:
        for person in gallery.people()[people:]:
            gallery.delete(person.id)
        snapshot = load_snapshot(gallery, deep)
    for number in range(6, 11):
        frames = watch(deep, snapshot, scenes.clip(f"speakers/{number:02}", seconds=1.5))
        assert all([face.name for face in faces] == [None] for faces in frames)


def test_tiny_faces_get_no_name_and_bottles_no_box(seen):
    assert not any(seen(scenes.clip("no-face"), 30))
    tiny = stage(640, 480, RATE, (bust("fadg0-day2", 38, start=18), at(100, 100)))
    for pictures in (scenes.clip("classroom"), scenes.clip("walking"), tiny):
        verdicts = {(face.name, face.flaw) for faces in seen(pictures, 12) for face in faces}
        assert verdicts == {(None, Flaw.TOO_SMALL)}


def test_two_people_together(deep, gallery):
    snapshot = enrol(gallery, deep, {name: VIDEO / f"{name}.mp4" for name in ("woman", "man")})
    frames = watch(deep, snapshot, scenes.clip("woman-and-man"), 12)
    pairs = [[face.name for face in sorted(faces, key=lambda f: f.box)] for faces in frames]
    assert pairs.count(["woman", "man"]) >= 0.9 * len(pairs)


def test_a_name_is_on_one_face_at_most(seen):
    twins = (bust("fadg0-day2", 360), at(20, 60)), (bust("fadg0-day3", 360), at(340, 60))
    frames = seen(stage(640, 480, RATE, *twins))
    assert len(frames[-1]) == 2
    assert all(sum(face.name == "Ada" for face in faces) <= 1 for faces in frames)


@pytest.mark.parametrize("scene", [scenes.cut, scenes.crossing])
@pytest.mark.parametrize(("second", "name"), [("06", set()), ("02", {"02"})])
def test_the_old_name_goes_when_another_takes_the_spot(seen, scene, second, name):
    frames = seen(scene("speakers/01", f"speakers/{second}"))
    assert lingering(frames, "01", since=2) <= 0.3
    assert names(frames)[round(2.5 * RATE) :] == [name] * (len(frames) - round(2.5 * RATE))


@pytest.mark.parametrize(("first", "second"), [("mpgl0", "mmdb1"), ("mmdb1", "mpgl0")])
def test_a_look_alike_neither_inherits_the_name_nor_earns_it(deep, gallery, first, second):
    folder = DATA / "people" / "vidtimit"
    snapshot = enrol(gallery, deep, {first: folder / "enroll" / first})
    own, other = (
        [read_photo(path) for path in sorted((folder / "probe" / name).iterdir()) for _ in range(4)]
        for name in (first, second)
    )
    assert lingering(watch(deep, snapshot, own[:RATE] + other), first, since=1) <= 0.3


@pytest.mark.parametrize(
    "spoil", [np.zeros_like, lambda picture: cv2.blur(picture, (25, 25))], ids=["black", "blurred"]
)
def test_the_label_holds_through_one_bad_frame_in_five(seen, spoil):
    pictures = scenes.clip("fadg0-day2", seconds=3)
    frames = seen(spoil(each) if index % 5 == 4 else each for index, each in enumerate(pictures))
    assert names(frames) == [{"Ada"}] * len(frames)


def test_40_px_faces_in_720p_are_picked_up_within_half_a_second(seen):
    row = [(bust(f"speakers/{n:02}", 64), at(113 * n, 300, since=1)) for n in range(1, 11)]
    faces = seen(stage(1280, 720, round(1.5 * RATE), *row))[-1]
    assert len(faces) == 10 and np.median([face.box.size for face in faces]) <= 42


def test_a_40_px_face_is_named_within_half_a_second(seen):
    frames = seen(
        stage(1280, 720, 2 * RATE, (bust("fadg0-day2", 72, start=18), at(900, 500, since=1)))
    )
    (face,) = frames[round(1.5 * RATE)]
    assert face.name == "Ada" and face.box.size <= 42


def test_classic_names_ada_for_the_rest_of_the_day_and_no_stranger(
    shared, classic, gallery, tmp_path
):
    first = write_clip(tmp_path / "first.mp4", scenes.clip("fadg0-day1", seconds=30))
    snapshot = enrol(gallery, classic, {"Ada": first} | {path.stem: path for path in SPEAKERS[:5]})
    result = naming(watch(classic, snapshot, scenes.clip("fadg0-day1", start=30)), "Ada")
    assert result["named right, %"] >= 90 and not result["frames with another name"]
    for number in range(6, 11):
        assert not any(names(watch(classic, snapshot, scenes.clip(f"speakers/{number:02}"))))
