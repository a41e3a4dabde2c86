"""Which frames the recorder takes for real, when the liveness network's answers are made up."""

import cv2
import numpy as np
import pytest

from benchmarks import scenes
from stableface.enrollment.recorder import Recorder
from stableface.models.tracking.face_tracker import FaceTracker
from tests.helpers import generated

STEP = 0.095  # each frame is looked at
GAP = 0.5
JUMP, JOLT = 0.85, 0.92
# The same face with a look that is worth another sample.
SIDE_LIT = np.uint8(generated(0) * np.interp(range(640), [280, 360], [0.75, 1])[:, None])


class Sitting:
    def __init__(self, engine, network):
        self.recorder = Recorder(engine, "the scene", liveness=True)
        self.time = 0
        self._network = network

    def show(self, picture, chance, frames=1):
        self._network.chance = chance
        for _ in range(frames):
            self.time += STEP
            self.recorder.see(picture, self.time)

    def pass_as_real(self):
        """Up to the frame that gives the first sample."""
        for _ in range(10):
            if not self.sampled:
                self.show(generated(0), self._network.REAL)
        return self.sampled

    @property
    def sampled(self):
        """The samples' times."""
        return [shot.sample.time for each in self.recorder.clusters for shot in each.shots]


@pytest.fixture
def sitting(deep, network, moving):
    return Sitting(deep, network)


def test_a_face_gives_no_sample_until_it_has_passed(sitting, network):
    sitting.show(generated(0), network.UNSURE, 5)
    assert not sitting.sampled
    assert len(sitting.pass_as_real()) == 1


def test_whoever_is_there_after_a_break_must_pass_anew(sitting, network):
    before = sitting.pass_as_real()
    sitting.time += GAP
    sitting.show(generated(1), network.UNSURE, 5)
    assert before and sitting.sampled == before


def test_a_break_and_one_lucky_look_do_not_clear_a_print(sitting, network):
    sitting.show(generated(0), network.PRINT, 3)
    sitting.time += GAP
    sitting.show(generated(0), network.REAL)
    assert not sitting.sampled


def test_the_frame_just_before_a_print_is_noticed_is_dropped(sitting, network):
    before = sitting.pass_as_real()
    sitting.show(SIDE_LIT, 0.01, 3)
    assert before and sitting.sampled == before


def test_a_jump_in_the_picture_has_the_face_checked_at_once(sitting, network, monkeypatch):
    before = sitting.pass_as_real()
    monkeypatch.setattr(FaceTracker, "_continuity", lambda *_: JUMP)
    sitting.show(SIDE_LIT, network.PRINT, 3)
    assert before and sitting.sampled == before


@pytest.mark.parametrize("continuity", [JUMP, JOLT])
def test_a_print_that_is_swapped_in_gives_no_sample(sitting, network, monkeypatch, continuity):
    before = sitting.pass_as_real()
    monkeypatch.setattr(FaceTracker, "_continuity", lambda *_: continuity)
    sitting.show(SIDE_LIT, network.PRINT, 6)
    assert before and sitting.sampled == before


def test_a_colour_cameras_black_and_white_print_gives_no_sample(sitting, network):
    sitting.show(cv2.resize(scenes.room(), (640, 360)), network.REAL)
    sitting.show(next(scenes.changed([generated(0)], "grey")), network.REAL, 10)
    assert sitting.recorder.tracks and not sitting.sampled
