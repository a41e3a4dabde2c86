"""Choosing the days to show."""

from datetime import date, timedelta

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from stableface.app.gui.widgets.basics import label, named
from stableface.app.gui.widgets.day_field import DayField
from stableface.app.gui.widgets.layouts import row

ALL = "All days"
CHOSEN = "Chosen days"
PERIODS = {"Today": 1, "Last 7 days": 7, "Last 30 days": 30}


class DayRange(QWidget):
    changed = Signal()
    refused = Signal(str)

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
        return self.first.day, self.last.day

    def show_all(self) -> None:
        self.period.setCurrentText(ALL)
        self._apply()

    def follow_the_clock(self) -> None:
        """In a window that stays open, "Today" moves on at midnight."""
        if self._today != date.today():
            self._today = date.today()
            self._apply()

    def _day_field(self, name: str) -> DayField:
        field = DayField(name)
        field.edited.connect(lambda: self._edited(field))
        field.refused.connect(self.refused)
        return field

    def _apply(self) -> None:
        if count := PERIODS.get(self.period.currentText()):
            self.first.show_day(self._today - timedelta(count - 1))
            self.last.show_day(self._today)
        for each in (self.first, self._to, self.last):
            each.setHidden(self.period.currentText() == ALL)
        self.changed.emit()

    def _edited(self, field: DayField) -> None:
        self.period.setCurrentText(CHOSEN)
        if self.first.day > self.last.day:
            (self.last if field is self.first else self.first).show_day(field.day)
        self.changed.emit()
