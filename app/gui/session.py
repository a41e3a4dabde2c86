"""The Workspace and the Cameras as Qt sees them: signals for their changes, jobs for their work."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.worker import OWNED_ELSEWHERE, CameraOptions, CameraWorker
from stableface.app.destinations.desktop import show_notification
from stableface.app.destinations.dispatcher import Dispatcher
from stableface.app.events import Event
from stableface.app.gui.jobs import Job, Jobs
from stableface.app.gui.sources import Sources
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.recognition.seen import SeenFace, View
from stableface.app.settings.schema import Settings
from stableface.app.sources.feed import Feed, State
from stableface.app.sources.kinds import LiveSource
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Progress, ignore
from stableface.core.zones import Zone
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person

Failed = Callable[[str], object] | None

TICK_MS = 500  # a camera that has gone quiet sends no signal
STALE_SECONDS = 1.0
CLOSING_SECONDS = 2.0


class Tone(Enum):
    NOTICE = auto()
    EDIT = auto()
    ERROR = auto()


class Session(QObject):
    changed = Signal()  # the people, the engine, what can be undone, or what is wrong
    settings_changed = Signal()
    visits_changed = Signal()
    inbox_changed = Signal()
    cameras_changed = Signal()
    failures_changed = Signal()
    frame_arrived = Signal(str)  # the camera's name
    view_changed = Signal(str)
    ticked = Signal()
    said = Signal(str, Tone)
    notified = Signal(object)  # an Event, for the tray icon to show
    notification_clicked = Signal(object)
    # From other threads.
    _workspace_changed = Signal(object)
    _seen = Signal(object)
    _opened = Signal()

    def __init__(self, home: Path, demo: bool = False) -> None:
        super().__init__()
        self.demo = demo
        self.workspace = Workspace(home, download=not demo)
        self.dispatcher: Dispatcher = Dispatcher(
            self.workspace, lambda: self.cameras.working, self._notify
        )
        options = CameraOptions(
            on_frame=self._pass_frame_on,
            on_view=self._seen.emit,
            on_event=self.dispatcher.send,
            on_notice=self._show_notice,
            on_error=lambda camera, message: self.warn(f"{camera}: {message}"),
            keep_samples=True,
        )
        self.cameras = Cameras(self.workspace, options)
        # Apart, so that nothing quick waits behind something slow.
        self.long_jobs = Jobs("work", threads=2)
        self.scans = Jobs("scans")
        self._reads = Jobs("reads", 3)
        self._edits = Jobs("edits")
        self._saves = Jobs("settings")
        self.sources = Sources(self.workspace, self.cameras, self.configure)
        self.thumbnails = Thumbnails(self.workspace.sample, self.read)
        self.failures = dict(self.dispatcher.failures)
        self.has_tray = False
        self.opened = False
        self.start_error = ""
        self.starting: Job | None = None
        self.last_first: Callable[[Progress], object] = ignore  # for trying again
        self._failed_cameras: list[str] = []
        self._views: dict[str, View] = {}
        self._unsubscribe = self.workspace.subscribe(self._workspace_changed.emit)
        self._workspace_changed.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        self._seen.connect(self._show)
        self._opened.connect(self._resume)
        self.sources.changed.connect(self.cameras_changed)
        self.sources.warned.connect(self.warn)
        self.changed.connect(self.thumbnails.read_again)
        self.settings_changed.connect(self.sources.sync)
        self.cameras_changed.connect(self._drop_views)
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)

    def open(self, source: LiveSource | None) -> None:
        self.sources.use(source)
        self.start()
        self._timer.start()

    def start(self, first: Callable[[Progress], object] = ignore) -> None:
        """Get recognition ready, after `first` has done what it can to make that possible."""

        def prepare(progress: Progress) -> None:
            if not self.opened:
                self.workspace.open(progress)
                self._opened.emit()  # the cameras needn't wait for the engine
            first(progress)
            self.workspace.start(progress)

        def end(error: str = "") -> None:
            self.starting = None
            self.start_error = error
            self.changed.emit()

        if self.starting:
            self.starting.cancel()
        cancelled = "" if self.engine else "Setting up was cancelled."
        self.last_first = first
        self.start_error = ""
        self.starting = self.run(prepare, lambda _: end(), end, lambda: end(cancelled))
        self.changed.emit()

    def switch_engine(self, name: str) -> None:
        self.start(partial(self.workspace.switch_engine, name))

    def close(self) -> list[str]:
        """Edits and settings under way are saved. Returns sentences on events that were lost."""
        self._timer.stop()
        self._unsubscribe()
        self.sources.close()
        for jobs in (self.long_jobs, self.scans, self._reads):
            jobs.cancel_all()
        self.cameras.close_all(CLOSING_SECONDS)
        self._edits.close(None)
        for jobs in (self._saves, self.long_jobs, self.scans, self._reads):
            jobs.close(CLOSING_SECONDS)
        losses = self.dispatcher.close()
        self.workspace.close()
        return losses

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def people(self) -> Sequence[Person]:
        return self.workspace.people

    @property
    def engine(self) -> Engine | None:
        """The one that names the faces."""
        return snapshot.engine if (snapshot := self.workspace.snapshot) else None

    @property
    def selected(self) -> str | None:
        return self.sources.selected

    def worker(self, camera: str | None) -> CameraWorker | None:
        """None for one that is closed, as it may be while a click is on its way."""
        return self.cameras.workers.get(camera or "")

    def feed(self, camera: str | None) -> Feed | None:
        return worker.feed if (worker := self.worker(camera)) else None

    def zones(self, camera: str | None) -> tuple[Zone, ...]:
        return worker.named.zones if (worker := self.worker(camera)) else ()

    def samples(self, camera: str, track: int) -> list[Sample]:
        return worker.samples(track) if (worker := self.worker(camera)) else []

    def stop_checking(self, camera: str) -> None:
        self.sources.change(camera, liveness=False)
        self.say(f"{camera} now names photos too. Its Options turn the check on.")

    def view(self, camera: str | None) -> View | None:
        """None while recognition is held up: an old name could sit on a new face."""
        feed = self.feed(camera)
        view = self._views.get(camera or "")
        if not (feed and view):
            return None
        # A slow camera shows one picture for long.
        is_shown = view.frame is feed.newest and feed.state is State.LIVE
        return view if is_shown or 0 <= feed.now - view.frame.time < STALE_SECONDS else None

    def _pass_frame_on(self, camera: str) -> None:
        """On the feed's thread, so that painting never has to decode."""
        if (feed := self.feed(camera)) and feed.newest:
            feed.newest.decode()
        self.frame_arrived.emit(camera)

    def faces(self, camera: str | None) -> Sequence[SeenFace]:
        return view.faces if (view := self.view(camera)) else ()

    @property
    def idle(self) -> bool:
        return all(jobs.idle for jobs in (self.long_jobs, self._reads, self._edits, self._saves))

    def read[T](
        self, work: Callable[[], T], done: Callable[[T], object], failed: Failed = None
    ) -> Job:
        return self._reads.submit(lambda _: work(), done, failed or self.warn)

    def run[T](
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Failed = None,
        cancelled: Callable[[], object] | None = None,
    ) -> Job:
        """Long work, whose progress the window shows."""
        return self.long_jobs.submit(work, done, failed or self.warn, cancelled)

    def edit(
        self,
        work: Callable[[], str],
        done: Callable[[], object] | None = None,
        failed: Failed = None,
    ) -> Job:
        """`work` returns the sentence that describes it."""

        def finished(sentence: str) -> None:
            self.edited(sentence)
            if done:
                done()

        return self._edits.submit(lambda _: work(), finished, failed or self.warn)

    def undo(self) -> None:
        self._edits.submit(lambda _: self.workspace.undo(), self.say, self.warn)

    def undo_if_last(self, said: str) -> None:
        """For a button beside what an edit `said`, which must never undo another."""
        if self.is_last_edit(said):
            self.undo()
        else:
            self.say("Something else was edited since. Undo that first.")

    def is_last_edit(self, said: str) -> bool:
        sentence = self.workspace.history.next_undo
        return sentence is not None and said.startswith(sentence)

    def redo(self) -> None:
        self._edits.submit(lambda _: self.workspace.redo(), self.say, self.warn)

    def configure[T](
        self, work: Callable[[], T], done: Callable[[T], object] = ignore, failed: Failed = None
    ) -> None:
        """Work that changes the settings, in order."""

        def refused(message: str) -> None:
            (failed or self.warn)(message)
            self.settings_changed.emit()  # controls go back to what is in force

        self._saves.submit(lambda _: work(), done, refused)

    def change_settings(self, **changes: Any) -> None:
        self.configure(lambda: self.workspace.change_settings(**changes))

    def say(self, message: str) -> None:
        self.said.emit(message, Tone.NOTICE)

    def edited(self, sentence: str) -> None:
        self.said.emit(sentence, Tone.EDIT)

    def warn(self, message: str) -> None:
        self.said.emit(message, Tone.ERROR)

    def _show_notice(self, camera: str, notice: str) -> None:
        if notice == OWNED_ELSEWHERE:  # a camera's tile shows the others in place
            self.say(f"{camera}: {notice}")

    def _notify(self, event: Event) -> None:
        if self.has_tray:
            self.notified.emit(event)
        else:
            open_card = partial(self.notification_clicked.emit, event)
            show_notification(event.sentence, open_card if event.tracklet else None)

    def _resume(self) -> None:
        if not self.opened and self._timer.isActive():  # it may have been closed meanwhile
            self.opened = True
            self.workspace.follow()
            self.sources.resume()
            self.changed.emit()

    def _pass_on(self, what: Changed) -> None:
        if what & Changed.SETTINGS:
            self.settings_changed.emit()
        if what & Changed.VISITS:
            self.visits_changed.emit()
        if what & Changed.INBOX:
            self.inbox_changed.emit()
        if what & ~(Changed.SETTINGS | Changed.VISITS | Changed.INBOX):
            self.changed.emit()

    def _show(self, view: View) -> None:
        self._views[view.source] = view
        self.view_changed.emit(view.source)

    def _drop_views(self) -> None:
        self._views = {name: view for name in self.cameras.workers if (view := self.view(name))}

    def _tick(self) -> None:
        if (failures := dict(self.dispatcher.failures)) != self.failures:
            self.failures = failures
            self.failures_changed.emit()
        if (failed := self.sources.failed) != self._failed_cameras:
            self._failed_cameras = failed
            self.cameras_changed.emit()
        self.ticked.emit()
