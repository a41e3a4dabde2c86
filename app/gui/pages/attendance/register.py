"""The Attendance page's second view: a group's register, and who is missing today."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from stableface.app.gui.pages.attendance.range import DayRange
from stableface.app.gui.pages.attendance.register_table import RegisterTable, in_words
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import (
    Line,
    Placeholder,
    button,
    choices,
    fill_box,
    label,
    named,
)
from stableface.app.gui.widgets.layouts import Panel, column, row, stack
from stableface.core.days import parse_time
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress
from stableface.models.gallery.groups import Status, all_groups
from stableface.models.gallery.register import LEGEND, Register, register
from stableface.models.gallery.sheets import sheet_file, write_register

SETTLE_MS = 3000  # a visit that goes on changes the log every second, and seldom the register
NO_GROUP = "A register is a group's. Select some people on the People page, and press Groups…"


class RegisterView(QWidget):
    changed = Signal()

    def __init__(self, session: Session, days: DayRange) -> None:
        super().__init__()
        self._session = session
        self._range = days
        self.shown: Register | None = None
        self.missing: list[str] = []
        self._reloader = Reloader(session, self._show, partial(self._show_nothing, "No register"))
        self.group = named(QComboBox(maxVisibleItems=15), "Group")
        self.group.setFixedWidth(170)
        self.table = RegisterTable()
        self.about = Line(LEGEND, "muted")
        self._marks = [self._mark_button(each) for each in (*Status, None)]
        marks = row(*self._marks, self.about, gap=4, grow=self.about)
        self._filled = Panel(column(row(self.table, self._side(), gap=12), marks, gap=6))
        self.empty = Placeholder("", "")
        self._stack = stack(self.empty, self._filled)
        self.setLayout(column(self._stack))

        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settling.timeout.connect(self._load)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        for signal in (days.changed, self.group.activated, session.changed):
            signal.connect(self._load)
        session.visits_changed.connect(self._load_soon)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def ask_export(self) -> None:
        def write(path: Path, shown: Register, progress: Progress) -> str:
            with sheet_file(path) as file:
                write_register(shown, file)
            return f"Saved the register of {shown.group} to {path}."

        shown = self.shown
        if shown and (path := dialogs.file_to_save(self, "Export the register", "Register.csv")):
            self._session.run(partial(write, path, shown), self._session.say)

    def _side(self) -> Panel:
        self._today = label(role="heading")
        self._missing = choices("Missing today")
        self._missing.setProperty("dense", True)
        self._missing.setUniformItemSizes(True)
        self.late_after = dialogs.text_field("Late after", example="HH:MM")
        self.late_after.editingFinished.connect(self._set_late_after)
        self.late_after.setFixedWidth(80)
        late = row(label("Late after", wrap=False), self.late_after)
        return Panel(column(self._today, self._missing, late, margin=10, gap=6), "card", 200)

    def _mark_button(self, status: Status | None) -> QWidget:
        mark = partial(self._mark, status)
        keys = QKeySequence(status[0] if status else QKeySequence.StandardKey.Delete)
        QShortcut(keys, self.table, mark, context=Qt.ShortcutContext.WidgetShortcut)
        made = button(status.capitalize() if status else "As seen", mark)
        made.setToolTip(f"Set the chosen cells ({keys.toString()})")
        return made

    def _load_soon(self) -> None:
        if not self._settling.isActive():
            self._settling.start()

    def _load(self) -> None:
        if not self.isVisible():
            return
        groups = all_groups(self._session.people)
        fill_box(self.group, [(each, each) for each in groups])
        if not groups:
            self._show_nothing("No groups yet", NO_GROUP)
            return
        of_group = partial(register, self._session.workspace.gallery, self.group.currentText())
        days = () if self._range.days[0] == date.min else self._range.days
        today = date.today()
        self._reloader.load(lambda: (of_group(*days), of_group(today, today).missing_on(today)))

    def _show(self, found: tuple[Register, list[str]]) -> None:
        self.shown, missing = found
        self._stack.setCurrentWidget(self._filled)
        self.table.show_register(self.shown)
        if missing != self.missing:
            self.missing = missing
            self._missing.clear()
            self._missing.addItems(missing)
        self._today.setText(f"Missing today: {len(missing)}" if missing else "Nobody is missing")
        if not self.late_after.isModified():
            self._show_late_after()
        self._show_chosen()
        self.changed.emit()

    def _show_nothing(self, title: str, text: str) -> None:
        self.shown = None
        self.empty.say(title, text)
        self._stack.setCurrentWidget(self.empty)
        self.changed.emit()

    def _show_chosen(self) -> None:
        count = len(self.table.chosen)
        cell = self.table.cells.cell(self.table.currentIndex()) if count == 1 else None
        self.about.setText(f" {in_words(cell) if cell else LEGEND}")
        for each in self._marks:
            each.setEnabled(bool(count))

    def _mark(self, status: Status | None) -> None:
        if self.shown and (cells := self.table.chosen):
            mark = partial(self._session.workspace.mark, self.shown.group, cells, status)
            self._session.edit(mark)

    def _show_late_after(self) -> None:
        clock = self.shown.late_after if self.shown else None
        self.late_after.setText(f"{clock:%H:%M}" if clock else "")

    def _set_late_after(self) -> None:
        text = self.late_after.text().strip()
        self.late_after.setModified(False)
        try:
            clock = parse_time(text) if text else None
        except StablefaceError as error:
            self._session.warn(str(error))
            self._show_late_after()
            return
        if self.shown and clock != self.shown.late_after:
            workspace = self._session.workspace
            self._session.edit(partial(workspace.set_late_after, self.shown.group, clock))
