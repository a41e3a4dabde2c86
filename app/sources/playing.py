"""Playing at the speed of the timestamps, with pause and seek for files."""

import math
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from stableface.app.sources.videos import VideoFile
from stableface.models.faces.frames import Frame

CATCH_UP_SECONDS = 0.1  # after a longer hold-up, playing goes on from there and doesn't race
PAUSED_SECONDS = 0.2  # a paused picture comes again this often, so its names settle and stay
HASTE = 1.02  # a stream with no end plays this much faster, so that a backlog drains
LONGEST_HOLD = 1.0  # seconds after its arrival, by which a live frame is shown
LONGEST_BURST = 3.0  # timestamps that get further ahead than this run fast, and are ignored


class Pace:
    def __init__(self, speed: float = 1.0) -> None:
        self._speed = speed
        self._start: float | None = None

    def wait_for(self, frame: Frame, latest: float = math.inf) -> float:
        """The seconds until this frame is due, which is at the `latest` on the monotonic clock."""
        due_after = frame.time / self._speed
        if_due_now = time.monotonic() - due_after
        if self._start is None:
            self._start = if_due_now
        self._start = max(min(self._start, latest - due_after), if_due_now - CATCH_UP_SECONDS)
        return max(0, self._start - if_due_now)


class LivePace:
    """Evens out a camera's bursts, but can't fall behind it, whatever its clock says."""

    def __init__(self) -> None:
        self._pace = Pace(HASTE)
        self._began: float | None = None

    def wait_for(self, frame: Frame, arrived_at: float) -> float:
        self._began = arrived_at if self._began is None else self._began
        if frame.time - (arrived_at - self._began) > LONGEST_BURST:
            return 0
        return self._pace.wait_for(frame, latest=arrived_at + LONGEST_HOLD)


class Player:
    """One thread plays, and any other controls it."""

    def __init__(self) -> None:
        self.duration = self.position = 0.0
        self.paused = self._stopped = False
        self._wanted: float | None = None
        self._told = threading.Condition()

    def pause(self, paused: bool) -> None:
        with self._told:
            self.paused = paused
            self._told.notify_all()

    def seek(self, seconds: float) -> None:
        with self._told:
            self._wanted = self.position = max(0, seconds)
            self._told.notify_all()

    def stop(self) -> None:
        with self._told:
            self._stopped = True
            self._told.notify_all()

    def play(self, path: Path, rotation: int) -> Iterator[Frame]:
        """To the end of the file, or until the next seek."""
        with self._told:
            start = self._wanted or 0
            self._wanted = None
        file = VideoFile(path, rotation=rotation)
        pace = Pace()
        shown = None
        self.duration = max(self.duration, file.seconds)
        for frame in file.frames(start):
            if shown:
                self._rest(pace.wait_for(frame))
                yield from self._while_paused(shown)
            else:
                pace.wait_for(frame.at(frame.index, max(start, frame.time)))
            with self._told:
                if self._is_interrupted():
                    return
                self.position = frame.time
                self.duration = max(self.duration, frame.time)
            yield (shown := frame)
        if shown:
            self._rest(1 / file.rate)
            yield from self._while_paused(shown)

    def _is_interrupted(self) -> bool:
        return self._stopped or self._wanted is not None

    def _rest(self, seconds: float) -> None:
        with self._told:
            self._told.wait_for(lambda: self.paused or self._is_interrupted(), seconds)

    def _while_paused(self, frame: Frame) -> Iterator[Frame]:
        while True:
            with self._told:
                if self._told.wait_for(
                    lambda: not self.paused or self._is_interrupted(), PAUSED_SECONDS
                ):
                    return
            yield frame
