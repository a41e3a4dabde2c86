"""The rules around the liveness network, whose answers are made up here."""

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from stableface.core.detection import Box, Detection
from stableface.models.engines.liveness import LivenessCheck

FACE = Detection(Box(100, 60, 120, 120))
COLOUR = cv2.resize(np.random.default_rng(0).integers(60, 200, (12, 16, 3), np.uint8), (320, 240))
GREY = next(scenes.changed([COLOUR], "grey"))


@pytest.fixture
def check(network):
    """Its network takes every face for real."""
    return LivenessCheck()


def empty(check, picture, since, until):
    for time in range(since, until + 1):
        check.see_empty(picture, time)


def test_a_black_and_white_face_is_a_print_whatever_the_network_says(check):
    assert check.chance(COLOUR, FACE) > 0.9
    assert check.chance(GREY, FACE) == 0


@pytest.mark.parametrize("fooled_by_tint", [True, False])
def test_a_face_must_pass_both_with_and_without_the_lights_tint(check, network, fooled_by_tint):
    def chance(batch):
        is_tinted = np.ptp(batch.mean(axis=(2, 3))) > 10
        return network.REAL if is_tinted == fooled_by_tint else network.PRINT

    network.chance = chance
    assert check.chance(next(scenes.changed([COLOUR], "warm light")), FACE) < 0.01


@pytest.mark.parametrize(("seconds", "chance"), [(5, 0), (15, None)])
def test_only_a_lasting_grey_is_nightfall(check, seconds, chance):
    empty(check, COLOUR, 0, 0)
    empty(check, GREY, 1, seconds)
    assert check.chance(GREY, FACE) == chance


def test_the_time_that_a_print_is_in_view_does_not_count_towards_nightfall(check):
    empty(check, COLOUR, 0, 0)
    empty(check, GREY, 1, 2)
    check.chance(GREY, FACE)
    empty(check, GREY, 60, 61)
    assert check.chance(GREY, FACE) == 0


def test_the_check_is_back_at_dawn(check):
    empty(check, GREY, 0, 15)
    assert check.chance(GREY, FACE) is None
    empty(check, COLOUR, 16, 16)
    assert check.chance(GREY, FACE) == 0
