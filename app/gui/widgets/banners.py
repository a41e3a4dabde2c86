"""The strips across the window: messages with Undo, long work, and setting up the engine."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from app.gui.jobs import Job
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import button, label, row
from app.workspace.workspace import Workspace
from models.engines.networks import adopt

MESSAGE_MS, PATIENCE_MS = 10_000, 300


class Banner(QFrame):
    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.text = label()
        layout = row(self.text, *controls)
        layout.setContentsMargins(16, 6, 16, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        self.text.setText(message)
        self.show()


class MessageBanner(Banner):
    def __init__(self, session: Session) -> None:
        self._undo = button("Undo", session.undo)
        super().__init__(self._undo, button("Dismiss", lambda: self.hide()))
        self._timer = QTimer(self, interval=MESSAGE_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        session.said.connect(self._show)

    def _show(self, message: str, undoable: bool) -> None:
        self._undo.setVisible(undoable)
        self.say(message)
        self._timer.start()


class WorkBanner(Banner):
    """Shows itself for any job that reports progress for more than a moment."""

    def __init__(self, session: Session, use_folder: Callable[[], object]) -> None:
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(260)
        self._folder = button("Use a folder instead…", use_folder)
        super().__init__(self.bar, self._folder, button("Cancel", self._cancel))
        self._session = session
        self._job: Job | None = None
        self._timer = QTimer(self, interval=PATIENCE_MS, singleShot=True)
        self._timer.timeout.connect(self.show)
        session.jobs.progressed.connect(self._advance)
        session.jobs.ended.connect(self._end)

    def _advance(self, job: Job, what: str, share: float) -> None:
        if job is not self._job:
            self._job = job
            self._timer.start()
        self.text.setText(f"{what}…")
        self.bar.setValue(round(1000 * share))
        self._folder.setVisible(what.startswith("Downloading"))

    def _end(self, job: Job) -> None:
        if job is self._job:
            self._timer.stop()
            self.hide()

    def _cancel(self) -> None:
        if job := self._job:
            job.cancel()
            self._end(job)
            if job is self._session.starting:
                self._session.start_failed.emit("Setting up was cancelled.")


class SetupBanner(Banner):
    """When the engine isn't the one that it should be: why, and the ways on."""

    def __init__(self, session: Session) -> None:
        self._session, self._retry = session, session.last_first
        self._classic = button(
            "Use the built-in engine",
            lambda: self._start(lambda workspace: workspace.switch("classic")),
        )
        self._dismiss = button("Not now", lambda: self.hide())
        again = button("Try again", lambda: self._start(self._retry), "primary")
        folder = button("Use a folder…", self.use_folder)
        super().__init__(again, folder, self._classic, self._dismiss)
        session.start_failed.connect(self._stuck)
        session.fell_back.connect(self._offer_upgrade)

    def use_folder(self) -> None:
        def work(workspace: Workspace) -> None:
            assert folder
            adopt(folder)
            workspace.switch("deep")

        if folder := dialogs.folder_to_open(self, "The folder with the two network files"):
            self._start(work)

    def _stuck(self, message: str) -> None:
        self._retry = self._session.last_first
        self._offer(message, working=self._session.engine is not None)

    def _offer_upgrade(self, message: str) -> None:
        self._retry = lambda workspace: workspace.switch("deep")
        self._offer(message, working=True)

    def _offer(self, message: str, working: bool) -> None:
        self._classic.setHidden(working)
        self._dismiss.setVisible(working)
        self.say(message)

    def _start(self, first: Callable[[Workspace], object]) -> None:
        self.hide()
        self._session.start(first)
