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
JOLT = 0.92  # a continuity that is seamless, but more than a moving head's
PRINT = 0.001


def like(person, stability, rest=STRANGER):
    return floats(stability * person + np.sqrt(1 - stability**2) * rest)


def new_track(number=1):
    return Track(number, Detection(Box(0, 0, 100, 100)), 0)


def name(track):
    person = track.identity.evidence.person
    return None if person is None else PEOPLE[person]


def show(track, y, frames=1, cut=False, weight=1.0, clear=True, real=0.99, **view):
    """The track's name after each frame. `view` may hold a continuity, look, flaw and rate."""
    flaw = view.get("flaw", None if weight else Flaw.BLURRED)
    quality = Quality(flaw, weight, clear, 1, view.get("look", LOOK))
    names = []
    for index in range(frames):
        track.seen_at += 1 / view.get("rate", RATE)
        continuity = 0 if cut and index == 0 else view.get("continuity", 1)
        track.latest = Observation(track.face, quality, track.seen_at, False, continuity)
        track.update(lambda: (quality, y[None], y[: len(PEOPLE)]), lambda: real, POINT)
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
    track = new_track()
    looks = np.random.default_rng(0).normal(0.35, 0.05, 1800)
    assert (looks > 0.4).mean() > 0.1
    assert {show(track, like(ADA, look), rate=0.5)[0] for look in looks} == {None}


def test_a_narrow_match_needs_several_looks():
    track = new_track()
    assert show(track, like(ADA, 0.43)) == [None]
    assert track.why_unnamed(POINT) is Reason.LOOKING
    assert show(track, like(ADA, 0.43), RATE)[-1] == "ada"


def test_a_name_outlasts_a_dip_that_would_not_earn_it():
    track = new_track()
    assert show(track, like(ADA, 0.39), 60, rate=1)[-1] is None
    assert show(track, like(ADA, 0.45), 60, rate=1)[-1] == "ada"
    assert set(show(track, like(ADA, 0.39), 120, rate=1)) == {"ada"}


def test_a_new_leader_gets_none_of_the_old_ones_allowance():
    evidence = Evidence()
    evidence.add(floats([0.3, 0.39]), 1, time=0)
    evidence.person = 0
    assert evidence.needed(0.4, CALIBRATION) > 0.4


def test_ten_minutes_of_a_good_match_do_not_carry_a_weak_one_for_long(ada):
    show(ada, like(ADA, 0.9), 300, rate=0.5)
    assert show(ada, like(ADA, 0.3), 30, rate=0.5)[-1] is None


def test_the_name_outlasts_one_bad_frame(ada):
    assert show(ada, NOISE, cut=True) + show(ada, like(ADA, 0.9), cut=True) == ["ada"] * 2


@pytest.mark.parametrize(("other", "then"), [(STRANGER, None), (BEN, "ben")])
def test_the_name_goes_at_the_second_view_of_another(ada, other, then):
    assert show(ada, other, 3, cut=True) == ["ada", then, then]


def test_a_look_alike_inherits_no_name_at_a_cut(ada):
    assert set(show(ada, like(ADA, 0.35), RATE, cut=True)[1:]) == {None}


def test_a_look_alike_who_could_be_named_inherits_no_confidence_at_a_cut(ada):
    assert show(ada, like(ADA, 0.42), 2, cut=True)[-1] is None


@pytest.mark.parametrize(
    ("view", "frames"), [({"continuity": JOLT}, 2), ({"look": -LOOK}, 10)], ids=["jolt", "new look"]
)
def test_a_change_in_the_picture_brings_the_next_look_forward(ada, view, frames):
    show(ada, like(ADA, 0.9, NOISE), cut=True)
    assert show(ada, STRANGER, frames, **view)[-1] is None


def test_someone_known_who_drifts_into_a_strangers_place_is_named_at_once():
    track = new_track()
    show(track, STRANGER, 5 * RATE)
    assert show(track, like(ADA, 0.7), 2, continuity=JOLT)[-1] == "ada"


def test_a_turned_face_that_is_nothing_like_the_last_takes_the_name_away(ada):
    assert show(ada, STRANGER, 2 * RATE, weight=0.3, clear=False)[-1] is None


def test_a_turned_stranger_has_the_name_for_a_moment_only(ada):
    assert show(ada, STRANGER, RATE // 5, cut=True, weight=0.3, clear=False)[-1] is None


def test_a_face_that_gets_too_small_to_follow_loses_its_name(ada):
    names = show(ada, ADA, RATE // 5, weight=0, clear=False, flaw=Flaw.TOO_SMALL)
    assert (names[0], names[-1]) == ("ada", None)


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
    assert set(show(photo, ADA, RATE, real=PRINT)) == {None}
    name_tracks([photo, ada], PEOPLE, POINT)
    assert [name(photo), name(ada)] == [None, "ada"]
    assert photo.why_unnamed(POINT) is Reason.SPOOF


def test_whoever_takes_the_spot_must_pass_as_real_themselves(ada):
    assert "ben" not in show(ada, BEN, RATE, cut=True, real=0.1)


def test_after_a_cut_the_first_look_at_a_print_of_her_takes_the_name(ada):
    assert show(ada, like(ADA, 0.9), cut=True, real=0.01) == [None]


def test_a_blurred_frame_that_looks_like_a_print_does_not(ada):
    assert show(ada, like(ADA, 0.9), cut=True, real=0.01, weight=0, clear=False) == ["ada"]


def test_a_jolt_has_the_face_checked_at_once(ada):
    show(ada, like(ADA, 0.9), continuity=JOLT)
    assert show(ada, like(ADA, 0.9), 2, real=PRINT, continuity=JOLT) == ["ada", None]


def test_whoever_lowers_a_print_of_her_does_not_inherit_its_match(ada):
    show(ada, like(ADA, 0.9), RATE, real=PRINT)
    assert set(show(ada, like(ADA, 0.3), 2 * RATE)) == {None}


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
        {"y": STRANGER, "real": PRINT},
        {"y": STRANGER, "real": 0.15},
    ],
    ids=["blurred", "turned", "nearly named", "a photo", "perhaps a photo"],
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


def test_two_clear_views_make_no_stranger_however_far_apart():
    track = new_track()
    show(track, STRANGER, 2, rate=0.5)
    assert RecentStrangers().number(track, POINT) is None


def test_a_face_that_matches_now_and_then_is_no_stranger():
    track = new_track()
    for stability in [0.1, 0.1, 0.1, 0.42] * 3:
        show(track, like(ADA, stability), rate=0.5)
        assert RecentStrangers().number(track, POINT) is None


def test_another_stranger_in_the_same_spot_is_news():
    track = new_track()
    strangers = RecentStrangers()
    numbers = []
    for y in (STRANGER, OTHER_STRANGER):
        show(track, y, 3 * RATE, cut=True)
        numbers.append(strangers.number(track, POINT))
    assert numbers == [1, 2]


def test_twins_side_by_side_are_two_strangers():
    twins = [new_track(1), new_track(2)]
    strangers = RecentStrangers()
    for track in twins:
        show(track, STRANGER, 3 * RATE)
    assert [strangers.number(track, POINT) for track in twins] == [1, 2]


def test_only_the_latest_strangers_faces_are_held(monkeypatch):
    monkeypatch.setattr("stableface.core.tracks.strangers.MOST_REMEMBERED", 1)
    track = new_track()
    strangers = RecentStrangers()
    for y in (STRANGER, OTHER_STRANGER, STRANGER):
        show(track, y, 3 * RATE, cut=True)
        number = strangers.number(track, POINT)
    assert number == 3
