"""One source's recognition thread. It takes the newest frame whenever it is free."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

from stableface.app.cameras.claims import Claims
from stableface.app.cameras.events import Announcer
from stableface.app.cameras.saved import saved_form
from stableface.app.crashes import explain
from stableface.app.events import Event
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace
from stableface.app.sources.feed import Feed, State
from stableface.app.sources.kinds import Video
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.liveness import SUPPLY, CheckUnavailable
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample

TICK_SECONDS, RETRY_SECONDS = 0.2, 1.0
# The same error is told again once it has been away for some frames, or has lasted this long.
CLEAN_FRAMES, REMIND_SECONDS = 5, 300


@dataclass(frozen=True)
class View:
    camera: str
    frame: Frame
    faces: tuple[SeenFace, ...] = ()


@dataclass(frozen=True)
class Wiring:
    """What a monitor's sources have in common."""

    workspace: Workspace
    on_view: Callable[[View], object]
    on_event: Callable[[Event], object] | None
    on_trouble: Callable[[str, str], object]
    leave_after: float | None
    keep_samples: bool
    clock: Callable[[], float]
    claims: Claims


class Watcher:
    def __init__(self, name: str, feed: Feed, liveness: bool, wiring: Wiring) -> None:
        self.feed = feed
        self.diversion: Callable[[Frame], object] | None = None
        self._name, self.liveness, self._wiring = name, liveness, wiring
        self._recogniser: Recogniser | None = None
        self._announcer: Announcer | None = None  # once the camera is this process's
        self._claim, self._claimed_at = "", -math.inf
        self.is_owned_elsewhere = False
        self.lacking_check: CheckUnavailable | None = None
        self._check_sought_at = -math.inf
        self._faces: tuple[SeenFace, ...] = ()
        self._rejections: SimpleQueue[tuple[str, int]] = SimpleQueue()
        self._error, self._error_at, self._clean_frames = "", -math.inf, 0
        self._stopping = threading.Event()
        self.thread = threading.Thread(target=self._run, name="stableface-live", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self.feed.stop()

    @property
    def is_working(self) -> bool:
        """Whether someone who came now would be announced by this process."""
        return bool(self._announcer and self.feed.state is State.LIVE and not self.lacking_check)

    def samples(self, track: int) -> list[Sample]:
        recogniser = self._recogniser
        return recogniser.samples(track) if recogniser else []

    def reject(self, track: int) -> None:
        for face in self._faces:
            if face.track == track and face.person:
                self._rejections.put((face.person, track))

    def _run(self) -> None:
        last: Frame | None = None
        while True:
            frame = self.feed.next_after(last, TICK_SECONDS)
            if self._stopping.is_set():  # before the feed's end is taken for a lost camera
                break
            last = frame or last
            try:
                self._step(frame)
            except Exception as error:  # whatever it is, the camera must be watched again
                self._recover(error)
        if self._announcer:
            self._announcer.close()
            self._wiring.claims.release(self._claim)

    def _step(self, frame: Frame | None) -> None:
        self._claim_camera()
        wiring, announcer = self._wiring, self._announcer
        if announcer and (self.feed.down or self.feed.state is State.LIVE):
            announcer.note_feed(self.feed.down, wiring.clock())
        while not self._rejections.empty():
            person, track = self._rejections.get()
            if self._recogniser:
                self._recogniser.reject(track, person)
            if announcer:
                announcer.reject(person, track)
        faces: tuple[SeenFace, ...] = ()
        try:
            faces = self._see(frame) if frame else ()
        finally:  # visits end even while every frame fails
            if announcer:
                leave_after = wiring.leave_after or wiring.workspace.settings.leave_after
                announcer.see(faces, wiring.clock(), leave_after)

    def _see(self, frame: Frame) -> tuple[SeenFace, ...]:
        workspace = self._wiring.workspace
        if diversion := self.diversion:
            diversion(frame)
            return ()
        snapshot, strictness = workspace.snapshot, workspace.settings.strictness
        if snapshot is None:
            return ()
        if self._recogniser is None:
            if not self._has_check():
                return ()
            self._recogniser = Recogniser(
                snapshot, strictness, self.liveness, self._wiring.keep_samples
            )
            self._recogniser.warm_up()
        self._recogniser.use(snapshot, strictness)
        self._faces = tuple(self._recogniser.frame(frame))
        if not self._stopping.is_set():
            self._wiring.on_view(View(self._name, frame, self._faces))
        self._clean_frames += 1
        return self._faces

    def _claim_camera(self) -> None:
        """A file shows who was there once, which is no news and no visit."""
        wiring, source = self._wiring, self.feed.source
        if self._announcer or isinstance(source, Video):
            return
        has_use = wiring.on_event or wiring.workspace.settings.sightings
        if has_use and time.monotonic() - self._claimed_at >= RETRY_SECONDS:
            self._claim, self._claimed_at = saved_form(source), time.monotonic()
            self.is_owned_elsewhere = not wiring.claims.take(self._claim)
            if not self.is_owned_elsewhere:
                self._announcer = Announcer(wiring.workspace, self._name, wiring.on_event)

    def _has_check(self) -> bool:
        """If one is needed. Nobody waits for the download of its network."""
        if self.liveness and time.monotonic() - self._check_sought_at >= RETRY_SECONDS:
            self._check_sought_at = time.monotonic()
            if self._wiring.workspace.download:
                SUPPLY.fetch_soon()
            try:
                SUPPLY.network()
                self.lacking_check = None
            except CheckUnavailable as error:
                self.lacking_check = error
        return not self.lacking_check

    def _recover(self, error: Exception) -> None:
        self._recogniser, self._faces = None, ()
        if (
            repr(error) != self._error
            or self._clean_frames >= CLEAN_FRAMES
            or time.monotonic() - self._error_at >= REMIND_SECONDS
        ):
            self._error, self._error_at = repr(error), time.monotonic()
            self._wiring.on_trouble(self._name, explain(error))
        self._clean_frames = 0
        self._stopping.wait(RETRY_SECONDS)
