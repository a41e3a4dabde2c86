"""The rules around the liveness network, whose answers are made up here."""

import math

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from stableface.core.detection import Box, Detection
from stableface.models.engines.liveness import LivenessCheck

FACE = Detection(Box(100, 60, 120, 120))
COLOUR = cv2.resize(np.random.default_rng(0).integers(60, 200, (12, 16, 3), np.uint8), (320, 240))


@pytest.fixture
def check(network):
    """Its network takes every face for real."""
    return LivenessCheck()


def test_a_black_and_white_face_is_a_print_whatever_the_network_says(check):
    held_up = COLOUR.copy()
    held_up[FACE.box.slices()] = next(scenes.changed([COLOUR], "grey"))[FACE.box.slices()]
    assert check.chance(COLOUR, FACE) > 0.9
    assert check.chance(held_up, FACE) == 0


@pytest.mark.parametrize("fooled_by_tint", [True, False])
def test_a_face_must_pass_both_with_and_without_the_lights_tint(check, network, fooled_by_tint):
    def chance(batch):
        is_tinted = np.ptp(batch.mean(axis=(2, 3))) > 10
        return network.REAL if is_tinted == fooled_by_tint else network.PRINT

    network.chance = chance
    assert check.chance(next(scenes.changed([COLOUR], "warm light")), FACE) < 0.01


@pytest.mark.parametrize(("chance", "looks"), [(0.99, 1), (0.5, 4)])
def test_one_look_confirms_a_proven_face_only_if_it_leaves_no_doubt(check, network, chance, looks):
    batches = []
    network.chance = lambda batch: batches.append(batch) or chance
    assert check.chance(COLOUR, FACE, is_proven=True) == pytest.approx(chance)
    assert len(batches) == looks


def test_a_bezel_beyond_the_usual_crop_tells_of_a_screen(check, network):
    face = Detection(Box(140, 100, 40, 40))
    framed = cv2.rectangle(COLOUR.copy(), (60, 30), (260, 210), (0, 0, 0), 12)
    network.chance = lambda batch: network.PRINT if batch.min() < 20 else network.REAL
    assert check.chance(framed, face) > 0.9
    assert check.screen_margin(framed, face, network.REAL) < 0
    assert check.screen_margin(COLOUR, face, network.REAL) > 0


def test_where_nothing_shines_there_is_no_screen(check, network):
    network.chance = network.PRINT
    assert check.screen_margin(COLOUR // 3, FACE, 0.5) == math.inf
    assert check.screen_margin(COLOUR, FACE, 0.5) < 0
