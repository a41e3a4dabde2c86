import pytest
from hypothesis import given
from hypothesis import strategies as st

from stableface.core.tracks.presence import Presence


def spans(visits):
    return [(visit.person, visit.first, visit.last) for visit in visits]


def test_a_short_absence_is_one_visit_and_a_long_one_two():
    presence = Presence("Door", 30)
    (first,) = presence.see({"ada": 1}, 0).arrived
    assert presence.see({"ada": 2}, 30) == ([], [])
    arrived, left = presence.see({"ada": 3}, 61)
    assert spans(left) == [("ada", 0, 30)] and left[0].id == first.id
    assert spans(arrived) == [("ada", 61, 61)] and arrived[0].id != first.id


def test_a_clock_that_is_set_back_makes_no_visit_of_negative_length():
    presence = Presence("Door", 30)
    for time in (3600, 3610, 3605):
        presence.see({"ada": 1}, time)
    assert spans(presence.see({"ada": 1}, 10).left) == [("ada", 3600, 3610)]


def test_retracting_a_track_takes_only_its_part_of_the_visit():
    presence = Presence("Door", 30)
    for track, time in ((1, 0), (1, 5), (2, 20), (2, 25)):
        presence.see({"ben": track}, time)
    part, rest = presence.retract("ben", 2)
    assert spans([part]) == [("ben", 5, 25)] and part.id != rest.id
    assert presence.retract("ben", 2) is None
    assert spans(presence.visits) == [("ben", 0, 5)]


def test_a_visit_that_was_all_one_wrong_track_goes():
    presence = Presence("Door", 30)
    (visit,) = presence.see({"ben": 1}, 0).arrived
    assert presence.retract("ben", 7) is None and presence.visits == [visit]
    assert presence.retract("ben", 1) == (visit, None) and not presence.close()


@given(st.lists(st.tuples(st.integers(0, 8), st.sets(st.sampled_from("abc"))), max_size=30))
def test_visits_are_the_sightings_split_at_long_gaps(steps):
    presence = Presence("Door", 5)
    time = 0
    arrived = []
    left = []
    expected = []
    for step, people in steps:
        time += step
        changes = presence.see(dict.fromkeys(people, 1), time)
        arrived = arrived + changes.arrived
        left = left + changes.left
        for person in people:
            recent = [each for each in expected if each[0] == person and time - each[2] <= 5]
            if recent:
                recent[0][2] = time
            else:
                expected.append([person, time, time])
    left += presence.close()
    assert sorted(spans(left)) == sorted(map(tuple, expected))
    assert sorted(visit.id for visit in arrived) == sorted(visit.id for visit in left)


@pytest.mark.parametrize(("gap", "visits"), [(10, 1), (60, 3)], ids=["a slow camera", "asleep"])
def test_nobody_leaves_between_two_frames_that_show_them(gap, visits):
    presence = Presence("Door", leave_after=5, longest_frame=25)
    assert sum(len(presence.see({"ada": 1}, gap * each).arrived) for each in range(3)) == visits
