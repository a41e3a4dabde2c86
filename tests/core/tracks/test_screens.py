"""The extra looks for screens, when what they find is made up. The usual look passes each face."""

import pytest

from stableface.core.tracks.liveness import ScreenSigns
from stableface.core.tracks.reasons import Reason
from tests.core.tracks.made_up import ADA, PRINT, RATE, Camera

REAL = ScreenSigns(4)
WEAK = ScreenSigns(1)
WEAK_WITH_EDGE = ScreenSigns(1, has_edge=True)


@pytest.fixture
def camera():
    return Camera(is_checked=True)


@pytest.mark.parametrize(("margin", "reason"), [(-4, Reason.SPOOF), (-1, Reason.LOOKING)])
def test_doubt_withholds_the_name_but_only_a_plain_screen_is_accused(camera, margin, reason):
    assert not any(camera.show(ADA, 10 * RATE, screen=ScreenSigns(margin)))
    assert camera.reasons == [reason]
    assert camera.screen_looks < 30


@pytest.mark.parametrize("rate", [6, 12, 30])
def test_a_weak_cameras_real_face_passes_within_a_second_at_any_rate(rate):
    camera = Camera(rate, is_checked=True)
    assert camera.show(ADA, rate, real=0.34, screen=ScreenSigns(0.6))[-1] == "ada"


def test_an_edge_counts_for_a_while_after_the_hand_has_stopped(camera):
    camera.show(ADA, 3, screen=WEAK_WITH_EDGE)
    assert not any(camera.show(ADA, RATE, screen=WEAK))
    assert camera.show(ADA, 4 * RATE, screen=WEAK)[-1] == "ada"


def test_an_edge_that_keeps_moving_accuses_but_one_sight_of_it_does_not(camera):
    camera.show(ADA, screen=WEAK_WITH_EDGE)
    camera.show(ADA, RATE, screen=WEAK)
    assert camera.reasons == [Reason.LOOKING]
    camera.show(ADA, RATE, screen=WEAK_WITH_EDGE)
    assert camera.reasons == [Reason.SPOOF]


def test_no_face_passes_before_its_edges_could_be_seen(camera):
    assert not any(camera.show(ADA, screen=ScreenSigns(5)))
    assert not any(camera.show(ADA, RATE, screen=ScreenSigns(4, has_edge=True)))


def test_a_plainly_real_face_passes_beside_an_edge(camera):
    assert camera.show(ADA, RATE, screen=ScreenSigns(7, has_edge=True))[-1] == "ada"


def test_the_extra_looks_come_before_the_first_name_and_after_a_jump_only(camera):
    assert camera.show(ADA, 10 * RATE, screen=REAL)[-1] == "ada"
    assert camera.screen_looks == 2
    assert not any(camera.show(ADA, RATE, cut=True, screen=ScreenSigns(-4)))


def test_a_print_needs_none(camera):
    camera.show(ADA, RATE, real=PRINT)
    assert not camera.screen_looks
