"""Edges that move with a face, and faces that move with their wall."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.liveness import screen_takes
from stableface.core.tracks.stillness import Movement
from stableface.models.faces.frames import Frame
from stableface.models.tracking.picture_motion import has_device_edge, movement_against_background


@pytest.fixture
def views(deep):
    """The later one first."""

    def view(picture):
        face = max(deep.find_upright(picture).faces, key=lambda each: each.box.area)
        return SimpleNamespace(frame=Frame(picture), face=face)

    return lambda earlier, later: [view(later), view(earlier)]


@pytest.fixture(scope="module")
def photo(shared):
    return next(scenes.clip("speakers/01"))


def held(photo, right=0, down=0):
    """On a phone, before the doorway's wall."""
    scene = next(scenes.clip("doorway"))[:, :640].copy()
    phone = cv2.copyMakeBorder(photo[::2, ::2], *[10] * 4, cv2.BORDER_CONSTANT)
    scene[250 + down :, 200 + right :][: len(phone), : phone.shape[1]] = phone
    return scene


def shifted(picture, by):
    matrix = np.float32([[1, 0, by], [0, 1, by]])
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("turn", [0, 1])
def test_a_phone_that_moves_shows_its_edges(views, photo, turn):
    pictures = (np.rot90(each, turn).copy() for each in (held(photo), held(photo, 3, 2)))
    assert has_device_edge(*views(*pictures))


def test_a_real_phone_does_too(views):
    assert has_device_edge(*views(*screen_takes("screen")[14][1:3]))


@pytest.mark.parametrize("by", [0, 3])
def test_edges_that_stay_or_move_with_the_whole_room_are_no_devices(views, photo, by):
    assert not has_device_edge(*views(held(photo), shifted(held(photo), by)))


def test_nor_are_those_behind_a_person_who_moves(views, photo):
    pair = scenes.before(scenes.backdrops()["a monitor"], [photo, shifted(photo, 4)])
    assert not has_device_edge(*views(*pair))


@pytest.mark.parametrize("by", [0.3, 3, 40])
def test_a_face_moves_only_if_its_wall_does_not(views, photo, by):
    wall = scenes.hung(photo)
    assert movement_against_background(*views(wall, shifted(wall, by))) is Movement.NONE
    assert (
        movement_against_background(*views(wall, scenes.hung(shifted(photo, by)))) is Movement.CLEAR
    )


def test_a_camera_that_changes_its_size_tells_nothing(views, photo):
    pair = views(held(photo), cv2.resize(held(photo), None, fx=1.2, fy=1.2))
    assert movement_against_background(*pair) is Movement.CHANGED and not has_device_edge(*pair)


def test_a_person_before_a_shaking_camera_moves_but_less_surely(views, photo):
    pair = views(scenes.hung(photo), shifted(scenes.hung(shifted(photo, 2)), 9))
    assert movement_against_background(*pair) is Movement.SHAKEN


def test_an_arm_is_no_devices_edge(views, photo):
    def with_arm(by):
        scene = next(scenes.clip("doorway"))[:, :640].copy()
        person = np.s_[200:344, 230 + by : 410 + by]
        small = photo[::2, ::2]
        scene[person] = next(
            scenes.before(scene[person], [np.pad(small, ((4, 4), (8, 8), (0, 0)))])
        )
        return cv2.rectangle(scene, (390 + by, 330), (410 + by, 520), (20, 20, 20), -1)

    assert not has_device_edge(*views(with_arm(0), with_arm(3)))


def test_something_that_moves_before_half_a_portrait_does_not_move_it(views, photo):
    pair = views(photo, photo)
    blotches = cv2.resize(
        np.random.default_rng(0).integers(0, 255, (30, 30, 3), np.uint8), (360, 288)
    )
    for view, by in zip(pair, (0, 3), strict=True):
        view.frame = Frame(np.hstack([shifted(blotches, by)[:, :140], photo[:, 140:]]))
    assert movement_against_background(*pair) is Movement.NONE
