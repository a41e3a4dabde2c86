"""Cameras taking turns at the networks."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from benchmarks.waiting import eventually
from stableface.app.cameras import turns as module
from stableface.app.cameras.turns import LiveBudget, Turns
from stableface.models.faces.frames import Frame


@pytest.mark.parametrize(
    ("cores", "cameras", "count"), [(2, 2, 2), (2, 16, 1), (1, 40, 1), (8, 16, 6)]
)
def test_cores_are_left_for_decoding(monkeypatch, cores, cameras, count):
    monkeypatch.setattr(module, "cores", lambda: cores)
    turns = Turns()
    turns.share_among(cameras)
    assert sum(turns.take(camera, due=0, seconds=0) for camera in range(cameras)) == count


def test_the_camera_that_is_due_first_goes_next():
    turns = Turns()
    assert turns.take("first", due=9, seconds=0)
    with ThreadPoolExecutor() as pool:
        routine = pool.submit(turns.take, "routine", 2, 30)
        eventually(lambda: turns.is_wanted)
        # The first gives up its turn by asking for another, and is more urgent.
        assert turns.take("first", due=1, seconds=0) and not routine.done()
        assert not turns.take("first", due=3, seconds=0)
        assert routine.result()


def late_camera(turns):
    frame = Frame(None)
    return LiveBudget(SimpleNamespace(newest=frame, rate=15, now=1), turns), frame


def test_a_camera_that_is_refused_goes_on_and_keeps_its_place():
    turns = Turns()
    (one, frame), (other, _) = late_camera(turns), late_camera(turns)
    dues = []
    take = turns.take
    turns.take = lambda camera, due, seconds: dues.append(due) or take(camera, due, seconds)
    with one.spent_on(frame):
        assert one.has_turn(patience=0)
        for _ in range(2):
            with other.spent_on(frame):
                assert not other.has_turn(patience=0)
    with other.spent_on(frame):
        assert other.has_turn(patience=0)
    assert dues[1] == dues[2] == dues[3]


def test_a_turn_ends_with_a_frame_that_fails():
    turns = Turns()
    budget, frame = late_camera(turns)
    with pytest.raises(ZeroDivisionError), budget.spent_on(frame):
        assert budget.has_turn(patience=0)
        raise ZeroDivisionError
    assert turns.take("another", due=0, seconds=0)
