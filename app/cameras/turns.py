"""Sharing the processor between cameras.

Tracking a frame is cheap, and a camera that misses frames sees its faces jump, which costs the
networks far more. So cameras take turns at the networks, and one that has to wait goes on tracking.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from stableface.app.sources.feed import Feed
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.scheduler import Budget
from stableface.models.faces.frames import Frame
from stableface.models.parallel import cores

CAMERAS_A_CORE = 8
# Once a turn is due, a camera waits ever longer for it, or one that is always late would have none.
SHORTEST_WAIT, LONGEST_WAIT = 0.03, 0.25


class _Request(NamedTuple):
    due: float
    granted: threading.Event


class Turns:
    """So many cameras have one at a time. The next goes to the one that is due first."""

    def __init__(self) -> None:
        self._count = 1
        self._holders: set[object] = set()
        self._waiting: dict[object, _Request] = {}
        self._lock = threading.Lock()

    def share_among(self, cameras: int) -> None:
        """One turn a core, less the cores that decoding and tracking need."""
        self._count = max(1, cores() - cameras // CAMERAS_A_CORE)

    @property
    def is_wanted(self) -> bool:
        return bool(self._waiting)

    def take(self, camera: object, due: float, seconds: float) -> bool:
        """In place of any that it has. False if none came in that time."""
        request = _Request(due, threading.Event())
        with self._lock:
            self._waiting[camera] = request
        self.give_back(camera)
        request.granted.wait(seconds)
        with self._lock:
            self._waiting.pop(camera, None)
            return camera in self._holders

    def give_back(self, camera: object) -> None:
        with self._lock:
            self._holders.discard(camera)
            while self._waiting and len(self._holders) < self._count:
                first = min(self._waiting, key=lambda each: self._waiting[each].due)
                self._holders.add(first)
                self._waiting.pop(first).granted.set()


class LiveBudget(Budget):
    """One camera's. A frame has some time, or until the next one comes."""

    def __init__(self, feed: Feed, turns: Turns) -> None:
        self._feed = feed
        self._turns = turns
        self._frame: Frame | None = None
        self._deadline = 0.0
        self._wanted_since: float | None = None  # it keeps its place from one frame to the next

    @contextmanager
    def spent_on(self, frame: Frame) -> Iterator[Budget]:
        self._frame = frame
        self._deadline = time.monotonic() + Parameters.budget_seconds
        try:
            yield self
        finally:
            self._turns.give_back(self)

    def has_turn(self, patience: float) -> bool:
        assert self._frame
        feed = self._feed
        now = time.monotonic()
        since = self._wanted_since or now
        due = since + patience
        until_next_frame = self._frame.time + 1 / (feed.rate or math.inf) - feed.now
        seconds = max(0, until_next_frame, min(now - due + SHORTEST_WAIT, LONGEST_WAIT))
        has_come = self._turns.take(self, due, seconds)
        self._wanted_since = None if has_come else since
        return has_come

    def has_time(self) -> bool:
        is_in_time = self._feed.newest is self._frame or time.monotonic() < self._deadline
        return is_in_time and not self._turns.is_wanted
