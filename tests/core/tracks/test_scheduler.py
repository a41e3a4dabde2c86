"""Which views are embedded, and who goes first when there is no time for all."""

from collections import Counter
from dataclasses import replace

from stableface.core.quality import Flaw
from tests.core.tracks.made_up import ADA, OTHERS, PRINT, RATE, STRANGER, Camera, Face

CROWD = [Face(y, at=2 * place + 2) for place, y in enumerate(OTHERS[:30])]


def late():
    return False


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


def test_the_best_recent_view_goes_before_the_latest():
    camera = Camera(100)
    camera.show(STRANGER)
    views = [Face(STRANGER, weight=weight) for weight in (0.2, 0.9, 0.3, 0.1, 0.1, 0.1, 0.1, 0.1)]
    for view in views:
        camera.frame(view)
    assert camera.embedded[1:] == [views[1]]


def test_a_named_track_is_checked_by_its_latest_view():
    camera = Camera(100)
    camera.show(ADA)
    views = [Face(ADA, weight=0.9 - step / 10) for step in range(8)]
    for view in views:
        camera.frame(view)
    assert camera.embedded[1:] == views[-1:]


def test_a_poor_view_takes_nobodys_turn():
    camera = Camera(3)
    camera.frame(Face(ADA, flaw=Flaw.BLURRED), Face(STRANGER, 3, weight=0.1), has_time=late)
    assert camera.embedded and not camera.is_behind


def test_a_view_from_before_a_jump_says_nothing_of_who_is_there_now():
    camera = Camera(100)
    camera.show(STRANGER, 2)
    camera.show(ADA, 10, cut=True, weight=0.5)
    assert camera.embedded[1].y is ADA


def test_with_no_time_every_box_stays_and_each_face_has_a_turn_before_any_has_two():
    camera = Camera(3)
    for _ in CROWD:
        camera.frame(*CROWD, has_time=late)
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
        assert camera.frame(ada, *CROWD[:9], has_time=late)[0] == "ada"
    turns = Counter(camera.embedded)
    assert 0 < turns[ada] < min(turns[each] for each in CROWD[:9]) / 3


def test_a_name_that_there_is_no_time_to_confirm_is_withheld_until_there_is():
    camera = Camera(3)
    ada = Face(ADA)
    camera.frame(ada)
    assert camera.frame(replace(ada, continuity=0), *CROWD[:2], has_time=late)[0] is None
    assert [camera.frame(ada, *CROWD[:2], has_time=late)[0] for _ in range(2)] == [None, "ada"]
