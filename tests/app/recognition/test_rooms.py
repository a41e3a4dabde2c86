"""A home's camera: nightfall, portraits and televisions, with the check on."""

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.liveness import is_somebody
from benchmarks.video import names, watch
from stableface.app.recognition.recogniser import Recogniser
from stableface.core.tracks.reasons import Reason
from stableface.core.zones import Zone
from stableface.enrollment.clustering import NoUsableFace
from stableface.enrollment.recorder import Recorder
from stableface.models.engines.engine import Engine
from stableface.models.faces.frames import Frame
from stableface.models.tracking import motion_gate

RATE = 10
TELEVISION = Zone(0.56, 0.08, 0.37, 0.5)


def grey(pictures):
    return scenes.noisy(scenes.changed(pictures, "grey"))


@pytest.fixture(scope="module")
def ada(shared):
    return list(scenes.at_rate(scenes.clip("fadg0-day2", 17, 4), RATE))


@pytest.fixture
def seen(enrolled):
    return lambda pictures, rate=RATE: watch(enrolled, pictures, rate, True, to_the_end=True)


def beside(wall, pictures):
    return (np.hstack([cv2.resize(each, (540, 540)), wall[:, 540:]]) for each in pictures)


@pytest.mark.parametrize("night", [grey, scenes.purple])
def test_she_keeps_her_name_unchecked_when_night_falls_and_is_checked_at_dawn(seen, ada, night):
    frames = seen([*ada[:10], *night(ada[10:30]), *ada[30:]])
    assert names(frames)[3:] == [{"Ada"}] * 37
    assert [(frames[at][0].live, frames[at][0].unchecked) for at in (9, 29, 39)] == [
        (True, False),
        (None, True),
        (True, False),
    ]


def test_a_portrait_does_not_keep_the_camera_from_noticing_nightfall(seen, ada):
    """By infrared this room looks like another, so only its being empty can tell."""
    wall = scenes.hung(next(scenes.clip("speakers/07")))
    by_day = cv2.flip(scenes.room(), -1)
    frames = seen([by_day] * 2 + [*grey([wall] * 40), *grey(beside(wall, ada[:20:5]))], rate=2)
    assert names(frames)[-1] == {"Ada"}
    assert not any(face.exposed or face.stranger for faces in frames for face in faces)


@pytest.mark.parametrize("change", scenes.ROOM_CHANGES)
def test_her_portrait_is_nobody_at_night(seen, ada, change):
    wall = next(scenes.changed([scenes.hung(ada[0])], "grey"))
    frames = seen(scenes.noisy(scenes.ROOM_CHANGES[change]([wall] * 5 * RATE)))
    faces = [face for faces in frames for face in faces]
    assert Reason.FURNITURE in {face.reason for face in faces}
    assert not any(face.name or face.stranger or is_somebody(face) for face in faces)


def test_a_frozen_picture_of_her_is_nobody_by_day_but_a_slow_cameras_one_picture_is_her(seen, ada):
    assert not any(names(seen(ada[:1] * 8 * RATE)))
    assert names(seen(ada[:1] * 2, rate=0.1))[-1] == {"Ada"}
    assert not any(names(seen([next(grey(ada))] * 4, rate=0.1)))


def test_she_is_named_beside_her_portrait(seen, ada):
    person, portrait = sorted(
        seen(grey(beside(scenes.hung(ada[0]), ada)))[-1], key=lambda each: each.box.x
    )
    assert (person.name, portrait.reason) == ("Ada", Reason.FURNITURE)


@pytest.mark.parametrize("speaker", ["01", "02", "03", "04", "05"])
def test_the_stillest_people_are_named_within_a_second_and_may_then_sleep(seen, speaker):
    awake = list(scenes.at_rate(scenes.clip(f"speakers/{speaker}", seconds=1), RATE))
    frames = seen(grey(awake + awake[-1:] * 5 * RATE))
    assert names(frames)[RATE - 1 :] == [{speaker}] * (5 * RATE + 1)


def test_a_portrait_is_not_enrolled_from_a_camera(deep, ada):
    recorder = Recorder(deep, "the camera", liveness=True)
    for index, picture in enumerate(grey([scenes.hung(ada[0])] * 3 * RATE)):
        recorder.see(picture, index / RATE)
    with pytest.raises(NoUsableFace, match="never moves"):
        recorder.finish()


@pytest.fixture(scope="module")
def lounge(ada):
    programme = scenes.at_rate(scenes.clip("speakers/07"), RATE)
    return [next(beside(scenes.hung(on), [her])) for on, her in zip(programme, ada, strict=False)]


@pytest.mark.parametrize(("zones", "tracks"), [((), 2), ((TELEVISION,), 1)])
def test_a_face_in_a_zone_is_not_shown_or_examined(enrolled, lounge, monkeypatch, zones, tracks):
    examined = set()
    examine = Engine.examine

    def noting(engine, picture, face, *rest):
        examined.add(face.box.x > 540)
        return examine(engine, picture, face, *rest)

    monkeypatch.setattr(Engine, "examine", noting)
    recogniser = Recogniser(enrolled)
    recogniser.ignore(zones)
    frames = [recogniser.frame(Frame(each, time=at / RATE)) for at, each in enumerate(lounge)]
    assert len({face.track for faces in frames for face in faces}) == len(examined) == tracks
    assert names(frames)[-1] == {"Ada"}


def test_a_still_face_is_found_when_its_zone_is_removed(enrolled, ada):
    recogniser = Recogniser(enrolled)
    found = []
    for second, zones in enumerate([(), (Zone(0, 0, 1, 1),), (Zone(0, 0, 1, 1),), ()]):
        recogniser.ignore(zones)
        found.append(len(recogniser.frame(Frame(ada[0], time=second))))
    assert found == [1, 0, 0, 1]


def test_no_sample_keeps_what_is_in_a_zone(deep, ada):
    marked = [cv2.rectangle(each.copy(), (370, 100), (400, 200), (0, 255, 0), -1) for each in ada]

    def greens(*zones):
        recorder = Recorder(deep, "the camera", zones=zones)
        for index, picture in enumerate(marked[:RATE]):
            recorder.see(picture, index / RATE)
        samples = [shot.sample for each in recorder.clusters for shot in each.shots]
        return {cv2.inRange(each.picture(), (0, 220, 0), (40, 255, 40)).any() for each in samples}

    assert greens() == {True} and greens(Zone(0.72, 0.2, 0.08, 0.4)) == {False}


def test_what_moves_in_a_zone_starts_no_search(enrolled, lounge, monkeypatch):
    searches = []
    search = motion_gate.search
    monkeypatch.setattr(motion_gate, "search", lambda *how: searches.append(how) or search(*how))
    recogniser = Recogniser(enrolled)
    recogniser.ignore([TELEVISION])
    for index in range(6 * RATE):
        if index == 4 * RATE:
            searches.clear()
        recogniser.frame(Frame(scenes.hung(np.roll(lounge[0], 50 * index, 1)), time=index / RATE))
    assert not searches
