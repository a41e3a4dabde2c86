"""A live source, read on its own thread. Old frames are dropped, so nothing lags for long."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from enum import Enum
from functools import partial

from stableface.app.crashes import explain
from stableface.app.sources import devices
from stableface.app.sources.cadence import Cadence
from stableface.app.sources.kinds import Camera, LiveSource, Stream, Video
from stableface.app.sources.playing import Player
from stableface.app.sources.streams import StreamReader
from stableface.app.sources.tls import UntrustedCertificate
from stableface.core.progress import ignore
from stableface.models.faces.frames import Frame

BACKLOG_SECONDS = 0.5
SLOW_OPEN_SECONDS = 4.0
STREAM_STALL_SECONDS = 5.0  # at the least, since networks hiccup
DARK_SECONDS = 1.5  # cameras start dark
PERMISSION_SECONDS = 120.0
RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 30.0  # after errors, as some cameras lock out who keeps failing to log in


class State(Enum):
    OPENING = "Opening {source}…"
    SLOW = "{source} is slow to open. Still waiting…"
    ASKING = (
        "Waiting for permission to use {source}. Answer the system's question, or allow it in "
        "System Settings, under Privacy & Security."
    )
    LIVE = ""
    UNAVAILABLE = "Can't open {source}. {advice}"
    LOST = "{source} has stopped sending pictures. Check its connection."
    FAILED = "{error}"


DARK = "The picture from {source} is dark. Open its privacy shutter, or turn a light on."
CAMERA_ADVICE = "Check that it is plugged in, allowed, and not in use by another program."
STREAM_ADVICE = "Check the address, the password and the network."


class Feed:
    """Whatever fails is tried again for ever. A video file plays in real time, in a loop."""

    def __init__(
        self, source: LiveSource, on_frame: Callable[[], object] = ignore, rotation: int = 0
    ) -> None:
        self.source = source
        self.newest: Frame | None = None
        self.untrusted: UntrustedCertificate | None = None  # while that keeps it from opening
        self.keeps_backlog = False
        self._backlog: deque[Frame] = deque()  # not taken yet
        self._on_frame = on_frame
        self._rotation = rotation
        self._state = State.OPENING
        self._error = ""
        self._started = time.monotonic()
        self._lit_at = 0.0
        self._cadence = Cadence()
        self.player = Player()  # only a video file uses it
        self._changed = threading.Condition()
        self._stopping = threading.Event()
        # A daemon, because a driver can block for good and closing must not.
        self._thread = threading.Thread(target=self._run, name="stableface-feed", daemon=True)
        self._thread.start()

    def stop(self, wait: float = 0) -> None:
        """The device is released as soon as its driver returns."""
        self._stopping.set()
        self.player.stop()
        with self._changed:
            self._changed.notify_all()
        self._thread.join(wait)

    def take(self, timeout: float) -> Frame | None:
        """The newest frame, unless it was taken already. A backlog goes first, if one is kept."""
        with self._changed:
            if not (self._backlog or self._stopping.is_set()):
                self._changed.wait(timeout)
            return self._backlog.popleft() if self._backlog else None

    @property
    def now(self) -> float:
        return time.monotonic() - self._started

    @property
    def state(self) -> State:
        """Judged by the clock, since a thread that is stuck in a driver can't report."""
        if self._state is State.OPENING and self.now > SLOW_OPEN_SECONDS:
            return State.SLOW
        if self._state is State.LIVE and self.newest and not isinstance(self.source, Video):
            is_camera = isinstance(self.source, Camera)
            least = devices.STALL_SECONDS if is_camera else STREAM_STALL_SECONDS
            patience = self._cadence.patience(least)
            return State.LOST if self.now - self.newest.time > patience else State.LIVE
        return self._state

    @property
    def down(self) -> bool:
        return self.state in (State.UNAVAILABLE, State.LOST, State.FAILED)

    @property
    def message(self) -> str:
        """What the user should know. Empty when all is well."""
        state = self.state
        advice = CAMERA_ADVICE if isinstance(self.source, Camera) else STREAM_ADVICE
        dark = self.newest and self.newest.time - self._lit_at > DARK_SECONDS
        text = DARK if dark and state is State.LIVE else state.value
        return text.format(source=self.name, advice=advice, error=self._error)

    @property
    def name(self) -> str:
        source = self.source
        return (
            f"camera {source.index}"
            if isinstance(source, Camera) and not source.name
            else source.label
        )

    @property
    def size(self) -> tuple[int, int] | None:
        """Width and height, as the frames come."""
        return self.newest.size if self.newest else None

    @property
    def rate(self) -> float:
        """Frames a second, as measured."""
        return self._cadence.rate

    @property
    def rate_in_words(self) -> str:
        return f"{self.rate:.{1 if 0 < self.rate < 0.95 else 0}f} fps"

    def _run(self) -> None:
        connect = self._connector()
        explained = ""
        rest = RETRY_SECONDS
        while not self._stopping.is_set():
            before = self.newest
            try:
                for frame in connect():
                    self._publish(frame)
                if not isinstance(self.source, Video):
                    self._state = self._why_it_ended()
                    self.untrusted = None
                    self._stopping.wait(RETRY_SECONDS)
            except Exception as error:
                if self.newest is not before:
                    rest = RETRY_SECONDS
                if repr(error) != explained:  # or the log would grow with every try
                    explained = repr(error)
                    self._error = explain(error)
                self.untrusted = error if isinstance(error, UntrustedCertificate) else None
                self._state = State.FAILED
                self._stopping.wait(rest)
                rest = min(2 * rest, LONGEST_RETRY_SECONDS)

    def _connector(self) -> Callable[[], Iterator[Frame]]:
        match self.source:
            case Camera():
                return devices.CameraReader(self.source, self._rotation, self._stopping).frames
            case Stream():
                return StreamReader(self.source, self._rotation, self._stopping).frames
            case Video():
                return partial(self.player.play, self.source.path, self._rotation)

    def _publish(self, frame: Frame) -> None:
        frame = frame.at(self.newest.index + 1 if self.newest else 0, self.now)
        if not (self.newest and isinstance(self.source, Camera) and devices.is_dark(frame)):
            self._lit_at = frame.time
        if self.player.paused or self.down:  # the rate is measured afresh after a break
            self._cadence.forget()
        self._cadence.note(frame.time)
        with self._changed:
            self.newest = frame
            self._backlog.append(frame)
            oldest = frame.time - (BACKLOG_SECONDS if self.keeps_backlog else 0)
            while self._backlog[0].time < oldest:
                self._backlog.popleft()
            self._state = State.LIVE
            self.untrusted = None
            self._changed.notify_all()
        self._on_frame()

    def _why_it_ended(self) -> State:
        if self.newest:
            return State.LOST
        may_be_asking = devices.NEEDS_PERMISSION and self.now < PERMISSION_SECONDS
        if may_be_asking and isinstance(self.source, Camera) and devices.plugged_in(self.source):
            return State.ASKING
        return State.UNAVAILABLE
