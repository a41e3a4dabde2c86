"""People as cameras really see them, on real video. `scripts/bench hard` is the long form."""

import cv2
import numpy as np
import pytest

from benchmarks import doorway, liveness, scenes
from benchmarks.scenes import RATE, at, bust, stage
from benchmarks.video import lingering, names, snapshot_of, watch
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.sources.writing import write_clip
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.models.faces.frames import Frame
from tests.core.tracks.made_up import LATE


def visit(speaker, until=3, **how):
    """Three seconds, in which they appear after the first."""
    for index, picture in enumerate(scenes.clip(speaker)):
        scene = scenes.placed(picture, (640, 480), (300, 220), **how)
        yield scene if 1 <= index / RATE < until else np.full_like(scene, picture[5, 5])


def passing(snapshot, pictures, rate):
    """The faces of each frame, and everyone whom there was anything to tell of."""
    recogniser = Recogniser(snapshot, liveness=True)
    frames = []
    told = set()
    for index, picture in enumerate(pictures):
        frames.append(recogniser.frame(Frame(picture, index, index / rate)))
        told |= {face.name or face.stranger for face in frames[-1] + recogniser.passers_by()}
    return frames, told - {None}


@pytest.mark.parametrize("rate", [2, 5, 15, 30])
@pytest.mark.parametrize(("clip", "who"), [("speakers/02", "02"), ("speakers/07", 1)])
def test_a_walker_has_one_box_and_one_track_and_is_told_of_once(enrolled, rate, clip, who):
    frames, told = passing(enrolled, scenes.walking_by(clip, rate), rate)
    in_view = [faces for index, faces in enumerate(frames) if 1.2 < index / rate < 2.9]
    assert {len(faces) for faces in in_view} == {1} and max(map(len, frames)) == 1
    assert {face.track for faces in frames for face in faces} == {1} and told == {who}


@pytest.mark.parametrize("rate", [2, 15])
def test_a_stranger_who_is_in_view_for_a_second_is_told_of(enrolled, rate):
    pictures = scenes.at_rate(visit("speakers/08", until=2), rate)
    frames, told = passing(enrolled, pictures, rate)
    assert told == {1} and not any(face.stranger for faces in frames for face in faces)


def test_the_doorway_has_few_tracks_and_each_stranger_once(enrolled):
    result = doorway.passage(enrolled, step=3)
    assert result["tracks"] <= 30 and result["others with one stranger event"] >= 22
    assert not result["wrong names"] and not result["frames as a photo"]


@pytest.mark.parametrize("degrees", [0, 45, 90, 115])
@pytest.mark.parametrize("length", [11, 21])
def test_a_smeared_face_is_its_person_or_blurred(shared, length, degrees):
    snapshot = liveness.webcam_people()
    recogniser = Recogniser(snapshot, liveness=True)
    verdicts = set()
    for take in liveness.takes("real")[::2]:
        small = scenes.resized(liveness.pictures(take)[::2], 320, 240)
        pictures = [scenes.smeared(each, length, degrees) for each in small]
        frames, told = passing(snapshot, pictures, 3)
        assert told <= {liveness.owner(take)}
        for faces in filter(None, [*frames, recogniser.photo(pictures[0])]):
            verdicts.add(max(faces, key=lambda face: face.box.area).reason)
    assert Flaw.BLURRED in verdicts and verdicts.isdisjoint({Reason.SPOOF, Reason.NO_MATCH})


@pytest.mark.parametrize("other", range(6, 11))
def test_a_smeared_stranger_inherits_no_name(enrolled, other):
    pictures = enumerate(scenes.cut("speakers/01", f"speakers/{other:02}"))
    frames = watch(enrolled, (scenes.smeared(p, 35) if n >= 2 * RATE else p for n, p in pictures))
    assert lingering(frames, "01", since=2) <= 0.2


@pytest.mark.parametrize("scale", [0.55, 1.2])
@pytest.mark.parametrize("degrees", [90, 135, 180, 270])
def test_someone_who_comes_lying_or_upside_down_is_named_and_passes(enrolled, degrees, scale):
    frames = watch(enrolled, visit("speakers/03", scale=scale, degrees=degrees), RATE, True)
    (face,) = frames[-1]
    assert names(frames)[2 * RATE :] == [{"03"}] * RATE and face.live
    assert (face.box.width > face.box.height) == (degrees in (90, 270)) or degrees == 135


def test_someone_lying_down_is_found_beside_someone_upright(enrolled):
    lying = [np.rot90(each) for each in bust("speakers/03", 150)]
    scene = stage(640, 480, RATE, (bust("speakers/01", 300), at(20, 60)), (lying, at(420, 300)))
    assert names(watch(enrolled, scene))[-1] == {"01", "03"}


@pytest.mark.parametrize("engine", ["deep", "classic"])
def test_someone_is_enrolled_lying_down_and_named_any_way_up(shared, tmp_path, engine):
    def turned(quarters, **part):
        return (np.rot90(each, quarters).copy() for each in scenes.clip("speakers/03", **part))

    snapshot = snapshot_of({"03": write_clip(tmp_path / "a.mp4", turned(1))}, engine)
    for quarters in (0, 2, 3):
        assert names(watch(snapshot, turned(quarters, seconds=1)))[-1] == {"03"}


@pytest.mark.parametrize("height", [200, 300])
def test_beside_her_reflection_she_is_named_in_video_and_in_a_photo(enrolled, height):
    mirror = [cv2.flip(each, 1) for each in bust("fadg0-day2", height, start=18)]
    actors = (bust("fadg0-day2", 300, start=18), at(40, 60)), (mirror, at(380, 60))
    pictures = list(stage(640, 480, RATE, *actors))
    named = [[f.track for f in faces if f.name == "Ada"] for faces in watch(enrolled, pictures)]
    assert named == named[:1] * RATE and len(named[0]) == 1
    found = [face.name for face in Recogniser(enrolled).photo(pictures[0])]
    assert found == ["Ada", None] or (height == 300 and found == [None, "Ada"])


def test_with_no_time_the_boxes_stay_and_the_names_come_in_turn(enrolled):
    row = [(bust(f"speakers/{n:02}", 200), at(150 * n - 140, 100)) for n in range(1, 6)]
    recogniser = Recogniser(enrolled)
    pictures = enumerate(stage(800, 480, 6, *row))
    frames = [recogniser.frame(Frame(each, n, n / 3), LATE) for n, each in pictures]
    assert [len(faces) for faces in frames] == [5] * 6
    assert [len(each) for each in names(frames)] == [1, 2, 3, 4, 5, 5]
