"""Furniture, when what the optical flow finds is made up."""

import pytest

from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.stillness import Movement
from tests.core.tracks.made_up import ADA, PRINT, RATE, STRANGER, Camera

STILL = Movement.NONE


@pytest.fixture
def camera():
    return Camera(is_checked=True)


@pytest.mark.parametrize("real", [0.99, None], ids=["by day", "at night"])
@pytest.mark.parametrize("y", [ADA, STRANGER], ids=["Ada", "a stranger"])
def test_a_face_that_never_moves_is_nobody_even_at_its_end(camera, y, real):
    assert not any(camera.show(y, 10 * RATE, moves=STILL, real=real))
    assert camera.reasons == [Reason.FURNITURE]
    camera.wait(2)
    assert not camera.told


def test_with_the_check_off_a_still_face_is_named_at_once():
    assert Camera().show(ADA, moves=STILL) == ["ada"]


def test_furniture_is_not_embedded(camera):
    camera.show(ADA, 2 * RATE, moves=STILL)
    camera.embedded.clear()
    camera.show(ADA, 10 * RATE, moves=STILL)
    assert not camera.embedded


@pytest.mark.parametrize("moves", [STILL, Movement.CLEAR])
def test_only_a_print_that_moves_raises_an_alarm(camera, moves):
    camera.show(ADA, 3 * RATE, real=PRINT, moves=moves)
    assert [each.is_exposed for each in camera.shown] == [moves is not STILL]


def test_whoever_has_moved_once_may_sleep_through_a_change_of_light(camera):
    assert camera.show(ADA, 5)[-1] == "ada"
    assert all(camera.show(ADA, 60 * RATE, moves=STILL))
    assert camera.show(ADA, 5 * RATE, cut=True, moves=STILL, real=None)[-1] == "ada"


def test_furniture_must_go_on_moving_to_be_somebody(camera):
    camera.show(ADA, 3 * RATE, moves=STILL)
    for _ in range(5):
        while not camera.shown[0].stillness.is_due(camera.now + 1 / RATE):
            camera.show(ADA, moves=STILL)
        assert not any(camera.show(ADA, 2) + camera.show(ADA, RATE, moves=STILL))
    assert camera.show(ADA, RATE)[-1] == "ada"


@pytest.mark.parametrize("doubtful", [Movement.CHANGED, Movement.SHAKEN])
def test_a_doubtful_movement_needs_a_second(doubtful):
    uncovered, turning = Camera(2, is_checked=True), Camera(2, is_checked=True)
    assert not any(uncovered.show(ADA, 2, moves=doubtful) + uncovered.show(ADA, 9, moves=STILL))
    assert turning.show(ADA, 3, moves=doubtful) == [None, None, "ada"]


@pytest.mark.parametrize("moves", [STILL, Movement.CLEAR])
@pytest.mark.parametrize("leap", [{"at": 0.5}, {"size": 0.7}])
def test_a_box_that_leaps_from_her_to_her_portrait_loses_her_name(camera, moves, leap):
    camera.show(ADA, RATE)
    assert camera.show(ADA, 2 * RATE, cut=True, moves=moves, **leap)[-1] == (
        None if moves is STILL else "ada"
    )


@pytest.mark.parametrize("weight", [0.2, 1], ids=["glimpsed", "known"])
def test_a_portrait_that_somebody_uncovers_inherits_no_motion(camera, weight):
    camera.show(STRANGER, 2, weight=weight, frontal=weight == 1)
    assert camera.shown[0].stillness.has_moved
    assert not any(camera.show(ADA, 3 * RATE, cut=True, moves=STILL))


def test_a_portrait_that_is_covered_at_last_is_no_passer_by():
    camera = Camera(2, is_checked=True)
    camera.show(ADA, 2, moves=STILL)
    camera.show(ADA, moves=Movement.CHANGED)
    camera.wait(2)
    assert not camera.told


def test_a_nights_creeping_shadow_does_not_add_up_to_a_movement(camera):
    camera.show(ADA, 60 * RATE, moves=STILL)
    assert camera.now - camera.shown[0].stillness.anchor.time < 21


def test_a_passer_by_in_a_slow_cameras_one_frame_is_judged_as_a_photo():
    camera = Camera(1, is_checked=True)
    camera.wait(1)
    camera.show(ADA, moves=STILL)
    camera.wait(1)
    assert camera.told == ["ada"]
