"""Naming along tracks, on real video. `scripts/bench video` is the long form."""

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.data import DATA, SPEAKERS, VIDEO
from benchmarks.scenes import RATE, at, bust, stage
from benchmarks.video import lingering, names, naming, snapshot_of, watch
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.timeline import scan
from stableface.app.sources.photos import read_photo
from stableface.app.sources.writing import write_clip
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.models.faces.frames import Frame


@pytest.fixture
def seen(enrolled):
    return lambda pictures, rate=RATE, liveness=False: watch(enrolled, pictures, rate, liveness)


def test_ada_is_named_through_the_turns_of_her_head_on_another_day(seen):
    result = naming(seen(scenes.clip("fadg0-day3"), liveness=True), "Ada")
    assert result["named right, %"] >= 99 and result["first name, s"] <= 0.25
    assert not result["frames with another name"] and not result["frames as a stranger or photo"]


@pytest.mark.parametrize("change", scenes.WEBCAM_CHANGES)
def test_ada_is_named_through_a_poor_webcam(seen, change):
    pictures = scenes.changed(scenes.clip("fadg0-day2", seconds=2), change)
    result = naming(seen(pictures, liveness=True), "Ada")
    assert result["named right, %"] >= 90 and not result["frames with another name"]


@pytest.mark.parametrize("people", [0, 1, 6])
def test_strangers_are_unknown(enrolled, people):
    snapshot = (
        enrolled if people == 6 else snapshot_of({each.stem: each for each in SPEAKERS[:people]})
    )
    reason = Reason.NO_MATCH if people else Reason.NOBODY_ENROLLED
    for number in range(6, 11):
        frames = watch(snapshot, scenes.clip(f"speakers/{number:02}", seconds=0.5))
        assert all([(f.name, f.reason) for f in faces] == [(None, reason)] for faces in frames)


def test_a_photos_faces_go_from_left_to_right_and_say_why_they_have_no_name(enrolled):
    actors = [("speakers/06", 200), ("speakers/01", 44), ("fadg0-day2", 400), ("speakers/02", 260)]
    row = [(bust(name, size), at(20 + 220 * n, 40)) for n, (name, size) in enumerate(actors)]
    row[3] = row[3][0], at(760, 40)
    faces = Recogniser(enrolled).photo(next(stage(960, 480, 1, *row)))
    assert [(face.track, face.name, face.reason) for face in faces] == [
        (1, None, Reason.NO_MATCH),
        (2, None, Flaw.TOO_SMALL),
        (3, "Ada", None),
        (4, "02", None),
    ]


def test_a_files_timeline_says_who_appears_when(enrolled):
    pictures = scenes.cut("speakers/01", "speakers/02")
    frames = (Frame(each, index, index / RATE) for index, each in enumerate(pictures))
    *earlier, (seconds, visits) = scan(frames, enrolled, "balanced")
    assert earlier and seconds == pytest.approx(4, abs=0.1)
    assert [enrolled.names[enrolled.ids.index(visit.person)] for visit in visits] == ["01", "02"]
    times = [time for visit in visits for time in (visit.first, visit.last)]
    assert times == pytest.approx([0, 2, 2, 4], abs=0.25)


def test_tiny_faces_get_no_name_and_bottles_no_box(seen):
    assert not any(seen(scenes.clip("no-face"), 30))
    tiny = stage(640, 480, RATE, (bust("fadg0-day2", 38, start=18), at(100, 100)))
    for pictures in (scenes.clip("classroom"), scenes.clip("walking"), tiny):
        verdicts = {(face.name, face.reason) for faces in seen(pictures, 12) for face in faces}
        assert verdicts == {(None, Flaw.TOO_SMALL)}


def test_two_people_together(shared):
    snapshot = snapshot_of({name: VIDEO / f"{name}.mp4" for name in ("woman", "man")})
    frames = watch(snapshot, scenes.clip("woman-and-man"), 12)
    pairs = [[face.name for face in sorted(faces, key=lambda f: f.box)] for faces in frames]
    assert pairs.count(["woman", "man"]) >= 0.9 * len(pairs)


def test_a_name_is_on_one_face_at_most(seen):
    twins = (bust("fadg0-day1", 360), at(20, 60)), (bust("fadg0-day3", 360), at(340, 60))
    for twin in twins:
        assert names(seen(stage(640, 480, 5, twin)))[-1] == {"Ada"}
    for faces in seen(stage(640, 480, RATE, *twins)):
        assert [face.name for face in sorted(faces, key=lambda face: face.box)] == ["Ada", None]


@pytest.mark.parametrize("scene", [scenes.cut, scenes.crossing])
@pytest.mark.parametrize(("second", "name"), [("06", set()), ("02", {"02"})])
def test_the_old_name_goes_when_another_takes_the_spot(seen, scene, second, name):
    frames = seen(scene("speakers/01", f"speakers/{second}"))
    assert lingering(frames, "01", since=2) <= 0.3
    assert names(frames)[round(2.5 * RATE) :] == [name] * (len(frames) - round(2.5 * RATE))


@pytest.mark.parametrize(("first", "second"), [("mpgl0", "mmdb1"), ("mmdb1", "mpgl0")])
def test_a_look_alike_neither_inherits_the_name_nor_earns_it(shared, first, second):
    folder = DATA / "people" / "vidtimit"
    snapshot = snapshot_of({first: folder / "enroll" / first})
    own, other = (
        [read_photo(path) for path in sorted((folder / "probe" / name).iterdir()) for _ in range(4)]
        for name in (first, second)
    )
    assert lingering(watch(snapshot, own[:RATE] + other), first, since=1) <= 0.3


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


def test_classic_names_ada_for_the_rest_of_the_day_and_no_stranger(shared, tmp_path):
    first = write_clip(tmp_path / "first.mp4", scenes.clip("fadg0-day1", seconds=30))
    snapshot = snapshot_of({"Ada": first} | {path.stem: path for path in SPEAKERS[:5]}, "classic")
    result = naming(watch(snapshot, scenes.clip("fadg0-day1", start=30)), "Ada")
    assert result["named right, %"] >= 90 and not result["frames with another name"]
    for number in range(6, 11):
        assert not any(names(watch(snapshot, scenes.clip(f"speakers/{number:02}"))))
