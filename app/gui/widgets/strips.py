"""Messages and progress. They lie over the window's footer, so that the page never moves."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QProgressBar, QWidget

from stableface.app.gui.jobs import Job
from stableface.app.gui.session import Session, Tone
from stableface.app.gui.theme import icon, restyle
from stableface.app.gui.widgets.basics import button, label, named
from stableface.app.gui.widgets.layouts import STRETCH, row

FOOTER_HEIGHT = 36
MESSAGE_MS = 10_000
PATIENCE_MS = 300


class Strip(QFrame):
    """As high as the footer, or higher if its text needs it."""

    def __init__(self, parent: QWidget, *controls: QWidget) -> None:
        super().__init__(parent)
        self._parent = parent
        self.text = label()
        self._sign = label(wrap=False)
        self._sign.setFixedWidth(18)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._layout = row(row(self._sign, self.text), row(STRETCH, *controls))
        self._layout.setStretch(0, 1)
        self.setLayout(self._layout)
        parent.installEventFilter(self)
        self.hide()

    def say(self, message: str, error: bool = False) -> None:
        self.text.setText(message)
        self._sign.setPixmap(icon("error" if error else "notice").pixmap(18))
        restyle(self, role="error" if error else "notice")
        self.show()
        self.raise_()
        self._place()
        self.setAccessibleName(message)
        QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.Alert))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        width = self._parent.width()
        self._layout.setDirection(QBoxLayout.Direction.LeftToRight)
        self._layout.setContentsMargins(14, 1, 12, 1)
        if self.heightForWidth(width) > 2 * FOOTER_HEIGHT:  # the buttons leave it too little room
            self._layout.setDirection(QBoxLayout.Direction.TopToBottom)
            self._layout.setContentsMargins(14, 8, 12, 8)
        height = max(FOOTER_HEIGHT, self.heightForWidth(width))
        self.setGeometry(0, self._parent.height() - height, width, height)


class MessageStrip(Strip):
    """Good news goes by itself. An error stays until it is dismissed."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._undo = button("Undo", session.undo)
        super().__init__(parent, self._undo, button("Dismiss", lambda: self.hide(), "quiet"))
        self._session = session
        self._timer = QTimer(self, interval=MESSAGE_MS, singleShot=True)
        self._timer.timeout.connect(self.hide)
        session.said.connect(self._show)
        session.changed.connect(self._withdraw_undo)

    def _show(self, message: str, tone: Tone) -> None:
        self._undo.setVisible(tone is Tone.EDIT and self._session.is_last_edit(message))
        self.say(message, error=tone is Tone.ERROR)
        self._timer.stop()
        if tone is not Tone.ERROR:
            self._timer.start()

    def _withdraw_undo(self) -> None:
        """The button must never undo anything but what the message says."""
        if not self._session.is_last_edit(self.text.text()):
            self._undo.hide()


class WorkStrip(Strip):
    """Shows itself for the latest long job that reports progress for more than a moment."""

    def __init__(self, parent: QWidget, session: Session, while_downloading: QWidget) -> None:
        self.bar = named(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self.bar.setFixedWidth(220)
        self._while_downloading = while_downloading
        super().__init__(parent, self.bar, while_downloading, button("Cancel", self._cancel))
        self._jobs: list[Job] = []
        self._timer = QTimer(self, interval=PATIENCE_MS, singleShot=True)
        self._timer.timeout.connect(lambda: self.say(self.text.text()))
        session.long_jobs.progressed.connect(self._advance)
        session.long_jobs.ended.connect(self._end)

    def _advance(self, job: Job, what: str, share: float) -> None:
        if job.cancelled:
            return
        if job not in self._jobs:
            self._jobs.append(job)
            self._timer.start()
        if job is self._jobs[-1]:
            self.text.setText(f"{what}…")
            self.bar.setValue(round(1000 * share))
            self._while_downloading.setVisible(what.startswith("Downloading"))

    def _end(self, job: Job) -> None:
        self._jobs = [each for each in self._jobs if each is not job]
        if not self._jobs:
            self._timer.stop()
            self.hide()

    def _cancel(self) -> None:
        job = self._jobs[-1]
        job.cancel()
        self._end(job)
        if job.stopped:
            job.stopped()
