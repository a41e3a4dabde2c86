import numpy as np
import pytest

from stableface.enrollment.drift import by_time, by_usual_views, untangle
from stableface.enrollment.grouping import group
from stableface.enrollment.one_person import clearly_differ, lookalike, may_join, most_typical
from stableface.models.engines.engine import Engine
from stableface.models.gallery.snapshot import Snapshot
from tests.enrollment.made_up import SPEC, YEARS, around, centre, dissolve, faces


@pytest.mark.parametrize(("known", "offered"), [(1, 1), (1, 30), (30, 1), (5, 5), (200, 200)])
def test_two_people_differ_and_one_does_not(known, offered):
    assert clearly_differ(faces(0, known), faces(1, offered), SPEC)
    assert not clearly_differ(faces(0, known, YEARS), faces(0, offered, YEARS), SPEC)


def test_a_resemblance_that_one_photo_could_excuse_is_not_excused_in_many():
    cousin = 0.45 * centre(0) + 0.9 * centre(1)
    assert not clearly_differ(faces(0), around(cousin[None]), SPEC)
    assert clearly_differ(faces(0, 20), around(np.tile(cousin, (20, 1))), SPEC)


@pytest.mark.parametrize(("known", "offered"), [(1, 1), (1, 30), (30, 1), (5, 5), (200, 200)])
def test_faces_join_only_when_they_are_confirmed(known, offered):
    assert may_join(faces(0, known), faces(0, offered), SPEC)
    assert not may_join(faces(0, known), faces(1, offered), SPEC)


def test_a_relative_who_is_not_clearly_different_is_not_joined():
    father = faces(0, 30)
    son = around(np.tile(0.51 * centre(0) + 0.85 * centre(1), (30, 1)))
    assert not clearly_differ(father, son, SPEC) and not may_join(father, son, SPEC)
    assert group([father, son], SPEC) == [[0], [1]]


def test_nothing_differs_from_no_faces():
    assert not clearly_differ(faces(0, 0), faces(1, 3), SPEC)
    assert not clearly_differ(faces(0, 3), faces(1, 0), SPEC)


def test_the_most_typical_faces_are_not_the_odd_ones():
    assert sorted(most_typical(np.vstack([faces(1), faces(0, 3), faces(2)]), 3)) == [1, 2, 3]


def test_faces_are_grouped_by_person_the_largest_first():
    people = [1, 0, 2, 0, 1, 0]
    assert group([faces(each) for each in people], SPEC) == [[1, 3, 5], [0, 4], [2]]


def test_twins_in_one_picture_stay_apart():
    moments = [{"both"}, {"both"}, {"alone"}]
    groups = group([faces(0), faces(0), faces(0)], SPEC, moments)
    assert len(groups) == 2 and not any({0, 1} <= set(each) for each in groups)


def test_unlike_photos_are_joined_only_when_offered_as_one_person():
    photos = [faces(0, 1, YEARS), faces(0, 1, YEARS), faces(1)]
    assert group(photos, SPEC) == [[0], [1], [2]]
    assert group(photos, SPEC, presumed_one=True) == [[0, 1], [2]]


def owners_by_place(owners, places):
    return [
        {each for each, at in zip(owners, places, strict=True) if at == place}
        for place in (0, 1, 2)
    ]


@pytest.mark.parametrize("fade", [4, 60])
@pytest.mark.parametrize("people", [(0, 1, 2), (0, 1, 0)])
def test_a_dissolve_is_cut_into_its_people_and_its_middle_dropped(people, fade):
    ys, places = dissolve(*people, fade=fade + 1)
    owners = by_usual_views(ys, [True] * len(ys), SPEC)
    (first,), (second,), (third,) = owners_by_place(owners, places)
    assert None not in (first, second, third) and first != second != third
    assert (first == third) == (people[0] == people[2])
    assert {owners[row] for row in np.flatnonzero(np.isclose(places % 1, 0.5))} == {None}


def test_turned_views_and_one_odd_frame_are_not_another_person():
    ys = np.vstack([faces(0, 20), faces(0, 10, 2 * YEARS), faces(0, 1, 1.5)])
    assert set(by_usual_views(ys, [True] * 20 + [False] * 10 + [True], SPEC)) == {0}


def test_two_extreme_poses_do_not_make_a_blend_of_all_between_them():
    up, down = (centre(0) + 1.1 * way * centre(9) for way in (1, -1))
    ys = np.vstack(
        [around(np.tile(each, (n, 1))) for each, n in ((up, 6), (centre(0), 40), (down, 6))]
    )
    assert clearly_differ(ys[:6], ys[-6:], SPEC)
    assert set(untangle(ys, np.arange(52) / 2, [True] * 52, SPEC)) == {0}


def test_without_pose_a_change_counts_only_if_it_lasts():
    ys, places = dissolve(0, 1, 2, fade=5)
    owners = by_time(ys, np.arange(len(ys)) / 3, SPEC)
    assert [each - {None} for each in owners_by_place(owners, places)] == [{0}, {1}, {2}]
    ys, _ = dissolve(0, 1, 0, fade=5)
    assert set(by_time(ys, np.arange(len(ys)) / 3, SPEC)) == {0}


def test_a_photo_and_its_mirror_image_are_judged_as_the_one_face_that_they_are():
    photo = faces(0)
    others = [around(share * centre(0)[None] + centre(1)) for share in np.linspace(-0.5, 1, 40)]
    for judge in (may_join, clearly_differ):
        alone = [judge(photo, other, SPEC) for other in others]
        doubled = [judge(photo.repeat(2, 0), other.repeat(2, 0), SPEC) for other in others]
        assert set(alone) == {True, False} and doubled == alone


@pytest.fixture
def snapshot():
    """Ada is person 0, and Ben person 1."""
    templates = np.array([SPEC.template(SPEC.train(faces(each, 3))) for each in (0, 1)])
    return Snapshot(Engine(None, SPEC), ["ada", "ben"], ["Ada", "Ben"], SPEC.isnn(templates), [])


def test_nobody_is_their_own_lookalike(snapshot):
    assert lookalike(faces(0, 3), snapshot, besides="ben") == "ada"
    assert lookalike(faces(0, 3), snapshot, besides="ada") is None


def test_one_odd_face_neither_hides_a_lookalike_nor_makes_one(snapshot):
    assert lookalike(np.vstack([faces(0, 4), faces(2)]), snapshot) == "ada"
    assert lookalike(np.vstack([faces(0), faces(2, 4)]), snapshot) is None
