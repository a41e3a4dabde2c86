"""When a camera counts as being in its night mode. The scenes are made of random blotches."""

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.liveness import pictures, takes
from stableface.core.detection import Box
from stableface.models.engines.night import DayOrNight

FACE = Box(260, 160, 120, 120)


def blotches(seed):
    cells = np.random.default_rng(seed).integers(60, 200, (12, 16, 3), np.uint8)
    return cv2.resize(cells, (640, 480))


def grey(picture):
    return next(scenes.noisy(scenes.changed([picture], "grey")))


def purple(picture):
    return next(scenes.purple(scenes.noisy([cv2.convertScaleAbs(picture, alpha=1.5)])))


def pink(picture):
    return cv2.add(grey(picture), (25, 0, 35, 0))


def infrared(picture):
    """The lamp lights the middle, and a part that was dark is light."""
    levels = grey(picture).astype(np.float32)
    levels[:, :200] = 255 - levels[:, :200]
    return np.uint8(levels * np.interp(range(640), [0, 320, 640], [0.4, 1, 0.4])[:, None])


ROOM = blotches(0)
PRINT = grey(blotches(1))
OVERLAYS = {
    "a clock": lambda each: cv2.putText(
        each, "2027-01-02 23:10 DOOR", (8, 30), 0, 1, (0, 220, 255), 3
    ),
    "a pale logo": lambda each: cv2.rectangle(each, (480, 400), (630, 470), (150, 125, 115), -1),
    "a banner": lambda each: cv2.rectangle(each, (0, 440), (640, 480), (200, 60, 0), -1),
    "a logo at the side": lambda each: cv2.circle(each, (60, 240), 50, (0, 0, 255), -1),
}


def after(*film, face=FACE):
    """Whether it is night, once a face has been seen in each."""
    camera = DayOrNight()
    for picture in film:
        camera.see_face(picture, face)
    return camera.is_night


def empty(camera, picture, since, until):
    for time in range(since, until + 1):
        camera.see_empty(picture, time)
    return camera.is_night


@pytest.mark.parametrize("night", [grey, purple, pink, infrared])
def test_the_same_room_without_its_colour_is_night_at_once(night):
    assert not after(ROOM)
    assert after(night(ROOM)) and after(ROOM, night(ROOM))


@pytest.mark.parametrize("night", [grey, purple])
@pytest.mark.parametrize("overlay", OVERLAYS)
def test_a_coloured_overlay_does_not_make_it_day(night, overlay):
    stamp = OVERLAYS[overlay]
    assert after(stamp(night(ROOM))) and after(stamp(ROOM.copy()), stamp(night(ROOM)))


@pytest.mark.parametrize("light", ["warm light", "colour cast"])
def test_only_grey_and_purple_are_night(light):
    assert not after(next(scenes.changed([grey(ROOM)], light)))


def test_a_colour_camera_in_purple_light_is_checked():
    assert not after(np.uint8(ROOM * np.float32([1.15, 0.75, 1.2])))


def test_a_phone_in_a_dark_room_is_no_logo():
    dark = grey(ROOM) // 4
    dark[FACE.slices()] = 90, 130, 220
    assert not after(dark)


def test_a_print_that_fills_the_picture_is_not_night_however_it_comes():
    sliding = [np.hstack([PRINT[:, :edge], ROOM[:, edge:]]) for edge in range(0, 641, 10)]
    assert not after(ROOM, PRINT)
    assert not after(*sliding)
    assert not after(ROOM, ROOM * 0, PRINT)


@pytest.mark.parametrize(("seconds", "is_night"), [(5, False), (15, True)])
def test_a_room_that_looks_quite_different_must_be_grey_and_empty_for_a_while(seconds, is_night):
    camera = DayOrNight()
    empty(camera, ROOM, 0, 0)
    assert empty(camera, PRINT, 1, seconds) == is_night


def test_the_time_that_a_print_is_in_view_or_the_lens_is_covered_does_not_count():
    camera = DayOrNight()
    empty(camera, ROOM, 0, 0)
    empty(camera, PRINT, 1, 2)
    camera.see_face(PRINT, FACE)
    assert not empty(camera, PRINT, 60, 61)
    assert not empty(camera, ROOM * 0, 62, 99)


def test_day_is_back_with_the_first_colour():
    camera = DayOrNight()
    assert empty(camera, grey(ROOM), 0, 15)
    assert not empty(camera, ROOM, 16, 16)


def test_a_flash_of_colour_does_not_end_the_night():
    assert after(grey(ROOM), blotches(2), grey(ROOM))


def test_compression_does_not_make_a_purple_night_day(shared):
    for take in takes("real"):
        small = next(scenes.purple(scenes.resized(pictures(take), 320, 240)))
        assert after(
            cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], 1)
        )


def test_a_proven_face_tells_of_nightfall_where_the_scene_can_not():
    camera = DayOrNight()
    camera.see_face(ROOM, FACE, is_proven=True)
    assert not camera.is_night
    camera.see_face(PRINT, FACE, is_proven=True)
    assert camera.is_night


def test_colour_that_fades_slowly_ends_in_night():
    shares = np.geomspace(1, 0.005, 200)
    night = next(scenes.changed([ROOM], "grey"))
    assert after(*(cv2.addWeighted(ROOM, each, night, 1 - each, 0) for each in shares))


def test_a_strip_of_the_room_beside_a_print_is_day_and_so_is_a_vivid_half():
    assert not after(np.hstack([PRINT[:, :600], ROOM[:, 600:] // 4 + 100]))
    assert not after(cv2.rectangle(PRINT.copy(), (0, 0), (200, 480), (0, 0, 255), -1))


def test_a_logo_is_too_little_to_know_a_scene_by():
    logo = np.s_[:90, :200]
    tinted = cv2.add(PRINT, (6, 0, 0, 0))
    tinted[logo] = ROOM[logo]
    tinted[200:280] = cv2.add(PRINT[200:280], (0, 0, 20, 0))
    assert not after(tinted, cv2.add(PRINT, (6, 0, 0, 0)))
