"""One camera's recognition thread. It catches up on a few missed frames, or else skips them."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from stableface.app.cameras.claims import Claims
from stableface.app.cameras.events import CameraEvents
from stableface.app.cameras.liveness_download import LivenessDownload
from stableface.app.cameras.saved import saved_form
from stableface.app.cameras.turns import LiveBudget, Turns
from stableface.app.crashes import explain
from stableface.app.events import Event
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace, View
from stableface.app.sources.feed import Feed, State
from stableface.app.sources.kinds import Camera, NamedSource, Photo, Video
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import ignore
from stableface.core.tracks.presence import Visit
from stableface.core.zones import Zone
from stableface.models.engines.liveness import CheckUnavailable
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample

TICK_SECONDS = 0.2
RETRY_SECONDS = 1.0
# The same error is told again once it has been away for some frames, or has lasted this long.
CLEAN_FRAMES = 5
REMIND_SECONDS = 300
FEW_FACES = 4  # can be tracked through every frame that was missed, which keeps them from jumping
RATE_FRAMES = 20  # enough to measure a rate
OWNED_ELSEWHERE = (
    "Another Stableface is watching this camera, and logs its visits and sends its events. "
    "This one takes over when that one stops."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameraOptions:
    """The callbacks come on the cameras' threads, and must not block. The first `str` is a name."""

    on_frame: Callable[[str], object] = ignore
    on_view: Callable[[View], object] = ignore
    on_event: Callable[[Event], object] | None = None
    on_notice: Callable[[str, str], object] = ignore  # each time that it begins to hold
    on_error: Callable[[str, str], object] = ignore
    recognises: bool = True  # or else every view has no faces, and nothing is logged
    keep_samples: bool = False
    leave_after: float | None = None  # in place of the setting
    clock: Callable[[], float] = time.time


class CameraWorker:
    def __init__(
        self,
        named: NamedSource,
        workspace: Workspace,
        options: CameraOptions,
        claims: Claims,
        download: LivenessDownload,
        turns: Turns,
    ) -> None:
        assert not isinstance(named.source, Photo)
        self.named = named
        self.feed = Feed(named.source, partial(options.on_frame, named.name), named.rotation)
        self.diversion: Callable[[Frame], object] | None = None  # gets the frames, for enrolling
        self.is_owned_elsewhere = False
        self.lacking_check: CheckUnavailable | None = None  # why it names nobody
        self._workspace = workspace
        self._options = options
        self._claims = claims
        self._download = download
        self._budget = LiveBudget(self.feed, turns)
        self._label = "video" if isinstance(named.source, Video) else named.name  # for the log
        self._recogniser: Recogniser | None = None
        self._events: CameraEvents | None = None  # once the camera is this process's
        self._claim = self._error = self._mode = ""
        self._claimed_at = self._check_sought_at = self._error_at = -math.inf
        self._clean_frames = 0
        self._state = State.OPENING
        self._notices: list[str] = []
        self._faces: tuple[SeenFace, ...] = ()
        self._stepping = threading.Lock()  # the user's corrections come between two frames
        self._stopping = threading.Event()
        self.thread = threading.Thread(target=self._run, name="stableface-camera", daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self.feed.stop()

    @property
    def is_working(self) -> bool:
        """Whether someone who came now would be announced by this process."""
        return bool(self._events and self.feed.state is State.LIVE and not self.lacking_check)

    @property
    def trouble_spot(self) -> Zone | None:
        """A part of the picture that keeps raising `spoof` or `stranger`."""
        box = self._events.trouble_spot.box if self._events else None
        size = self.feed.size
        return Zone.of(box, size) if box and size else None

    def samples(self, track: int) -> list[Sample]:
        """The last seconds of a face, if samples are kept."""
        recogniser = self._recogniser
        return recogniser.samples(track) if recogniser else []

    def reject(self, track: int, person: str) -> Visit | None:
        """The track loses that name, and its part of the visit, which is returned."""
        with self._stepping:
            if self._recogniser:
                self._recogniser.reject(track, person)
            return self._events.reject(person, track) if self._events else None

    def accept(self, track: int, person: str) -> None:
        """The track may earn a name again that it was denied."""
        with self._stepping:
            if self._recogniser:
                self._recogniser.accept(track, person)

    def _run(self) -> None:
        while True:
            frame = self.feed.take(TICK_SECONDS)
            if self._stopping.is_set():  # before the feed's end is taken for a lost camera
                break
            try:
                with self._stepping:
                    self._step(frame)
            except Exception as error:  # whatever it is, the camera must be watched again
                self._recover(error)
        if self._events:
            with self._stepping:
                self._events.close()
            self._claims.release(self._claim)

    def _step(self, frame: Frame | None) -> None:
        self._claim_camera()
        self._tell_notices()
        events = self._events
        if events and (self.feed.down or self.feed.state is State.LIVE):
            events.note_feed(self.feed.down, self._options.clock())
        faces: Sequence[SeenFace] = ()
        try:
            if frame:
                faces = self._see(frame)
            elif self.feed.down and self._recogniser:
                faces = self._recogniser.passers_by(is_over=True)
        finally:  # visits end even while every frame fails, but not between a slow camera's frames
            if events and (frame or self.feed.state is not State.LIVE):
                leave_after = self._options.leave_after or self._workspace.settings.leave_after
                events.see(faces, self._options.clock(), leave_after)

    def _see(self, frame: Frame) -> Sequence[SeenFace]:
        """Those in it, and any who have just passed by."""
        if diversion := self.diversion:
            self.feed.keeps_backlog = False
            diversion(frame)
            return ()
        passers_by = []
        if self._options.recognises:
            was_ready = self._recogniser is not None
            recogniser = self._ready_recogniser()
            if not recogniser or not (was_ready or self.feed.newest is frame):  # loading is slow
                return ()
            with self._budget.spent_on(frame) as budget:
                self._faces = tuple(recogniser.frame(frame, budget))
            self.feed.keeps_backlog = 0 < len(self._faces) <= FEW_FACES
            passers_by = recogniser.passers_by()
            if self._events:
                self._events.watch(recogniser)
        if not self._stopping.is_set():
            self._options.on_view(View(self.named.name, frame, self._faces, passers_by=passers_by))
        self._clean_frames += 1
        return [*passers_by, *self._faces]

    def _ready_recogniser(self) -> Recogniser | None:
        snapshot = self._workspace.snapshot
        strictness = self._workspace.settings.strictness
        if snapshot is None:
            return None
        if self._recogniser is None:
            if self.named.is_checked and time.monotonic() - self._check_sought_at >= RETRY_SECONDS:
                self._check_sought_at = time.monotonic()
                self.lacking_check = self._download.lack()
            if self.lacking_check:
                return None
            self._recogniser = Recogniser(
                snapshot, strictness, self.named.is_checked, self._options.keep_samples, self._label
            )
            snapshot.engine.spec.warm_up()
        self._recogniser.use(snapshot, strictness)
        self._recogniser.ignore(self.named.zones)
        return self._recogniser

    def _claim_camera(self) -> None:
        """A file shows who was there once, which is no news and no visit."""
        source = self.feed.source
        on_event = self._options.on_event
        if self._events or isinstance(source, Video) or not self._options.recognises:
            return
        settings = self._workspace.settings
        has_use = on_event or settings.sightings or settings.inbox
        if has_use and time.monotonic() - self._claimed_at >= RETRY_SECONDS:
            self._claim = saved_form(source)
            self._claimed_at = time.monotonic()
            self.is_owned_elsewhere = not self._claims.take(self._claim)
            if not self.is_owned_elsewhere:
                self._events = CameraEvents(self._workspace, self.named.name, on_event)

    def _tell_notices(self) -> None:
        feed = self.feed
        newest = self.feed.newest
        if (state := feed.state) is not self._state:
            self._state = state
            log.info("%s: %s", self._label, state.name.lower())
        is_measured = isinstance(feed.source, Camera) and newest and newest.index >= RATE_FRAMES
        if newest and is_measured and not self._mode:
            width, height = newest.size
            self._mode = f"{feed.name} gives {width} × {height} at {feed.rate_in_words}."
        notices = [
            "" if state is State.OPENING else feed.message,
            str(self.lacking_check or ""),
            OWNED_ELSEWHERE if self.is_owned_elsewhere else "",
            self._mode,
        ]
        for notice in notices:
            if notice and notice not in self._notices:
                self._options.on_notice(self.named.name, notice)
        self._notices = notices

    def _recover(self, error: Exception) -> None:
        self._recogniser = None
        self._faces = ()
        if (
            repr(error) != self._error
            or self._clean_frames >= CLEAN_FRAMES
            or time.monotonic() - self._error_at >= REMIND_SECONDS
        ):
            self._error = repr(error)
            self._error_at = time.monotonic()
            self._options.on_error(self.named.name, explain(error))
        self._clean_frames = 0
        self._stopping.wait(RETRY_SECONDS)
