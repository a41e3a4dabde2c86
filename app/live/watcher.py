"""One source's recognition thread. It takes the newest frame whenever it is free."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import SimpleQueue

from app.crashes import explain
from app.live.announcer import Announcer
from app.live.events import Event
from app.live.recogniser import Recogniser
from app.live.seen import SeenFace
from app.sources.feed import Feed, State
from app.sources.frames import Frame
from app.sources.kinds import Video
from app.workspace.workspace import Workspace
from models.engines.liveness import SUPPLY
from models.faces.samples import Sample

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
    on_event: Callable[[Event], object]
    on_trouble: Callable[[str, str], object]
    leave_after: float | None
    keep_samples: bool
    clock: Callable[[], float]


class Watcher:
    def __init__(self, name: str, feed: Feed, liveness: bool, wiring: Wiring) -> None:
        self.feed = feed
        self.diversion: Callable[[Frame], object] | None = None
        self._name, self.liveness, self._wiring = name, liveness, wiring
        self._recogniser: Recogniser | None = None
        # A file shows who was there once, which is no news and no visit.
        self._announcer = (
            None
            if isinstance(feed.source, Video)
            else Announcer(wiring.workspace, name, wiring.on_event)
        )
        self._faces: tuple[SeenFace, ...] = ()
        self._rejections: SimpleQueue[tuple[str, int]] = SimpleQueue()
        self._error, self._error_at, self._clean_frames = "", -math.inf, 0
        self._liveness_trouble = ""
        self._stopping = threading.Event()
        self.thread = threading.Thread(target=self._run, name="stableface-live", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self.feed.stop()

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

    def _step(self, frame: Frame | None) -> None:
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
            self._recogniser = Recogniser(
                snapshot, strictness, self.liveness, self._wiring.keep_samples
            )
            self._recogniser.warm_up()
        self._recogniser.use(snapshot, strictness)
        self._faces = tuple(self._recogniser.frame(frame))
        if not self._stopping.is_set():
            self._wiring.on_view(View(self._name, frame, self._faces))
        if self.liveness:
            self._tend_liveness()
        self._clean_frames += 1
        return self._faces

    def _tend_liveness(self) -> None:
        if self._wiring.workspace.download:
            SUPPLY.fetch()
        trouble, said = SUPPLY.trouble, self._liveness_trouble
        self._liveness_trouble = trouble
        if trouble and trouble != said:
            self._wiring.on_trouble(self._name, f"Photos can't be told from people yet. {trouble}")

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
