"""The main window: its pages, the way between them, and the status line."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from app.gui.pages.enrol import EnrolPage
from app.gui.pages.live import LivePage
from app.gui.pages.people import PeoplePage
from app.gui.pages.person import PersonPage
from app.gui.pages.settings import SettingsPage
from app.gui.pages.sightings import SightingsPage
from app.gui.session import Session
from app.gui.theme import app_icon
from app.gui.widgets import dialogs
from app.gui.widgets.banners import MessageBanner, SetupBanner, WorkBanner
from app.gui.widgets.basics import STRETCH, button, column, label, panel, row
from app.gui.widgets.thumbnails import Thumbnails
from app.sources.feed import State
from app.sources.kinds import Video, parse_source
from models.faces.samples import Sample


class Window(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._leaving = session, False
        self.setWindowTitle("Stableface demo: generated faces" if session.demo else "Stableface")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.resize(1120, 700)

        self.thumbnails = Thumbnails(session)
        self.live, self.enrol = LivePage(session), EnrolPage(session)
        self.people = PeoplePage(session, self.thumbnails)
        self.person = PersonPage(session, self.thumbnails)
        self.sightings, self.settings = SightingsPage(session), SettingsPage(session)
        named = {
            "Live": self.live, "People": self.people,
            "Sightings": self.sightings, "Settings": self.settings,
        }  # fmt: skip
        self.pages = QStackedWidget()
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
        undo = button("Undo", session.undo)
        undo.setShortcut(QKeySequence.StandardKey.Undo)
        undo.setEnabled(False)
        session.history_changed.connect(undo.setEnabled)
        bar = row(*self._tabs.values(), STRETCH, undo, enrol, gap=6)
        bar.setContentsMargins(16, 8, 16, 8)
        self._bar = panel(bar, "bar")

        self.setup, self.message = SetupBanner(session), MessageBanner(session)
        self.work = WorkBanner(session, self.setup.use_folder)
        parts = self._bar, self.setup, self.work, self.pages, self.message
        self.setCentralWidget(panel(column(*parts, gap=0)))
        self.status = label(wrap=False)
        self.status.setContentsMargins(14, 2, 0, 4)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addWidget(self.status, 1)
        self._connect()
        self._before_enrolment: QWidget = self.live
        self.go(self.live)

    def _connect(self) -> None:
        self.live.full_screen_wanted.connect(self._toggle_full_screen)
        self.live.here.enrol_wanted.connect(lambda samples: self._begin_enrolment("", samples))
        self.people.enrol_wanted.connect(self._begin_enrolment)
        self.people.opened.connect(self._open_person)
        self.person.closed.connect(lambda: self.go(self.people))
        self.person.record_wanted.connect(self._begin_enrolment)
        self.enrol.ended.connect(
            lambda saved: self.go(self.live if saved else self._before_enrolment)
        )
        for signal in (self.session.ticked, self.session.feed_changed):
            signal.connect(self._show_status)
        for keys, action in (
            ("F11", self._toggle_full_screen),
            ("Esc", self._escape),
            ("Ctrl+S", self.live.snapshot),
            ("Ctrl+O", self.live.menu.choose_file),
            ("Ctrl+Q", self.close),
        ):
            QShortcut(QKeySequence(keys), self, action)

    def go(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self._bar.setHidden(page is self.enrol)  # leaving is by Cancel or Save, never by accident
        for each, tab in self._tabs.items():
            tab.setChecked(each is (self.people if page is self.person else page))
        self.pages.setFocus()

    def _open_person(self, person: str, sample: int) -> None:
        self.go(self.person)
        self.person.open(person, sample)

    def _begin_enrolment(self, name: str = "", wanted: Sequence[Sample] = ()) -> None:
        self._before_enrolment = self.pages.currentWidget() or self.live
        self.go(self.enrol)
        self.enrol.begin(name, wanted)

    def _toggle_full_screen(self) -> None:
        full = not self.isFullScreen()
        if self.pages.currentWidget() is self.enrol:
            return
        self.go(self.live)
        self.live.picture_only(full)
        for each in (self._bar, self.statusBar()):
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

    def _show_status(self) -> None:
        feed, engine = self.session.feed, self.session.contents.engine
        parts = ["No source"]
        if feed:
            name = feed.source.path.name if isinstance(feed.source, Video) else feed.source.label
            parts = [name, f"{feed.rate:.0f} fps" if feed.state is State.LIVE else "no picture"]
        parts.append(f"{engine} engine" if self.session.engine else "recognition isn't ready yet")
        if self.session.demo:
            parts.append("demo: whoever you enrol here is gone when the window closes")
        self.status.setText("  ·  ".join(parts))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_video(event.mimeData()) and self.pages.currentWidget() is not self.enrol:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if video := _dropped_video(event.mimeData()):
            self.session.use_source(video)
            self.go(self.live)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.enrol.has_unsaved_work and not self._leaving:
            event.ignore()
            dialogs.confirm(self, "Quit now?", "The recording isn't saved.", "Quit", self.leave)

    def leave(self) -> None:
        self._leaving = True
        self.close()


def _dropped_video(data: QMimeData) -> Video | None:
    sources = (parse_source(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
    return next((source for source in sources if isinstance(source, Video)), None)
