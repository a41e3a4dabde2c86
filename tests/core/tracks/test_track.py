"""The rules for a track's name."""

import numpy as np
import pytest

from stableface.core.arrays import floats
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from tests.core.tracks.made_up import (
    ADA,
    BEN,
    JOLT,
    LOOK,
    NOISE,
    POINT,
    PRINT,
    RATE,
    STRANGER,
    Camera,
    Face,
    like,
)

HERS = like(ADA, 0.9, NOISE)
TURNED = {"weight": 0.3, "frontal": False}
POOR = pytest.mark.parametrize("poor", [{"flaw": Flaw.BLURRED}, {"found_flaw": Flaw.BLURRED}])


@pytest.fixture
def ada():
    camera = Camera()
    assert camera.show(HERS, 2 * RATE) == ["ada"] * 2 * RATE
    return camera


def test_looks_are_weighed_by_their_quality():
    camera = Camera(2)
    camera.show(like(ADA, 0.6), weight=0.9)
    camera.show(like(ADA, 0.2), weight=0.1)
    assert camera.shown[0].identity.best == pytest.approx(0.56, abs=0.002)


def test_a_stranger_who_often_passes_the_threshold_collects_no_name_in_an_hour():
    camera = Camera(0.5)
    looks = np.random.default_rng(0).normal(0.35, 0.05, 1800)
    assert (looks > 0.4).mean() > 0.1
    assert {camera.show(like(ADA, look))[0] for look in looks} == {None}


def test_a_narrow_match_needs_several_looks():
    camera = Camera()
    assert camera.show(like(ADA, 0.43)) == [None] and camera.reasons == [Reason.LOOKING]
    assert camera.show(like(ADA, 0.43), RATE)[-1] == "ada"


def test_a_name_outlasts_a_dip_that_would_not_earn_it():
    camera = Camera(1)
    assert camera.show(like(ADA, 0.39), 60)[-1] is None
    assert camera.show(like(ADA, 0.45), 60)[-1] == "ada"
    assert set(camera.show(like(ADA, 0.39), 120)) == {"ada"}


def test_a_new_leader_gets_none_of_the_old_ones_allowance(ada):
    identity = ada.shown[0].identity
    identity.stabilities = floats([0.3, 0.39])
    assert identity.needed(POINT) > 0.4


def test_ten_minutes_of_a_good_match_do_not_carry_a_weak_one_for_long(ada):
    ada.rate = 0.5
    ada.show(like(ADA, 0.9), 300)
    assert ada.show(like(ADA, 0.3), 30)[-1] is None


def test_the_name_outlasts_one_bad_frame(ada):
    assert ada.show(STRANGER, cut=True) + ada.show(HERS, cut=True) == ["ada"] * 2


def test_but_not_one_in_which_a_neighbour_may_have_its_box(ada):
    assert ada.show(STRANGER, cut=True, crowded=True, flaw=Flaw.BLURRED) == [None]


@pytest.mark.parametrize(("other", "then"), [(STRANGER, None), (BEN, "ben")])
def test_the_name_goes_at_the_second_view_of_another(ada, other, then):
    assert ada.show(other, 3, cut=True) == ["ada", then, then]


def test_a_look_alike_inherits_no_name_at_a_cut(ada):
    assert set(ada.show(like(ADA, 0.35), RATE, cut=True)[1:]) == {None}


def test_a_look_alike_who_could_be_named_inherits_no_confidence_at_a_cut(ada):
    assert ada.show(like(ADA, 0.42), 2, cut=True)[-1] is None


@pytest.mark.parametrize(
    ("view", "frames"),
    [({"continuity": JOLT}, 2), ({"crowded": True}, 2), ({"look": -LOOK}, 10)],
    ids=["jolt", "neighbour", "new look"],
)
def test_a_change_in_the_picture_brings_the_next_look_forward(ada, view, frames):
    ada.show(HERS, cut=True)
    assert ada.show(STRANGER, frames, **view)[-1] is None


def test_someone_known_who_drifts_into_a_strangers_place_is_soon_named():
    camera = Camera()
    camera.show(STRANGER, 5 * RATE)
    assert camera.show(like(ADA, 0.7), RATE // 2, continuity=JOLT)[-1] == "ada"


def test_a_turned_face_that_is_nothing_like_the_last_takes_the_name_away(ada):
    assert ada.show(STRANGER, 2 * RATE, **TURNED)[-1] is None


def test_a_turned_stranger_has_the_name_for_a_moment_only(ada):
    assert ada.show(STRANGER, RATE // 5, cut=True, **TURNED)[-1] is None


@pytest.mark.parametrize("weak", [TURNED, {"faint": True}])
def test_a_weak_view_that_is_unlike_her_ends_her_track_only_if_it_lasts(ada, weak):
    ada.show(STRANGER, RATE, cut=True, **weak)
    assert ada.ids == [1]
    ada.show(STRANGER, RATE, **weak)
    assert ada.ids == [2]


def test_a_weak_view_is_believed_at_once_if_it_earns_another_name(ada):
    assert ada.show(BEN, RATE // 2, cut=True, **TURNED)[-1] == "ben"


def test_weak_views_give_way_to_the_next_weak_ones():
    camera = Camera()
    camera.show(like(ADA, 0.3), RATE, **TURNED)
    camera.show(NOISE, RATE // 2, cut=True, **TURNED)
    assert camera.reasons == [Reason.NO_MATCH] and camera.shown[0].identity.best == 0


def test_a_look_alike_in_her_place_must_pass_as_real_themselves(ada):
    ada.rate = 2
    assert ada.show(floats(0.35 * ADA + 0.9 * BEN), cut=True, real=0.3) == [None]


def test_a_face_that_gets_too_small_to_follow_loses_its_name(ada):
    names = ada.show(ADA, RATE // 5, flaw=Flaw.TOO_SMALL)
    assert (names[0], names[-1]) == ("ada", None)


def test_small_steps_do_not_carry_the_name_to_another(ada):
    for stability in np.linspace(0.9, 0, 20):
        ada.show(like(ADA, stability), 5)
    assert ada.show(STRANGER, RATE)[-1] is None


def test_the_name_holds_through_a_turn_of_the_head(ada):
    assert set(ada.show(like(ADA, 0.1, NOISE), 3 * RATE, weight=0.05, frontal=False)) == {"ada"}


@POOR
def test_a_poor_view_counts_for_nobody(poor):
    camera = Camera()
    assert set(camera.show(ADA, 5 * RATE, **poor)) == {None}
    assert camera.reasons == [Flaw.BLURRED] and camera.show(STRANGER, RATE)[-1] is None


@POOR
def test_a_poor_view_counts_against_nobody_but_carries_a_name_only_so_far(ada, poor):
    weight = ada.shown[0].identity.weight
    names = ada.show(STRANGER, 5 * RATE, continuity=JOLT, real=PRINT, **poor)
    assert set(names[: 2 * RATE - 1]) == {"ada"} and set(names[-2 * RATE :]) == {None}
    assert ada.reasons == [Flaw.BLURRED] and ada.shown[0].identity.weight == weight
    assert ada.show(like(ADA, 0.42, NOISE), RATE // 2)[-1] == "ada" and ada.ids == [1]


@POOR
def test_after_a_jump_a_poor_view_has_no_name_even_if_it_is_like_her(ada, poor):
    assert ada.show(HERS, RATE // 5, cut=True, **poor)[-1] is None


@pytest.mark.parametrize(("real", "reason"), [(0.05, Flaw.BLURRED), (PRINT, Reason.SPOOF)])
@pytest.mark.parametrize(("sharpness", "speed"), [(0.4, 0), (0.5, 6)], ids=["soft", "walking"])
def test_a_little_blur_excuses_a_doubtful_check_but_no_plain_print(real, reason, sharpness, speed):
    camera = Camera()
    for index in range(3 * RATE):
        face = Face(ADA, speed * index / RATE, sharpness=sharpness, real=real)
        assert camera.frame(face) == [None]
    assert camera.reasons == [reason]


def test_a_soft_face_that_nearly_matches_is_blurred_rather_than_unknown():
    for stability, reason in ((0.35, Flaw.BLURRED), (0, Reason.NO_MATCH)):
        camera = Camera()
        camera.show(like(ADA, stability), sharpness=0.4)
        assert camera.reasons == [reason]


@pytest.mark.parametrize(("other", "names"), [(0.5, ["ada", None]), (0.61, [None, None])])
def test_two_people_never_share_a_name(other, names):
    camera = Camera()
    assert camera.frame(Face(like(ADA, 0.6, NOISE)), Face(like(ADA, other), at=3)) == names
    assert camera.reasons[1] is Reason.TOO_CLOSE


@pytest.mark.parametrize(("size", "fit"), [(0.6, 0.9), (0.6, 0.93), (1, 0.9)])
def test_beside_her_reflection_she_keeps_her_name(size, fit):
    camera = Camera()
    for wobble in [0, 0.01, -0.01] * RATE:
        reflection = Face(like(ADA, fit + wobble, NOISE), at=3, size=size)
        assert camera.frame(Face(HERS), reflection) == ["ada", None]


def test_a_photo_gets_no_name_and_takes_none_from_its_owner(ada):
    for _ in range(RATE):
        assert ada.frame(Face(HERS), Face(ADA, at=3, size=2, real=PRINT)) == ["ada", None]
    assert ada.reasons[1] is Reason.SPOOF


def test_whoever_takes_the_spot_must_pass_as_real_themselves(ada):
    assert "ben" not in ada.show(BEN, RATE, cut=True, real=0.1)


def test_after_a_cut_the_first_look_at_a_print_of_her_takes_the_name(ada):
    assert ada.show(HERS, cut=True, real=0.01) == [None]


@POOR
def test_a_blurred_frame_that_looks_like_a_print_does_not(ada, poor):
    assert ada.show(HERS, cut=True, real=0.01, **poor) == ["ada"]


def test_a_print_that_comes_in_blurred_is_judged_by_its_first_sharp_view(ada):
    ada.show(HERS, cut=True, flaw=Flaw.BLURRED)
    assert ada.show(HERS, real=0.01) == [None]


def test_a_jolt_has_the_face_checked_at_once(ada):
    ada.show(HERS, continuity=JOLT)
    assert ada.show(HERS, 2, real=PRINT, continuity=JOLT) == ["ada", None]


def test_whoever_lowers_a_print_of_her_does_not_inherit_its_match(ada):
    ada.show(like(ADA, 0.9), RATE, real=PRINT)
    assert set(ada.show(like(ADA, 0.3), 2 * RATE)) == {None}


def test_a_rejected_name_stays_away_but_another_may_come():
    camera = Camera()
    both = floats(0.8 * ADA + 0.6 * BEN)
    assert camera.show(both) == ["ada"]
    camera.shown[0].rejected.add("ada")
    assert set(camera.show(both, RATE)) == {"ben"}
    camera.shown[0].rejected.add("ben")
    camera.wait(1)
    assert set(camera.show(both, RATE, at=9)) == {None} and camera.reasons == [Reason.REJECTED]
