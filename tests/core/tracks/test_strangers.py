"""When an unknown face is a stranger, and what a track's end decides."""

import pytest

from stableface.core.quality import Flaw
from tests.core.tracks.made_up import (
    ADA,
    NOISE,
    OTHER_STRANGER,
    PRINT,
    RATE,
    STRANGER,
    Camera,
    Face,
    like,
)


def test_a_stranger_who_stays_is_one_after_some_clear_views():
    camera = Camera()
    camera.show(STRANGER, RATE)
    assert not camera.told
    camera.show(STRANGER, RATE)
    assert camera.told == [1]


@pytest.mark.parametrize("rate", [0.1, 1, 2, 5, 30])
def test_a_stranger_who_is_in_view_for_a_second_is_one_when_they_have_gone(rate):
    camera = Camera(rate)
    camera.show(STRANGER, max(1, round(rate)))
    assert not camera.told
    camera.wait(0.6)
    assert camera.told == [1]


@pytest.mark.parametrize(("rate", "frames"), [(0.1, 2), (0.5, 4), (1, 4), (2, 4)])
def test_a_slow_cameras_stranger_is_one_while_still_there(rate, frames):
    camera = Camera(rate)
    camera.show(STRANGER, frames - 1)
    assert not camera.told
    camera.show(STRANGER)
    assert camera.told == [1]


def test_a_glimpse_is_no_stranger():
    camera = Camera()
    camera.show(STRANGER, 5)
    camera.wait(1)
    assert not camera.told


def test_a_stranger_who_stops_the_camera_is_judged():
    camera = Camera()
    camera.show(STRANGER, RATE)
    camera.conclude()
    assert [camera.strangers.number(each, camera.point) for each in camera.concluded] == [1]


@pytest.mark.parametrize(
    "view",
    [
        {"y": NOISE, "flaw": Flaw.BLURRED},
        {"y": NOISE, "found_flaw": Flaw.BLURRED},
        {"y": NOISE, "weight": 0.2, "frontal": False},
        {"y": like(ADA, 0.37)},
        {"y": STRANGER, "real": PRINT},
        {"y": STRANGER, "real": 0.15},
    ],
    ids=["blurred", "smeared", "turned", "nearly named", "a photo", "perhaps a photo"],
)
def test_a_face_that_is_not_clearly_unknown_is_no_stranger_even_at_its_end(view):
    camera = Camera()
    assert set(camera.show(frames=10 * RATE, **view)) == {None}
    camera.wait(1)
    assert not camera.told


def test_a_face_that_matches_now_and_then_is_no_stranger():
    camera = Camera(0.5)
    for stability in [0.1, 0.1, 0.1, 0.42] * 3:
        camera.show(like(ADA, stability))
    assert not camera.told


@pytest.mark.parametrize(("seconds", "told"), [(3, []), (8, [1])])
def test_someone_who_was_named_is_a_stranger_only_if_they_stay_unlike_themselves(seconds, told):
    camera = Camera(2)
    camera.show(like(ADA, 0.9), 3)
    assert set(camera.show(like(ADA, 0.05), 2 * seconds, cut=True)) == {None} and camera.ids == [1]
    camera.wait(1)
    assert camera.told == told


def test_a_stranger_who_comes_back_is_the_same_until_forgotten():
    camera = Camera()
    for y in (STRANGER, OTHER_STRANGER, STRANGER):
        camera.show(y, 2 * RATE)
        camera.wait(5)
    assert camera.told == [1, 2]
    camera.strangers.forget(before=camera.now)
    camera.show(STRANGER, 2 * RATE)
    assert camera.told == [1, 2, 3]


def test_another_stranger_in_the_same_spot_is_news():
    camera = Camera()
    for y in (STRANGER, OTHER_STRANGER):
        camera.show(y, 3 * RATE, cut=True)
    assert camera.told == [1, 2]


@pytest.mark.parametrize(("likeness", "told"), [(0.5, [1, 2]), (0.9, [1])])
def test_look_alikes_side_by_side_are_two_strangers_but_a_reflection_is_none(likeness, told):
    camera = Camera()
    for _ in range(2 * RATE):
        camera.frame(Face(STRANGER), Face(like(STRANGER, likeness, NOISE), at=3))
    assert camera.told == told


def test_only_the_latest_strangers_faces_are_held(monkeypatch):
    monkeypatch.setattr("stableface.core.tracks.strangers.MOST_REMEMBERED", 1)
    camera = Camera()
    for y in (STRANGER, OTHER_STRANGER, STRANGER):
        camera.show(y, 2 * RATE)
        camera.wait(5)
    assert camera.told == [1, 2, 3]


@pytest.mark.parametrize(
    ("view", "told"),
    [
        ({"y": like(ADA, 0.42)}, ["ada"]),
        ({"y": ADA, "real": 0.4}, ["ada"]),
        ({"y": ADA, "real": 0.3}, []),
        ({"y": like(ADA, 0.39)}, []),
        ({"y": like(ADA, 0.42), "frontal": False}, []),
    ],
    ids=["a narrow match", "a weak check", "a weaker check", "no match", "turned"],
)
def test_a_walker_who_was_too_brief_for_a_name_is_judged_as_a_photo_at_the_end(view, told):
    camera = Camera(1)
    assert camera.show(**view) == [None]
    camera.wait(1)
    assert camera.told == told


def test_a_look_alike_who_lost_the_name_to_its_owner_does_not_get_it_by_leaving():
    camera = Camera()
    ada = Face(like(ADA, 0.8, NOISE))
    for _ in range(RATE):
        assert camera.frame(ada, Face(like(ADA, 0.5), at=3)) == ["ada", None]
    for _ in range(RATE):
        camera.frame(ada)
    assert not camera.told
