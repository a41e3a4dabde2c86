"""The Attendance page: who was there on which day, and the log that it rests on."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton, QWidget

from stableface.app.gui.pages.attendance.range import DayRange
from stableface.app.gui.pages.attendance.register import RegisterView
from stableface.app.gui.pages.attendance.table import AttendanceTable
from stableface.app.gui.pages.attendance.visits import VisitsPane
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Placeholder, button, fill_filter, label, named
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, stack
from stableface.app.insights.days import Days, latest_days
from stableface.core.progress import Progress
from stableface.core.words import plural
from stableface.models.gallery.sheets import sheet_file, write_attendance
from stableface.models.gallery.visits import visit_span

LINES_AT_ONCE = 60
ABOUT = (
    "Each time an enrolled person is before a camera, the log keeps when and where.\n"
    "It keeps nothing about strangers or video files, and no pictures unless the inbox is on."
)


class AttendancePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._days = Days()
        self._any_visits = False
        self._reloader = Reloader(session, self._show)
        self.range = DayRange()
        self.person = named(QComboBox(maxVisibleItems=15), "Person")
        self.person.setFixedWidth(170)
        self._export = button("Export CSV…", self._ask_export)
        self.table = AttendanceTable(session.thumbnails)
        self.visits = VisitsPane(session)
        self._filled = Panel(row(self.table, self.visits, gap=12))
        self._turn_on = button("Turn on the log", lambda: self._log(True), "primary")
        self._show_all = button("Show all days", self.range.show_all)
        self.empty = Placeholder("", "", self._turn_on, self._show_all)
        self._stack = stack(self._filled, self.empty)
        self.register = RegisterView(session, self.range)
        self._views = stack(self._stack, self.register)
        self._tabs: dict[QWidget, QPushButton] = {
            view: button(text, partial(self._switch, view), "page")
            for text, view in (("Visits", self._stack), ("Register", self.register))
        }
        self._on = QCheckBox("Log visits")
        self._retention = label(role="muted", wrap=False)
        self._clear = button("Clear the log…", self._ask_to_clear, "danger")
        tools = row(self.range, self.person, self.register.group, STRETCH, *self._tabs.values())
        log = row(self._on, self._retention, STRETCH, self._export, self._clear, gap=12)
        self.setLayout(column(tools, self._views, log, margin=14))
        self._switch(self._stack)

        self._on.clicked.connect(self._log)
        self.range.refused.connect(session.warn)
        self.register.changed.connect(self._enable_export)
        self.table.rows.more_wanted.connect(self._load_more)
        self.table.selectionModel().selectionChanged.connect(self._show_visits)
        for signal in (self.range.changed, self.person.activated):
            signal.connect(self._start_over)
        session.changed.connect(self._list_people)
        session.visits_changed.connect(self._load)
        session.settings_changed.connect(self._show_settings)
        session.ticked.connect(self.range.follow_the_clock)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_settings()
        self._list_people()

    def show_person(self, person: str) -> None:
        """On all days. The page must be in view."""
        self._switch(self._stack)
        self.person.setCurrentIndex(max(0, self.person.findData(person)))
        self.range.show_all()

    def _switch(self, view: QWidget) -> None:
        self._views.setCurrentWidget(view)
        for each, tab in self._tabs.items():
            tab.setCheckable(True)
            tab.setChecked(each is view)
        self.person.setVisible(view is self._stack)
        self.register.group.setVisible(view is self.register)
        self._enable_export()
        self._load()

    def _enable_export(self) -> None:
        shown = self.register.shown if self.register.isVisibleTo(self) else self._days.lines
        self._export.setEnabled(bool(shown))

    def _list_people(self) -> None:
        if not self.isVisible():
            return
        people = self._session.people
        self.table.portraits = {each.id: each.portrait for each in people}
        fill_filter(self.person, "Everyone", {each.id: each.name for each in people})
        self._load()

    def _start_over(self) -> None:
        self.table.clearSelection()
        self.table.scrollToTop()
        self._load()

    def _load(self) -> None:
        """Only as far down as the user has come."""
        if self.isVisible():
            self._read(Days(), self.range.days[1], self.table.rows_in_use + LINES_AT_ONCE)

    def _load_more(self) -> None:
        if self._days.goes_on and not self._reloader.busy:
            self._read(self._days, self._days.goes_on, LINES_AT_ONCE)

    def _read(self, so_far: Days, last: date, lines: int) -> None:
        workspace = self._session.workspace
        first = self.range.days[0]
        person = self.person.currentData()

        def read() -> tuple[Days, bool]:
            more = latest_days(workspace, first, last, person, lines)
            days = Days([*so_far.lines, *more.lines], more.goes_on)
            return days, bool(visit_span(workspace.gallery))

        self._reloader.load(read)

    def _show(self, found: tuple[Days, bool]) -> None:
        self._days, self._any_visits = found
        self.table.rows.has_more = self._days.goes_on is not None
        self.table.show_lines(self._days.lines)
        self._show_visits()
        self._enable_export()
        self._clear.setEnabled(self._any_visits)
        self._stack.setCurrentWidget(self._filled if self._days.lines else self.empty)
        self._show_settings()

    def _show_visits(self) -> None:
        self.visits.show_line(self.table.chosen)

    def _show_settings(self) -> None:
        settings = self._session.settings
        self._on.setChecked(settings.sightings)
        self._turn_on.setHidden(settings.sightings)
        self._show_all.setVisible(self._any_visits and self.range.days[0] != date.min)
        if self._any_visits:
            self.empty.say("No visits to show", "Try other days, or another person.")
        else:
            self.empty.say("No visits yet" if settings.sightings else "The log is off", ABOUT)
        days = settings.retention_days
        self._retention.setText(f"They are kept for {plural(days, 'day')}." if days else "")

    def _log(self, on: bool) -> None:
        self._session.change_settings(sightings=on)

    def _ask_to_clear(self) -> None:
        def clear() -> None:
            self._session.run(lambda _: self._session.workspace.clear_visits(), self._session.say)

        text = "Everyone's visits go, and so do the registers' marks. This can't be undone."
        dialogs.confirm(self, "Clear the log?", text, "Clear", clear)

    def _ask_export(self) -> None:
        if self.register.isVisible():
            self.register.ask_export()
        elif path := dialogs.file_to_save(self, "Export attendance", "Attendance.csv"):
            work = partial(self._write, path, *self.range.days, self.person.currentData())
            self._session.run(work, self._session.say)

    def _write(
        self, path: Path, first: date, last: date, person: str | None, progress: Progress
    ) -> str:
        progress("Exporting attendance", 0, 0)
        rows = self._session.workspace.attendance(first, last, person)
        with sheet_file(path) as file:
            write_attendance(rows, file)
        return f"Saved {plural(len(rows), 'row')} to {path}."
