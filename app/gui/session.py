"""The window's connection to the Qt-free state: it owns the threads, and signals what changes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.gui.jobs import Job, Jobs
from app.live.loop import LiveLoop, LiveView
from app.live.recogniser import SeenFace
from app.sources.cameras import ask_for_permission
from app.sources.feed import Feed
from app.sources.kinds import Camera, LiveSource
from app.sources.recall import recall, remember
from app.workspace.settings import Settings, change_settings, load_settings
from app.workspace.startup import FELL_BACK
from app.workspace.workspace import Contents, Workspace
from models.engines.engine import Engine
from models.gallery.change import Change

POLL_MS = 700  # for other processes' edits, and for a camera that has gone quiet
STALE_SECONDS, CLOSING_SECONDS = 1.0, 2.0


def _nothing(workspace: Workspace) -> None:
    pass


class Session(QObject):
    frame_arrived = Signal()
    view_changed = Signal()
    feed_changed = Signal()
    contents_changed = Signal()
    settings_changed = Signal()
    ticked = Signal()
    history_changed = Signal(bool)  # whether there is something to undo
    start_failed = Signal(str)
    fell_back = Signal(str)
    said = Signal(str, bool)  # a message, and whether it reports something that can be undone
    _published = Signal(object, object)

    def __init__(self, home: Path, demo: bool = False) -> None:
        super().__init__()
        self.home, self.demo = home, demo
        workspace = Workspace(home, download=not demo)
        self.jobs = Jobs(workspace)
        self.jobs.ended.connect(lambda: self.history_changed.emit(workspace.can_undo))
        self.reads = Jobs(Workspace(home, download=False))  # so that long jobs don't hold up pages
        self.settings = Settings()
        self.contents, self.view = Contents(), LiveView()
        self.engine: Engine | None = None
        self.feed: Feed | None = None
        self.loop: LiveLoop | None = None
        self.starting: Job | None = None
        self.last_first: Callable[[Workspace], object] = _nothing  # for trying again
        self._polling = self._source_chosen = False
        for each in (self.jobs, self.reads):
            each.failed.connect(self.say)
        self._published.connect(self._show)
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def open(self, source: LiveSource | None) -> None:
        def resume(saved: tuple[Settings, LiveSource | None]) -> None:
            self._use_settings(saved[0])
            if not self._source_chosen:
                self._connect(saved[1])

        if source:
            self.use_source(source)
        self.reads.submit(lambda _: (found := load_settings(self.home), recall(found)), resume)
        self.start()
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()
        threads = [each for each in (self.feed, self.loop) if each]
        for each in threads:
            each.stop()
        for jobs in (self.jobs, self.reads):
            jobs.close(CLOSING_SECONDS)
        for each in threads:
            each.stop(wait=0.5 if each is self.feed else CLOSING_SECONDS)
        self.feed = self.loop = None

    @property
    def faces(self) -> tuple[SeenFace, ...]:
        """None while recognition is held up: an old name could sit on a new face."""
        return (
            self.view.faces if self.feed and self.feed.now - self.view.time < STALE_SECONDS else ()
        )

    def say(self, message: str) -> None:
        self.said.emit(message, False)

    def start(self, first: Callable[[Workspace], object] = _nothing) -> None:
        """Get the engine ready, after `first` has done what it can to make that possible."""

        def work(workspace: Workspace) -> Engine:
            first(workspace)
            return workspace.start(lambda missing: self.fell_back.emit(FELL_BACK))

        def done(engine: Engine) -> None:
            self.engine, self.starting = engine, None
            self._restart_loop()
            self.refresh()
            self.jobs.submit(Workspace.warm_up)

        if self.starting:
            self.starting.cancel()
        self.last_first = first
        self.starting = self.jobs.submit(work, done, self.start_failed.emit)

    def use_source(self, source: LiveSource | None) -> None:
        self._source_chosen = True
        self._connect(source)
        self.reads.submit(lambda _: remember(self.home, source), self._use_settings)

    def change_settings(self, **changes: Any) -> None:
        self._use_settings(replace(self.settings, **changes))
        self.reads.submit(lambda _: change_settings(self.home, **changes), self._use_settings)

    def edit(
        self,
        description: str,
        change: Callable[[Workspace], Change],
        done: Callable[[], object] = lambda: None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def finished(_: None) -> None:
            self.refresh()
            self.said.emit(description, True)
            done()

        self.jobs.submit(lambda workspace: workspace.edit(description, change), finished, failed)

    def undo(self) -> None:
        self.jobs.submit(Workspace.undo, self.changed)

    def changed(self, message: str) -> None:
        self.refresh()
        self.say(message)

    def refresh(self) -> None:
        known, self._polling = self.contents, True
        self.reads.submit(
            lambda workspace: (workspace.contents(known), load_settings(self.home)),
            self._refreshed,
            self._refresh_failed,
        )

    def _refreshed(self, found: tuple[Contents, Settings]) -> None:
        contents, settings = found
        self._polling = False
        if self.reads.idle:  # or else a newer choice may be on its way to the file
            self._use_settings(settings)
        if contents.revision != self.contents.revision:
            self.contents = contents
            self.contents_changed.emit()

    def _refresh_failed(self, message: str) -> None:
        self._polling = False
        if self.engine:
            self.say(message)

    def _poll(self) -> None:
        if not self._polling:
            self.refresh()
        self.ticked.emit()

    def _use_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.settings_changed.emit()

    def _connect(self, source: LiveSource | None) -> None:
        if self.feed:
            self.feed.stop()
        if isinstance(source, Camera):
            ask_for_permission(source)
        self.feed = Feed(source, self.frame_arrived.emit) if source else None
        self._restart_loop()

    def _restart_loop(self) -> None:
        if self.loop:
            self.loop.stop()
        self.loop, self.view = None, LiveView()
        if self.engine and (feed := self.feed):
            self.loop = LiveLoop(
                self.home, self.engine, feed, lambda view: self._published.emit(feed, view)
            )
        self.feed_changed.emit()
        self.view_changed.emit()

    def _show(self, feed: Feed, view: LiveView) -> None:
        if feed is self.feed:
            self.view = view
            self.view_changed.emit()
            if view.trouble:
                self.say(view.trouble)
