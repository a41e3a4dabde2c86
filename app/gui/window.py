"""The main window: its pages, the way between them, and how it opens and closes."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QPushButton, QSizePolicy, QStackedWidget, QWidget

from stableface.app.events import Event
from stableface.app.gui.pages.attendance.page import AttendancePage
from stableface.app.gui.pages.enrol.page import EnrolPage
from stableface.app.gui.pages.inbox.page import InboxPage
from stableface.app.gui.pages.live.page import LivePage
from stableface.app.gui.pages.people.folder import ask_for_folder, enrol_folder
from stableface.app.gui.pages.people.hints import Hints
from stableface.app.gui.pages.people.page import PeoplePage
from stableface.app.gui.pages.person.page import PersonPage
from stableface.app.gui.pages.settings.page import SettingsPage
from stableface.app.gui.placing import place_of
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.theme import app_icon
from stableface.app.gui.tray import Tray
from stableface.app.gui.widgets.basics import button
from stableface.app.gui.widgets.footer import Footer, SetupStrip
from stableface.app.gui.widgets.history import HistoryButtons
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row
from stableface.app.gui.widgets.strips import MessageStrip, WorkStrip
from stableface.app.sources.kinds import Video, parse_source
from stableface.core.progress import ignore
from stableface.models.faces.samples import Sample
from stableface.models.inbox.cards import count_cards


class Window(QMainWindow):
    left = Signal()  # for good, not just to the tray

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._leaving = False
        self.setWindowTitle("Stableface demo: generated faces" if session.demo else "Stableface")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)

        self.pages = QStackedWidget()
        self.pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.live = self._added(LivePage(session))
        self._tabs: dict[type, QPushButton] = {
            LivePage: button("Live", lambda: self.go(self.live), "page"),
            PeoplePage: button("People", lambda: self.go(self.people), "page"),
            AttendancePage: button("Attendance", lambda: self.go(self.attendance), "page"),
            InboxPage: button("Inbox", lambda: self.go(self.inbox), "page"),
            SettingsPage: button("Settings", lambda: self.go(self.settings), "page"),
        }
        for number, tab in enumerate(self._tabs.values(), start=1):
            tab.setCheckable(True)
            tab.setShortcut(f"Ctrl+{number}")
        enrol = button("Enrol a person", self._begin_enrolment, "primary")
        enrol.setShortcut(QKeySequence.StandardKey.New)
        self.history = HistoryButtons(session)
        bar = row(*self._tabs.values(), STRETCH, self.history, enrol, margin=(12, 6, 12, 6), gap=6)
        self._bar = Panel(bar, "bar")

        body = QWidget()
        self.setup = SetupStrip(body, session)
        self.message = MessageStrip(body, session)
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
        self.live.enrol_wanted.connect(self._begin_enrolment)
        self.live.folder_wanted.connect(self._ask_for_folder)
        corrections.enrol_wanted.connect(self._begin_enrolment)
        corrections.samples_wanted.connect(self._open_person)
        self.footer.destinations_wanted.connect(self._show_destinations)
        self.session.notification_clicked.connect(self._open_notified)
        counting = Reloader(self.session, self._show_count, ignore)
        count = partial(count_cards, self.session.workspace.gallery)
        self.session.inbox_changed.connect(lambda: counting.load(count))
        for keys, action in (
            ("F11", self._toggle_full_screen),
            ("Esc", self._escape),
            ("Ctrl+S", self.live.snapshot),
            ("Ctrl+O", self._open_video),
            ("Ctrl+P", self.live.playback.toggle),
            ("Ctrl+Q", self.quit),
        ):
            QShortcut(QKeySequence(keys), self, action)

    # The other pages are built when they are first needed, so that the picture comes sooner.

    @cached_property
    def people(self) -> PeoplePage:
        page = PeoplePage(self.session, self._hints)
        page.enrol_wanted.connect(self._begin_enrolment)
        page.folder_wanted.connect(self._ask_for_folder)
        page.opened.connect(self._open_person)
        return self._added(page)

    @cached_property
    def person(self) -> PersonPage:
        page = PersonPage(self.session, self._hints)
        page.closed.connect(lambda: self.go(self.people))
        page.record_wanted.connect(self._begin_enrolment)
        page.details.visits_wanted.connect(self._show_visits)
        return self._added(page)

    @cached_property
    def attendance(self) -> AttendancePage:
        return self._added(AttendancePage(self.session))

    @cached_property
    def inbox(self) -> InboxPage:
        return self._added(InboxPage(self.session))

    @cached_property
    def settings(self) -> SettingsPage:
        return self._added(SettingsPage(self.session))

    @cached_property
    def enrol(self) -> EnrolPage:
        page = EnrolPage(self.session)
        page.ended.connect(self._end_enrolment)
        return self._added(page)

    @cached_property
    def _hints(self) -> Hints:
        return Hints(self.session)

    def _added[Page: QWidget](self, page: Page) -> Page:
        self.pages.addWidget(page)
        return page

    @property
    def _enrolling(self) -> bool:
        return isinstance(self.pages.currentWidget(), EnrolPage)

    def go(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self._bar.setHidden(self._enrolling)  # leaving is by Cancel or Save, never by accident
        for kind, tab in self._tabs.items():
            tab.setChecked(kind is (PeoplePage if isinstance(page, PersonPage) else type(page)))
        self.pages.setFocus()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def quit(self) -> None:
        if self._enrolling:
            self.come_forward()
            self.enrol.leave(self.leave)
        else:
            self.leave()

    def leave(self) -> None:
        if self.session.opened and not self._leaving:
            self.session.change_settings(geometry=place_of(self))
        self._leaving = True
        self.hide()
        self.tray.stop()
        self.left.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._leaving:
            return
        if self.session.settings.close_to_tray and self.tray.isSystemTrayAvailable():
            if self._enrolling:  # no recording goes on out of sight
                event.ignore()
                self.enrol.leave(self._close_enrolment)
        else:
            self.quit()
            event.setAccepted(self._leaving)

    def _close_enrolment(self) -> None:
        self.enrol.cancel()
        self.close()

    def _open_person(self, person: str, samples: list[int]) -> None:
        self.go(self.person)
        self.person.open(person, samples)

    def _show_count(self, cards: int) -> None:
        tab = self._tabs[InboxPage]
        shortcut = tab.shortcut()
        tab.setText(f"Inbox ({cards})" if cards else "Inbox")
        tab.setShortcut(shortcut)  # a new text clears it

    def _open_notified(self, event: Event | None) -> None:
        self.come_forward()
        if event and event.tracklet and not self._enrolling:
            if self.isFullScreen():
                self._toggle_full_screen()
            self.go(self.inbox)
            self.inbox.open_card_of(event.tracklet)

    def _open_video(self) -> None:
        if not self._enrolling:
            self.go(self.live)
        self.live.open_video()

    def _show_destinations(self) -> None:
        if not self._enrolling:
            self.go(self.settings)
            self.settings.show_destinations()

    def _begin_enrolment(self, person: str | None = None, wanted: Sequence[Sample] = ()) -> None:
        self._before_enrolment = self.pages.currentWidget() or self.live
        self.go(self.enrol)
        self.enrol.begin(person, wanted)

    def _end_enrolment(self, saved: bool) -> None:
        """Where their name can be seen."""
        if saved:
            self.go(self.live if self.session.cameras.workers else self.people)
        else:
            self.go(self._before_enrolment)

    def _ask_for_folder(self) -> None:
        if folder := ask_for_folder(self):
            self._enrol_folder(folder)

    def _enrol_folder(self, folder: Path) -> None:
        self.go(self.people)
        enrol_folder(self, self.session, folder)

    def _show_visits(self, person: str) -> None:
        self.go(self.attendance)
        self.attendance.show_person(person)

    def _toggle_full_screen(self) -> None:
        full = not self.isFullScreen()
        if self._enrolling:
            return
        self.go(self.live)
        self.live.picture_only(full)
        for each in (self._bar, self.footer):
            each.setHidden(full)
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        if full:
            self.session.say("Press Esc to leave full screen.")

    def _escape(self) -> None:
        if self.isFullScreen():
            self._toggle_full_screen()
        elif isinstance(self.pages.currentWidget(), PersonPage):
            self.go(self.people)
        elif self._enrolling and not self.enrol.has_unsaved_work:
            self.enrol.cancel()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()) and not self._enrolling:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        match _dropped(event.mimeData()):
            case Path() as folder:
                self._enrol_folder(folder)
            case Video() as video:
                self.session.sources.play(video)
                self.go(self.live)


def _dropped(data: QMimeData) -> Video | Path | None:
    """The first video or folder."""
    for path in (url.toLocalFile() for url in data.urls() if url.isLocalFile()):
        if Path(path).is_dir():
            return Path(path)
        if isinstance(source := parse_source(path), Video):
            return source
    return None
