"""A clock and a liveness network that do as the test says."""

import threading
from types import SimpleNamespace

import pytest

from stableface.app.sources import playing
from stableface.core.arrays import floats
from stableface.core.tracks.stillness import Movement
from stableface.models.tracking.face_tracker import FaceTracker


class Clock:
    """Time passes only while it is waited for. It also stands in for an Event that is never set."""

    def __init__(self):
        self.now = 0.0

    def wait(self, seconds):
        self.now += seconds
        return False

    def is_set(self):
        return False


@pytest.fixture
def clock(monkeypatch):
    """For all that plays by its timestamps."""
    made = Clock()

    class Condition(threading.Condition):
        def wait_for(self, predicate, timeout):
            return predicate() or made.wait(timeout)

    monkeypatch.setattr(playing, "time", SimpleNamespace(monotonic=lambda: made.now))
    monkeypatch.setattr(playing, "threading", SimpleNamespace(Condition=Condition))
    return made


class Network:
    """Set `chance` to what it says of every face, or to a function of its input."""

    REAL = 0.99
    UNSURE = 0.15  # counts neither way
    PRINT = 0.001

    def __init__(self):
        self.chance = self.REAL

    def __call__(self, batch):
        chance = self.chance(batch) if callable(self.chance) else self.chance
        return [floats([[1 - chance, chance, 0]])]


@pytest.fixture
def moving(monkeypatch):
    """Every face moves, so that one picture can stand for a person."""
    monkeypatch.setattr(FaceTracker, "movement", lambda *_: Movement.CLEAR)


@pytest.fixture
def network(monkeypatch):
    made = Network()
    monkeypatch.setattr("stableface.models.engines.liveness.load_network", lambda: made)
    return made
