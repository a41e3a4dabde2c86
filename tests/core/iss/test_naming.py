import numpy as np
import pytest

from core.arrays import floats
from core.iss.naming import Calibration, choose
from core.tracks.evidence import Evidence

CALIBRATION = Calibration(0.2, 0.03, 0.05, 0.0, -0.05, 40)


@pytest.mark.parametrize(
    ("stabilities", "names"),
    [
        ([[0.1, 0.5]], [1]),
        ([[0.1, 0.19]], [None]),
        ([[0.49, 0.5]], [None]),
        ([[0.5, 0.0], [0.4, 0.3]], [0, None]),
        ([[0.5, 0.0], [0.49, 0.0]], [None, None]),
        ([[0.5, 0.0], [0.0, 0.5]], [0, 1]),
        ([[], []], [None, None]),
    ],
    ids=["argmax", "weak", "two people", "a name once", "two faces", "two names", "empty gallery"],
)
def test_choosing_names(stabilities, names):
    assert choose(floats(stabilities), floats([0.2] * len(names))) == names


def test_the_bar_rises_with_the_gallery_and_with_strictness():
    assert CALIBRATION.threshold_for(1) == CALIBRATION.threshold_for(30) == pytest.approx(0.2)
    assert CALIBRATION.threshold_for(3000) == pytest.approx(0.26)
    assert (
        CALIBRATION.threshold_for(1, "relaxed")
        < CALIBRATION.threshold_for(1)
        < CALIBRATION.threshold_for(1, "strict")
    )


def test_confidence_falls_with_weakness_and_with_a_rival():
    sure, weak, rivalled = map(CALIBRATION.confidence, floats([[0.5, 0], [0.15, -1], [0.5, 0.5]]))
    assert (sure, weak, rivalled) == pytest.approx((1, 0.5, 0.5), abs=0.001)


def test_evidence_weighs_looks_by_quality():
    evidence = Evidence(1)
    for stability, weight in ((0.6, 0.9), (-0.4, 0.1), (-1, 0)):
        evidence.add(floats([stability]), weight, time=0)
    assert evidence.stabilities[0] == pytest.approx(0.5)


def test_a_stranger_who_often_passes_the_threshold_collects_no_name_in_an_hour():
    evidence, looks = Evidence(1), np.random.default_rng(0).normal(0.15, 0.05, (14_400, 1))
    assert (looks > 0.2).mean() > 0.1
    for index, look in enumerate(looks):
        evidence.add(floats(look), 1, index / 4)
        assert evidence.stabilities[0] < evidence.threshold(0.2)


def test_doubt_outlasts_one_bad_frame_but_not_another_person():
    evidence = Evidence(1)
    assert evidence.outlasts_doubt(0, 0.04, clear=True)
    assert evidence.outlasts_doubt(0, 0.08)
    assert not evidence.outlasts_doubt(0, 0.08, clear=True)
    assert not evidence.outlasts_doubt(0, 0.2)
