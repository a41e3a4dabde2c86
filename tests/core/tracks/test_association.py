"""Predicting where a face will be, and pairing faces with those places."""

import pytest

from stableface.core.tracks.association import by_place
from stableface.core.tracks.motion import Motion
from stableface.core.tracks.parameters import Parameters
from tests.core.tracks.made_up import ADA, WIDTH, Face

STEP = 0.1


def face(at, size=1):
    return Face(ADA, at, size).detection()


def moving(*places, until=0, size=1):
    """In face widths, a STEP apart."""
    times = [until - STEP * steps for steps in range(len(places))][::-1]
    motion = Motion(face(places[0], size), times[0], Parameters())
    for at, time in zip(places[1:], times[1:], strict=True):
        motion.update(face(at, size), time)
    return motion


def pairs(faces, *motions):
    return by_place(faces, motions, STEP, 0, Parameters())


def test_one_stray_box_changes_the_velocity_only_in_part():
    assert 0.3 < moving(0, 0, 0, 1).shift(STEP).real / WIDTH < 0.8


def test_a_face_that_stays_away_is_not_carried_on_for_ever():
    walker = moving(0, 1)
    assert walker.shift(3) == walker.shift(0.5) == pytest.approx(5 * WIDTH)


@pytest.mark.parametrize(("at", "found"), [(4, True), (2, True), (5.5, False), (0.5, False)])
def test_a_runner_is_looked_for_further_on_or_where_they_stopped(at, found):
    assert bool(pairs([face(at)], moving(0, 2))) == found


def test_a_face_that_was_seen_once_may_have_gone_anywhere_that_one_can_run():
    assert pairs([face(2.5j)], moving(0)) and not pairs([face(3)], moving(0))


def test_the_track_of_the_last_frame_goes_before_a_lost_one():
    assert pairs([face(0)], moving(0, until=-1), moving(0.3)) == {0: 1}


def test_of_two_tracks_as_near_the_one_of_its_size_gets_it():
    assert pairs([face(0)], moving(0.3, size=1.5), moving(-0.3)) == {0: 1}
