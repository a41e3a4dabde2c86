"""A day that is typed as in a command, or picked from a calendar."""

from datetime import date

from PySide6.QtCore import QDate, Qt, Signal
from PySide6.QtGui import QIcon, QTextCharFormat
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QToolButton, QWidgetAction

from stableface.app.gui.theme import ASSETS
from stableface.app.gui.widgets.basics import named
from stableface.core.days import parse_day
from stableface.core.errors import StablefaceError


class DayField(QLineEdit):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip("YYYY-MM-DD, today or yesterday")
        self.day = date.today()
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0000-00-00") + 48)
        self.calendar = named(QCalendarWidget(), name)
        self.calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        _follow_the_theme(self.calendar)
        self._menu = QMenu(self)
        holder = QWidgetAction(self._menu)
        holder.setDefaultWidget(self.calendar)
        self._menu.addAction(holder)
        chevron = QIcon(str(ASSETS / "chevron.svg"))
        opener = self.addAction(chevron, self.ActionPosition.TrailingPosition)
        opener.setToolTip("Open the calendar")
        opener.triggered.connect(self._offer_calendar)
        self.calendar.clicked.connect(self._pick)
        self.calendar.activated.connect(self._pick)
        self.editingFinished.connect(self._read)

    def show_day(self, day: date) -> None:
        self.day = day
        self.setText(day.isoformat())

    def _read(self) -> None:
        try:
            self._choose(parse_day(self.text()))
        except StablefaceError as error:
            self.show_day(self.day)
            self.refused.emit(str(error))

    def _offer_calendar(self) -> None:
        self.calendar.setSelectedDate(QDate(self.day.year, self.day.month, self.day.day))
        self._menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.calendar.setFocus()

    def _pick(self, day: QDate) -> None:
        self._menu.close()
        self._choose(date(day.year(), day.month(), day.day()))

    def _choose(self, day: date) -> None:
        before = self.day
        self.show_day(day)
        if day != before:
            self.edited.emit()


def _follow_the_theme(calendar: QCalendarWidget) -> None:
    """Qt's red weekends and black arrows can't be read on a dark ground."""
    calendar.setMinimumSize(280, 220)
    for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(day, QTextCharFormat())
    for name, arrow in (("qt_calendar_prevmonth", "‹"), ("qt_calendar_nextmonth", "›")):
        for each in calendar.findChildren(QToolButton, name):
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            each.setText(f" {arrow} ")
