"""The main window: its pages, the way between them, and how it opens and closes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QStackedWidget, QWidget

from app.gui.pages.attendance import AttendancePage
from app.gui.pages.enrol import EnrolPage
from app.gui.pages.live import LivePage
from app.gui.pages.people import PeoplePage
from app.gui.pages.people_hints import Hints
from app.gui.pages.person import PersonPage
from app.gui.pages.settings import SettingsPage
from app.gui.session import Session
from app.gui.theme import app_icon
from app.gui.tray import Tray
from app.gui.widgets.basics import STRETCH, button, column, panel, row
from app.gui.widgets.footer import Footer, SetupStrip
from app.gui.widgets.history import HistoryButtons
from app.gui.widgets.strips import MessageStrip, WorkStrip
from app.gui.widgets.thumbnails import Thumbnails
from app.sources.kinds import Video, parse_source
from models.faces.samples import Sample

SMALLEST, USUAL = QSize(900, 460), QSize(1120, 700)
TITLE_BAR, FRAME = 36, 4  # pixels left for the system's, which are unknown until it is shown


class Window(QMainWindow):
    left = Signal()  # for good, not just to the tray

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._leaving = session, False
        self.setWindowTitle("Stableface demo: generated faces" if session.demo else "Stableface")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)

        self.thumbnails = Thumbnails(session)
        self.live, self.enrol = LivePage(session, self.thumbnails), EnrolPage(session)
        hints = Hints(session)
        self.people = PeoplePage(session, self.thumbnails, hints)
        self.person = PersonPage(session, self.thumbnails, hints)
        self.attendance = AttendancePage(session, self.thumbnails)
        self.settings = SettingsPage(session)
        named = {
            "Live": self.live, "People": self.people,
            "Attendance": self.attendance, "Settings": self.settings,
        }  # fmt: skip
        self.pages = QStackedWidget()
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for page in (*named.values(), self.person, self.enrol):
            self.pages.addWidget(page)
        self._tabs = {
            page: button(name, partial(self.go, page), "page") for name, page in named.items()
        }
        for number, tab in enumerate(self._tabs.values(), start=1):
            tab.setCheckable(True)
            tab.setShortcut(f"Ctrl+{number}")
        enrol = button("Enrol a person", self._begin_enrolment, "primary")
        enrol.setShortcut(QKeySequence.StandardKey.New)
        self.history = HistoryButtons(session)
        bar = row(*self._tabs.values(), STRETCH, self.history, enrol, gap=6)
        bar.setContentsMargins(12, 6, 12, 6)
        self._bar = panel(bar, "bar")

        body = QWidget()
        self.setup, self.message = SetupStrip(body, session), MessageStrip(body, session)
        self.work = WorkStrip(body, session, button("Use a folder instead…", self.setup.use_folder))
        self.footer = Footer(session, self.setup)
        body.setLayout(column(self._bar, self.pages, self.footer, gap=0))
        self.setCentralWidget(body)
        self.tray = Tray(self, session, self.come_forward, self.quit)
        self._connect()
        self._before_enrolment: QWidget = self.live
        self.go(self.live)

    def _connect(self) -> None:
        corrections = self.live.here.corrections
        self.live.full_screen_wanted.connect(self._toggle_full_screen)
        corrections.enrol_wanted.connect(lambda samples: self._begin_enrolment(None, samples))
        corrections.samples_wanted.connect(self._open_person)
        self.people.enrol_wanted.connect(self._begin_enrolment)
        self.people.opened.connect(self._open_person)
        self.person.closed.connect(lambda: self.go(self.people))
        self.person.record_wanted.connect(self._begin_enrolment)
        self.enrol.ended.connect(
            lambda saved: self.go(self.live if saved else self._before_enrolment)
        )
        self.footer.destinations_wanted.connect(self._show_destinations)
        for keys, action in (
            ("F11", self._toggle_full_screen),
            ("Esc", self._escape),
            ("Ctrl+S", self.live.snapshot),
            ("Ctrl+O", self._open_video),
            ("Ctrl+P", self.live.playback.toggle),
            ("Ctrl+Q", self.quit),
        ):
            QShortcut(QKeySequence(keys), self, action)

    def go(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self._bar.setHidden(page is self.enrol)  # leaving is by Cancel or Save, never by accident
        for each, tab in self._tabs.items():
            tab.setChecked(each is (self.people if page is self.person else page))
        self.pages.setFocus()

    def place(self, saved: str) -> None:
        """Where it was last time, which Qt keeps inside today's screens, or else in the middle."""
        screen = self.screen().availableGeometry().adjusted(FRAME, TITLE_BAR, -FRAME, -FRAME)
        # Without a minimum of its own, whatever a page shows could make the window grow.
        self.setMinimumSize(SMALLEST.boundedTo(screen.size()))
        if not self.restoreGeometry(QByteArray.fromBase64(saved.encode())):
            self.resize(USUAL.boundedTo(screen.size()))
            self.setGeometry(self.rect().translated(screen.center() - self.rect().center()))
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowFullScreen)

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def quit(self) -> None:
        if self.enrol.has_unsaved_work:
            self.come_forward()
        self.enrol.leave(self.leave)

    def leave(self) -> None:
        if self.session.opened and not self._leaving:
            geometry = bytes(self.saveGeometry().toBase64().data()).decode()
            self.session.change_settings(geometry=geometry)
        self._leaving = True
        self.hide()
        self.tray.hide()
        self.left.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._leaving:
            return
        if self.session.settings.close_to_tray and self.tray.isSystemTrayAvailable():
            if self.pages.currentWidget() is self.enrol:  # no recording goes on out of sight
                event.ignore()
                self.enrol.leave(lambda: (self.enrol.cancel(), self.close()))
        else:
            self.quit()
            event.setAccepted(self._leaving)

    def _open_person(self, person: str, samples: list[int]) -> None:
        self.go(self.person)
        self.person.open(person, samples)

    def _open_video(self) -> None:
        if self.pages.currentWidget() is not self.enrol:
            self.go(self.live)
        self.live.open_video()

    def _show_destinations(self) -> None:
        if self.pages.currentWidget() is not self.enrol:
            self.go(self.settings)
            self.settings.show_destinations()

    def _begin_enrolment(self, person: str | None = None, wanted: Sequence[Sample] = ()) -> None:
        self._before_enrolment = self.pages.currentWidget() or self.live
        self.go(self.enrol)
        self.enrol.begin(person, wanted)

    def _toggle_full_screen(self) -> None:
        full = not self.isFullScreen()
        if self.pages.currentWidget() is self.enrol:
            return
        self.go(self.live)
        self.live.picture_only(full)
        for each in (self._bar, self.footer):
            each.setHidden(full)
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        if full:
            self.session.say("Press Esc to leave full screen.")

    def _escape(self) -> None:
        page = self.pages.currentWidget()
        if self.isFullScreen():
            self._toggle_full_screen()
        elif page is self.person:
            self.go(self.people)
        elif page is self.enrol and not self.enrol.has_unsaved_work:
            self.enrol.cancel()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_video(event.mimeData()) and self.pages.currentWidget() is not self.enrol:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if video := _dropped_video(event.mimeData()):
            self.session.sources.play(video)
            self.go(self.live)


def _dropped_video(data: QMimeData) -> Video | None:
    sources = (parse_source(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
    return next((source for source in sources if isinstance(source, Video)), None)
