"""A live source, read on its own thread. Only the newest frame is kept, so nothing ever lags."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum

import cv2
import numpy as np

from app.sources.cameras import BACKEND, current_index
from app.sources.kinds import Camera, LiveSource, Stream, Video
from app.sources.media import Frame, VideoFile
from core.arrays import Picture
from core.errors import StablefaceError
from models.faces.pictures import as_picture

STALL_SECONDS = 2.0  # without a new picture, after which a camera counts as lost
SLOW_OPEN_SECONDS = 4.0
RETRY_SECONDS = 1.0
STREAM_TIMEOUT_MS = 8000
BLACK = 8  # no pixel of an infrared camera's unlit frames is brighter


class State(Enum):
    OPENING = "Opening {source}…"
    SLOW = "{source} is slow to open. Still waiting…"
    LIVE = ""
    UNAVAILABLE = "Can't open {source}. {advice}"
    LOST = "{source} has stopped sending pictures. Check its connection."
    FAILED = "{error}"


CAMERA_ADVICE = "Check that it is plugged in, allowed, and not in use by another program."
STREAM_ADVICE = "Check the address, the password and the network."


class Feed:
    """Cameras and streams reconnect by themselves. A video file plays in real time, in a loop."""

    def __init__(self, source: LiveSource, on_frame: Callable[[], None] = lambda: None) -> None:
        self.source = source
        self.newest: Frame | None = None
        self._on_frame = on_frame
        self._state, self._error = State.OPENING, ""
        self._last_dots = np.empty(0, np.uint8)
        self._started = time.monotonic()
        self._arrivals: deque[float] = deque(maxlen=60)
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        # A daemon, because a driver can block for good and closing must not.
        self._thread = threading.Thread(target=self._run, name="stableface-feed", daemon=True)
        self._thread.start()

    def stop(self, wait: float = 0) -> None:
        """The device is released as soon as its driver returns."""
        self._stopping.set()
        self._set(self._state)
        self._thread.join(wait)

    @property
    def now(self) -> float:
        return time.monotonic() - self._started

    @property
    def state(self) -> State:
        """Judged by the clock, since a thread that is stuck in a driver can't report."""
        if self._state is State.OPENING and self.now > SLOW_OPEN_SECONDS:
            return State.SLOW
        stalled = self.newest and self.now - self.newest.time > STALL_SECONDS
        if self._state is State.LIVE and stalled and not isinstance(self.source, Video):
            return State.LOST
        return self._state

    @property
    def message(self) -> str:
        source, advice = self.source.label, STREAM_ADVICE
        if isinstance(self.source, Camera):
            source, advice = self.source.name or f"camera {self.source.index}", CAMERA_ADVICE
        return self.state.value.format(source=source, advice=advice, error=self._error)

    @property
    def rate(self) -> float:
        """Frames a second, as measured."""
        times = list(self._arrivals)
        return (len(times) - 1) / (times[-1] - times[0] or 1) if len(times) > 1 else 0

    def next_after(self, frame: Frame | None, timeout: float) -> Frame | None:
        """The newest frame, once it is not this one."""
        with self._changed:
            if self.newest is frame and not self._stopping.is_set():
                self._changed.wait(timeout)
            return None if self.newest is frame else self.newest

    def _set(self, state: State) -> None:
        with self._changed:
            self._state = state
            self._changed.notify_all()

    def _run(self) -> None:
        source, index = self.source, 0
        try:
            while not self._stopping.is_set():
                pictures = self._play(source) if isinstance(source, Video) else self._read(source)
                for picture in pictures:
                    self.newest = Frame(picture, index, self.now)
                    self._arrivals.append(self.newest.time)
                    self._set(State.LIVE)
                    self._on_frame()
                    index += 1
                if not isinstance(source, Video):
                    self._set(State.LOST if self.newest else State.UNAVAILABLE)
                    self._stopping.wait(RETRY_SECONDS)
        except StablefaceError as error:
            self._error = str(error)
            self._set(State.FAILED)

    def _play(self, video: Video) -> Iterator[Picture]:
        file, start = VideoFile(video.path), self.now
        for frame in file.frames():
            start = max(start, self.now - frame.time - 0.1)  # after a hold-up, go on: don't race
            if self._stopping.wait(max(0, start + frame.time - self.now)):
                return
            yield frame.picture
        self._stopping.wait(1 / file.rate)

    def _read(self, source: Camera | Stream) -> Iterator[Picture]:
        capture = _open(source)
        if capture is None:
            return
        fresh_at = self.now
        lit = True
        try:
            while capture.isOpened() and not self._stopping.is_set():
                read, picture = capture.read()
                if read and not self._stopping.is_set():
                    # A sensor's noise makes real frames differ; a dead driver repeats its last.
                    dots = as_picture(picture[::7, ::7])
                    repeated = np.array_equal(dots, self._last_dots)
                    was_lit, lit, self._last_dots = lit, dots.max() > BLACK, dots
                    if not (repeated and isinstance(source, Camera)):
                        fresh_at = self.now
                        if lit or not was_lit:  # infrared cameras light every other frame
                            yield _in_colour(as_picture(picture))
                        continue
                if self.now - fresh_at > STALL_SECONDS:
                    return
                self._stopping.wait(0.01)
        finally:
            capture.release()


def _open(source: Camera | Stream) -> cv2.VideoCapture | None:
    if isinstance(source, Stream):
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
        limits += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
        return cv2.VideoCapture(source.url, cv2.CAP_FFMPEG, limits)
    index = current_index(source)
    if index is None:
        return None
    capture = cv2.VideoCapture(index, BACKEND)
    capture.set(cv2.CAP_PROP_FPS, 30)
    return capture


def _in_colour(picture: Picture) -> Picture:
    if picture.ndim == 3 and picture.shape[2] == 3:
        return picture
    return as_picture(cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))


def live_frames(
    source: Camera | Stream, seconds: float | None, tell: Callable[[str], None]
) -> Iterator[Frame]:
    """For a command: the frames that it keeps up with, timed from the first, for `seconds`."""
    feed = Feed(source)
    frame, first, told = None, None, State.OPENING
    try:
        while first is None or seconds is None or feed.now - first < seconds:
            if (state := feed.state) is State.UNAVAILABLE:
                raise StablefaceError(feed.message)
            if state is not told and state is not State.LIVE:
                tell(feed.message)
            told = state
            if newer := feed.next_after(frame, 0.1):
                frame, first = newer, newer.time if first is None else first
                yield Frame(frame.picture, frame.index, frame.time - first)
    finally:
        feed.stop(wait=1)
