"""Which views are embedded, and who goes first when there is no time for all."""

from collections import Counter
from dataclasses import replace

import pytest

from stableface.core.quality import Flaw
from stableface.core.tracks.scheduler import Budget
from tests.core.tracks.made_up import (
    ADA,
    JOLT,
    LATE,
    LOOK,
    OTHERS,
    PRINT,
    RATE,
    STRANGER,
    Camera,
    Face,
    like,
)

CROWD = [Face(y, at=2 * place + 2) for place, y in enumerate(OTHERS[:30])]


def test_a_settled_track_is_seldom_embedded_and_a_photo_or_poor_view_never():
    for face, most in ((Face(ADA), 7), (Face(STRANGER), 6), (Face(ADA, real=PRINT), 0)):
        camera = Camera()
        for index in range(13 * RATE):
            camera.frame(face)
            if index == 4 * RATE:
                camera.embedded.clear()
        assert bool(most) <= len(camera.embedded) <= most
    camera = Camera()
    camera.show(ADA, RATE, flaw=Flaw.BLURRED)
    assert not camera.embedded


@pytest.mark.parametrize("rate", [5, 10, 15, 25, 30, 60])
def test_a_few_views_settle_a_stranger_as_soon_as_many_would(rate):
    camera = Camera(rate)
    while not camera.told:
        camera.show(STRANGER, weight=0.3)
    assert 1.5 <= camera.now - 1 / rate + 1e-9 <= 1.5 + 1.01 / rate
    assert len(camera.embedded) <= 5


def test_a_few_views_settle_a_name():
    camera = Camera()
    assert set(camera.show(ADA, RATE, weight=0.3)) == {"ada"}
    assert len(camera.embedded) <= 5


def test_a_face_that_is_near_a_name_is_embedded_often():
    camera = Camera()
    camera.show(like(ADA, 0.38), RATE // 2, weight=0.3)
    assert len(camera.embedded) >= 6


@pytest.mark.parametrize(
    "before", [{"weight": 0.3}, {"weight": 0.6, "frontal": False}], ids=["far", "turned"]
)
def test_a_much_better_view_is_not_kept_waiting(before):
    camera = Camera()
    while len(camera.embedded) < 4:
        camera.show(STRANGER, **before)
    camera.show(STRANGER, 2, weight=0.6)
    assert len(camera.embedded) == 5


@pytest.mark.parametrize("y", [ADA, STRANGER], ids=["named", "unnamed"])
def test_views_that_keep_proving_poor_are_embedded_ever_less(y):
    camera = Camera()
    camera.show(y, RATE)
    camera.embedded.clear()
    camera.show(y, RATE, continuity=JOLT, found_flaw=Flaw.UNCLEAR)
    assert 1 <= len(camera.embedded) <= 5


def test_a_neighbour_who_only_stays_costs_a_name_few_looks_and_one_who_covers_it_is_seen_at_once():
    camera = Camera()
    camera.show(ADA, RATE)
    camera.embedded.clear()
    assert set(camera.show(ADA, RATE, crowded=True)) == {"ada"}
    assert len(camera.embedded) <= 4
    assert camera.show(STRANGER, 2, crowded=True, look=-LOOK)[-1] is None


@pytest.mark.parametrize(("y", "checks"), [(ADA, [RATE]), (STRANGER, [0, 1])])
def test_a_jolt_hastens_the_check_for_photos_only_where_a_name_rests_on_it(y, checks):
    camera = Camera(is_checked=True)
    camera.show(y, RATE)
    camera.checks = 0
    camera.show(y, RATE, continuity=JOLT)
    assert camera.checks in checks


def test_a_check_that_was_put_off_comes_before_the_name():
    camera = Camera(is_checked=True)
    camera.show(like(ADA, 0.2), 3, weight=0.1)
    assert camera.shown[0].is_live
    nearly_the_same = like(ADA, 0.8)
    assert set(camera.show(nearly_the_same, RATE, cut=True, real=PRINT)) == {None}


def test_the_best_recent_view_goes_before_the_latest():
    camera = Camera(50)
    camera.show(STRANGER)
    views = [Face(STRANGER, weight=weight) for weight in (0.2, 0.9, 0.3, 0.1, 0.1, 0.1, 0.1, 0.1)]
    for view in views:
        camera.frame(view)
    assert camera.embedded[1:] == [views[1]]


def test_a_named_track_is_checked_by_its_latest_view():
    camera = Camera(50)
    camera.show(ADA)
    views = [Face(ADA, weight=0.9 - step / 10) for step in range(8)]
    for view in views:
        camera.frame(view)
    assert camera.embedded[1:] == views[-1:]


def test_a_poor_view_takes_nobodys_turn():
    camera = Camera(3)
    camera.frame(Face(ADA, flaw=Flaw.BLURRED), Face(STRANGER, 3, weight=0.1), budget=LATE)
    assert camera.embedded and not camera.is_behind


def test_a_view_from_before_a_jump_says_nothing_of_who_is_there_now():
    camera = Camera(50)
    camera.show(STRANGER, 2)
    camera.show(ADA, 10, cut=True, weight=0.5)
    assert camera.embedded[1].y is ADA


def test_with_no_time_every_box_stays_and_each_face_has_a_turn_before_any_has_two():
    camera = Camera(3)
    for _ in CROWD:
        camera.frame(*CROWD, budget=LATE)
        assert camera.ids == [*range(1, 31)] and camera.is_behind
    assert set(camera.embedded) == set(CROWD)


def test_with_time_every_face_is_embedded_at_once():
    camera = Camera(3)
    camera.frame(*CROWD)
    assert len(camera.embedded) == len(CROWD) and not camera.is_behind


def test_the_unnamed_go_before_the_named_who_are_not_starved():
    camera = Camera(3)
    ada = Face(ADA)
    for _ in range(10):
        camera.frame(ada)
    camera.embedded.clear()
    for _ in range(200):
        assert camera.frame(ada, *CROWD[:9], budget=LATE)[0] == "ada"
    turns = Counter(camera.embedded)
    assert 0 < turns[ada] <= min(turns[each] for each in CROWD[:9]) / 3


def test_a_name_that_there_is_no_time_to_confirm_is_withheld_until_there_is():
    camera = Camera(3)
    ada = Face(ADA)
    camera.frame(ada)
    assert camera.frame(replace(ada, continuity=0), *CROWD[:2], budget=LATE)[0] is None
    assert [camera.frame(ada, *CROWD[:2], budget=LATE)[0] for _ in range(2)] == [None, "ada"]


class Refusing(Budget):
    def __init__(self):
        self.patiences = []

    def has_turn(self, patience):
        self.patiences.append(patience)
        return False


def test_while_other_cameras_have_the_networks_a_name_stays_but_not_across_a_jump():
    camera = Camera()
    busy = Refusing()
    assert not any(camera.frame(Face(ADA), budget=busy))
    camera.show(ADA, RATE)
    assert all(camera.frame(Face(ADA), budget=busy) == ["ada"] for _ in range(2 * RATE))
    new, routine = busy.patiences[0], busy.patiences[-1]
    camera.frame(Face(STRANGER, continuity=0), budget=busy)
    assert [camera.frame(Face(STRANGER), budget=busy) for _ in range(4)][-1] == [None]
    assert busy.patiences[-1] < new < routine
