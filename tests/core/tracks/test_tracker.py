"""Which face is on which track, and how long a track lives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.scheduler import NO_DEADLINE
from tests.core.tracks.made_up import (
    ADA,
    BEN,
    LATE,
    NOISE,
    OTHERS,
    PRINT,
    RATE,
    STRANGER,
    Camera,
    Face,
    like,
)

RATES = [2, 5, 10, 15, 30]
WALK = 6.4  # face widths a second


def times(seconds, rate):
    return np.arange(round(seconds * rate)) / rate


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("way", [1, -1, 1j, 2])
@pytest.mark.parametrize("flaw", [None, Flaw.BLURRED])
def test_a_walker_has_one_box_and_one_track_even_if_no_view_can_be_embedded(rate, way, flaw):
    camera = Camera(rate)
    for time in times(2, rate):
        camera.frame(Face(STRANGER, way * WALK * time, flaw=flaw))
        assert camera.ids == [1]


@pytest.mark.parametrize("rate", RATES)
def test_two_who_pass_each_other_keep_their_tracks_and_names(rate):
    camera = Camera(rate)
    last = {}
    for time in times(3, rate):
        faces = []
        for y, at in ((ADA, WALK * time), (BEN, 15 - WALK * time + 1.2j)):
            faces.append(Face(y, at, continuity=0 if rate < 10 else 1))
        names = camera.frame(*faces)
        assert names == (["ada", "ben"] if faces[0].at < faces[1].at.real else ["ben", "ada"])
        last = last or dict(zip(names, camera.ids, strict=True))
        assert dict(zip(names, camera.ids, strict=True)) == last


def test_two_who_change_places_between_frames_are_told_apart_by_their_embeddings():
    camera = Camera(0.2)
    camera.frame(Face(ADA, 0), Face(BEN, 3))
    assert camera.frame(Face(BEN, 0, continuity=0), Face(ADA, 3, continuity=0)) == ["ben", "ada"]
    assert camera.ids == [2, 1]


def test_no_name_rests_on_a_guess_at_where_its_owner_went():
    camera = Camera(12)
    camera.show(ADA)
    assert camera.show(STRANGER, at=1.5, flaw=Flaw.BLURRED) == [None]


def test_a_missed_walkers_box_moves_on_for_an_instant():
    camera = Camera()
    for time in times(1, RATE):
        camera.frame(Face(ADA, WALK * time))
    assert camera.frame() == ["ada"]
    assert camera.shown[0].face_at(camera.now).place == pytest.approx(100 * WALK)
    camera.wait(0.15)
    assert not camera.shown


@pytest.mark.parametrize(("crowded", "at"), [(True, 2), (False, 0.8)], ids=["near", "over it"])
def test_a_name_does_not_hang_on_whoever_has_hidden_its_owner(crowded, at):
    camera = Camera()
    for _ in range(RATE):
        camera.frame(Face(ADA, crowded=crowded), Face(STRANGER, at))
    assert camera.frame(Face(STRANGER, at)) == [None]


@pytest.mark.parametrize(("away", "ids"), [(0.3, [1]), (3, [1]), (5, [2])])
@pytest.mark.parametrize("at", [0, 9])
def test_a_lost_track_is_found_again_anywhere_for_a_while(away, ids, at):
    camera = Camera()
    camera.show(STRANGER, RATE)
    camera.wait(away)
    camera.show(STRANGER, cut=True, at=at)
    assert camera.ids == ids and len(camera.tracks) == 1


def test_whoever_comes_back_must_pass_as_real_again():
    camera = Camera()
    camera.show(ADA, RATE)
    camera.wait(1)
    assert camera.show(ADA, 3, cut=True, real=0.15) == [None] * 3


def test_somebody_else_in_the_same_spot_has_a_track_of_their_own():
    camera = Camera()
    ids = []
    for y in (ADA, STRANGER, ADA):
        camera.show(y, RATE, cut=True)
        ids += camera.ids
    assert ids == [1, 2, 1]


def test_a_half_hidden_face_waits_for_a_view_that_says_whose_it_is():
    camera = Camera()
    camera.show(STRANGER, RATE)
    camera.wait(1)
    camera.show(NOISE, 5, at=9, flaw=Flaw.UNCLEAR)
    assert not camera.shown
    camera.show(STRANGER, at=9)
    assert camera.ids == [1]


def test_what_may_be_no_face_is_shown_only_if_it_lasts():
    camera = Camera()
    camera.frame()
    for frames, ids in ((3, []), (RATE, [1])):
        camera.show(NOISE, frames, sure=False, flaw=Flaw.UNCLEAR)
        assert camera.ids == ids
        camera.wait(0.2)


def test_a_face_of_quite_another_size_is_another_face():
    camera = Camera()
    camera.show(ADA, RATE)
    assert camera.frame(Face(STRANGER, size=2, flaw=Flaw.BLURRED)) == []


def test_nothing_is_left_after_the_camera_was_away():
    camera = Camera()
    camera.show(ADA, RATE)
    camera.now += 60
    camera.show(ADA)
    assert camera.ids == [2]


faces = st.builds(
    Face,
    st.sampled_from([ADA, BEN, STRANGER, like(ADA, 0.45), *OTHERS[:2]]),
    st.complex_numbers(max_magnitude=4),
    size=st.floats(0.5, 2),
    frontal=st.booleans(),
    flaw=st.sampled_from([None, None, *Flaw]),
    continuity=st.sampled_from([0, 0.92, 1]),
    real=st.sampled_from([0.001, 0.3, 0.99]),
)


@given(
    st.lists(st.tuples(st.floats(0.1, 60), st.lists(faces, max_size=5), st.booleans()), max_size=20)
)
def test_whatever_is_detected_no_id_or_name_is_shown_twice_and_the_tracks_end(frames):
    camera = Camera()
    for camera.rate, found, has_time in frames:
        names = [*filter(None, camera.frame(*found, budget=NO_DEADLINE if has_time else LATE))]
        assert len(set(names)) == len(names)
        assert len(set(camera.ids) - {0}) == len(camera.ids)
    camera.rate = 1
    camera.wait(6)
    assert not camera.tracks


def test_a_track_that_is_found_again_has_its_evidence_and_its_past():
    camera = Camera()
    camera.show(like(ADA, 0.43), RATE)
    (before,) = camera.shown
    camera.wait(1)
    assert camera.show(like(ADA, 0.43), at=9) == ["ada"]  # which one look would not earn
    assert camera.shown[0].born_at == before.born_at


@pytest.mark.parametrize(
    ("first", "then"), [(STRANGER, like(STRANGER, 0.45, NOISE)), (like(ADA, 0.9), like(ADA, 0.05))]
)
def test_a_track_that_is_found_again_though_changed_is_no_new_stranger(first, then):
    camera = Camera()
    camera.show(first, 3 * RATE)
    told = camera.told.copy()
    camera.wait(1)
    camera.strangers.forget(before=camera.now)
    camera.show(then, 3 * RATE, at=9)
    assert camera.ids == [1] and camera.told == told


def test_with_no_jump_only_a_face_that_is_nothing_like_the_last_ends_its_track():
    for likeness, ids in ((0.2, [1]), (0, [2])):
        camera = Camera()
        camera.show(STRANGER, RATE)
        camera.show(like(STRANGER, likeness, NOISE), RATE)
        assert camera.ids == ids and camera.shown[0].faded_at > 1


def test_new_faces_are_shown_at_once_when_there_is_no_time_to_ask_whose_they_are():
    camera = Camera()
    camera.show(STRANGER, RATE)
    camera.wait(1)
    camera.frame(Face(ADA, 5), Face(BEN, 9), budget=LATE)
    assert len(camera.shown) == 2


def test_a_print_in_somebodys_place_inherits_their_doubts_and_is_shown_at_once():
    camera = Camera(2)
    camera.show(ADA, 3)
    camera.show(ADA, 4, real=0.01)
    camera.rate = 5
    camera.show(BEN, cut=True, real=PRINT)
    assert camera.ids == [2] and camera.reasons == [Reason.SPOOF]
