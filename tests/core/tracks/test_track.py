"""The rules for a track's name, on made-up vectors. A stability here is a cosine."""

from dataclasses import replace

import numpy as np
import pytest

from stableface.core.arrays import floats
from stableface.core.detection import Box, Detection
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.evidence import Evidence
from stableface.core.tracks.identity import OperatingPoint
from stableface.core.tracks.observation import Observation
from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.strangers import RecentStrangers
from stableface.core.tracks.track import Track, name_tracks
from stableface.models.engines.table import ENGINES

RATE = 25
PEOPLE = ["ada", "ben"]
ADA, BEN, STRANGER, OTHER_STRANGER, NOISE = floats(np.eye(5))
CALIBRATION = replace(
    ENGINES["deep"].tuning.calibration,
    threshold=0.4,
    doubt=0.1,
    caution=0.05,
    hysteresis=0.02,
    switch_margin=0.2,
    same_sitting=0.15,
)
POINT = OperatingPoint(CALIBRATION, 0.4, lambda left, right: left @ right.T)
LOOK = floats([1])


def like(person, stability, rest=STRANGER):
    return floats(stability * person + np.sqrt(1 - stability**2) * rest)


def new_track(number=1):
    return Track(number, Detection(Box(0, 0, 100, 100)), 0)


def name(track):
    person = track.identity.evidence.person
    return None if person is None else PEOPLE[person]


def show(track, y, frames=1, cut=False, weight=1.0, clear=True, real=0.99):
    """The track's name after each frame."""
    names = []
    for index in range(frames):
        track.seen_at += 1 / RATE
        quality = Quality(None if weight else Flaw.BLURRED, weight, clear, 1, LOOK)
        continuity = 0 if cut and index == 0 else 1
        track.latest = Observation(track.face, quality, track.seen_at, False, continuity)
        embedded = quality, y[None], y[: len(PEOPLE)]
        track.update(lambda embedded=embedded: embedded, lambda: real, POINT)
        name_tracks([track], PEOPLE, POINT)
        names.append(name(track))
    return names


@pytest.fixture
def ada():
    track = new_track()
    assert show(track, like(ADA, 0.9, NOISE), 2 * RATE) == ["ada"] * 2 * RATE
    return track


def test_evidence_weighs_looks_by_quality():
    evidence = Evidence()
    for stability, weight in ((0.6, 0.9), (-0.4, 0.1), (-1, 0)):
        evidence.add(floats([stability]), weight, time=0)
    assert evidence.stabilities[0] == pytest.approx(0.5)


def test_a_stranger_who_often_passes_the_threshold_collects_no_name_in_an_hour():
    evidence = Evidence()
    looks = np.random.default_rng(0).normal(0.35, 0.05, (14_400, 1))
    assert (looks > 0.4).mean() > 0.1
    for index, look in enumerate(looks):
        evidence.add(floats(look), 1, index / 4)
        assert evidence.best < evidence.needed(0.4, CALIBRATION)


def test_a_narrow_match_needs_several_looks():
    track = new_track()
    assert show(track, like(ADA, 0.43)) == [None]
    assert track.why_unnamed(POINT) is Reason.LOOKING
    assert show(track, like(ADA, 0.43), RATE)[-1] == "ada"


def test_the_name_outlasts_one_bad_frame(ada):
    assert show(ada, NOISE, cut=True) + show(ada, like(ADA, 0.9), cut=True) == ["ada"] * 2


@pytest.mark.parametrize(("other", "then"), [(STRANGER, None), (BEN, "ben")])
def test_the_name_goes_at_the_second_view_of_another(ada, other, then):
    assert show(ada, other, 3, cut=True) == ["ada", then, then]


def test_a_look_alike_inherits_no_name_at_a_cut(ada):
    assert set(show(ada, like(ADA, 0.35), RATE, cut=True)[1:]) == {None}


def test_small_steps_do_not_carry_the_name_to_another(ada):
    for stability in np.linspace(0.9, 0, 20):
        show(ada, like(ADA, stability), 5)
    assert show(ada, STRANGER, RATE)[-1] is None


def test_the_name_holds_through_a_turn_of_the_head(ada):
    assert set(show(ada, like(ADA, 0.1, NOISE), 3 * RATE, weight=0.05, clear=False)) == {"ada"}


def test_an_unusable_view_says_nothing_unless_the_picture_has_jumped(ada):
    assert set(show(ada, -NOISE, 2 * RATE, weight=0, clear=False)) == {"ada"}
    assert show(ada, STRANGER, RATE, cut=True, weight=0, clear=False)[-1] is None


def test_a_name_is_on_the_better_of_two_faces_only(ada):
    twin = new_track(2)
    assert show(twin, like(ADA, 0.7), RATE)[-1] == "ada"
    name_tracks([twin, ada], PEOPLE, POINT)
    assert [name(twin), name(ada)] == [None, "ada"]
    assert twin.why_unnamed(POINT) is Reason.TOO_CLOSE


def test_a_photo_gets_no_name_and_takes_none_from_its_owner(ada):
    photo = new_track(2)
    assert set(show(photo, ADA, RATE, real=0.001)) == {None}
    name_tracks([photo, ada], PEOPLE, POINT)
    assert [name(photo), name(ada)] == [None, "ada"]
    assert photo.why_unnamed(POINT) is Reason.SPOOF


def test_whoever_takes_the_spot_must_pass_as_real_themselves(ada):
    assert "ben" not in show(ada, BEN, RATE, cut=True, real=0.1)


def test_a_rejected_name_stays_away_but_another_may_come():
    track = new_track()
    both = floats(0.8 * ADA + 0.6 * BEN)
    assert show(track, both) == ["ada"]
    track.rejected.add("ada")
    assert set(show(track, both, RATE)) == {"ben"}
    track.rejected.add("ben")
    assert set(show(track, both, RATE)) == {None}
    assert track.why_unnamed(POINT) is Reason.REJECTED


def test_a_stranger_is_one_after_some_clear_views():
    track = new_track()
    strangers = RecentStrangers()
    show(track, STRANGER, RATE)
    assert strangers.number(track, POINT) is None
    show(track, STRANGER, 2 * RATE)
    assert strangers.number(track, POINT) == 1


@pytest.mark.parametrize(
    "view",
    [
        {"y": NOISE, "weight": 0, "clear": False},
        {"y": NOISE, "weight": 0.2, "clear": False},
        {"y": like(ADA, 0.37)},
        {"y": STRANGER, "real": 0.001},
    ],
    ids=["blurred", "turned", "nearly named", "a photo"],
)
def test_a_face_that_is_not_clearly_unknown_is_no_stranger(view):
    track = new_track()
    assert set(show(track, frames=10 * RATE, **view)) == {None}
    assert RecentStrangers().number(track, POINT) is None


def test_a_stranger_who_comes_back_is_the_same_until_forgotten():
    strangers = RecentStrangers()

    def number(y, since):
        track = new_track()
        track.seen_at = since
        show(track, y, 3 * RATE)
        return strangers.number(track, POINT)

    assert [number(STRANGER, 0), number(OTHER_STRANGER, 5), number(STRANGER, 10)] == [1, 2, 1]
    strangers.forget(before=20)
    assert number(STRANGER, 50) == 3
