"""Choosing the days to show."""

from datetime import date, timedelta

from PySide6.QtCore import QDate, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget, QComboBox, QDateEdit, QToolButton, QWidget

from stableface.app.gui.widgets.basics import label, named
from stableface.app.gui.widgets.layouts import row

ALL = "All days"
CHOSEN = "Chosen days"
PERIODS = {"Today": 1, "Last 7 days": 7, "Last 30 days": 30}


class DayRange(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.period = named(QComboBox(), "Period")
        self.first = self._day_field("First day")
        self.last = self._day_field("Last day")
        self.period.addItems([*PERIODS, ALL, CHOSEN])
        self.period.setCurrentText("Last 7 days")
        self._to = label("to", "muted", wrap=False)
        self.setLayout(row(self.period, self.first, self._to, self.last, gap=6))
        self._today = date.today()
        self.period.activated.connect(self._apply)
        self._apply()

    @property
    def days(self) -> tuple[date, date]:
        if self.period.currentText() == ALL:
            return date.min, date.max
        first, last = (date(*field.date().getDate()) for field in (self.first, self.last))
        return first, last

    def show_all(self) -> None:
        self.period.setCurrentText(ALL)
        self._apply()

    def follow_the_clock(self) -> None:
        """In a window that stays open, "Today" moves on at midnight."""
        if self._today != date.today():
            self._today = date.today()
            self._apply()

    def _day_field(self, name: str) -> QDateEdit:
        field = named(QDateEdit(), name)
        field.setCalendarPopup(True)
        _follow_the_theme(field.calendarWidget())
        field.setDisplayFormat("d MMM yyyy")
        field.setKeyboardTracking(False)  # a half-typed year must not drag the other end along
        field.dateChanged.connect(lambda: self._edited(field))
        return field

    def _apply(self) -> None:
        if count := PERIODS.get(self.period.currentText()):
            _set(self.first, self._today - timedelta(count - 1))
            _set(self.last, self._today)
        for each in (self.first, self._to, self.last):
            each.setHidden(self.period.currentText() == ALL)
        self.changed.emit()

    def _edited(self, field: QDateEdit) -> None:
        self.period.setCurrentText(CHOSEN)
        if self.first.date() > self.last.date():
            (self.last if field is self.first else self.first).setDate(field.date())
        self.changed.emit()


def _follow_the_theme(calendar: QCalendarWidget) -> None:
    """Qt's red weekends and black arrows can't be read on a dark ground."""
    calendar.setMinimumSize(280, 220)
    for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(day, QTextCharFormat())
    for name, arrow in (("qt_calendar_prevmonth", "‹"), ("qt_calendar_nextmonth", "›")):
        for each in calendar.findChildren(QToolButton, name):
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            each.setText(f" {arrow} ")


def _set(field: QDateEdit, day: date) -> None:
    with QSignalBlocker(field):
        field.setDate(QDate(day.year, day.month, day.day))
