from dataclasses import replace

import pytest

from stableface.core.arrays import floats
from stableface.models.engines.table import ENGINES

CALIBRATION = replace(
    ENGINES["deep"].tuning.calibration,
    threshold=0.2,
    grows_from=30,
    per_tenfold=0.03,
    even_odds=-0.05,
    steepness=40,
    too_close=0.02,
)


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
    assert CALIBRATION.choose(floats(stabilities), floats([0.2] * len(names))) == names


def test_a_face_that_resembles_several_people_needs_more():
    alone = [0.25, 0, -0.1, -0.1, -0.2]
    crowded = [0.25, 0.15, 0.15, 0.1, -0.2]
    sure = [0.5, *crowded[1:]]
    choices = [CALIBRATION.choose(floats([row]), floats([0.2])) for row in (alone, crowded, sure)]
    assert choices == [[0], [None], [0]]


def test_being_unlike_the_others_does_not_make_up_for_a_weak_match():
    assert CALIBRATION.choose(floats([[0.15] + [-0.5] * 3]), floats([0.2])) == [None]


def test_the_threshold_rises_with_the_gallery_and_with_strictness():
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
