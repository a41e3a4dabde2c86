"""The table of attendance: one row a person and day, which ends in that day's timeline."""

from collections.abc import Sequence
from datetime import datetime
from enum import IntEnum

from PySide6.QtCore import QLineF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QTableView

from stableface.app.gui.painting import draw_box, draw_text
from stableface.app.gui.theme import colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.cells import (
    ROOT,
    ROW,
    SHOWN,
    Index,
    TableModel,
    draw_row_portrait,
    set_up_table,
)
from stableface.app.gui.wording import day_in_words, length_in_words
from stableface.app.insights.days import MINUTES_A_DAY, DayLine

INSET = 14
WIDTHS = 12, 16, 9, 9, 11, 11, 8  # in letters
NARROWEST_TIMELINE = 100  # pixels


class Column(IntEnum):
    DAY, WHO, FIRST_SEEN, LAST_SEEN, SPAN, IN_VIEW, CHECKED, TIMELINE = range(8)


TIPS = {
    Column.SPAN: "From first to last seen: the stay, if a camera sees only the door",
    Column.IN_VIEW: "The time before a camera",
    Column.CHECKED: "Whether the visits passed the check for photos and screens",
}


class AttendanceModel(TableModel):
    columns = Column
    more_wanted = Signal()
    lines: Sequence[DayLine] = ()
    has_more = False

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def canFetchMore(self, parent: Index) -> bool:
        return self.has_more

    def fetchMore(self, parent: Index) -> None:
        self.more_wanted.emit()

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = SHOWN
    ) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return TIPS.get(Column(section))
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = SHOWN) -> str | None:
        if role != SHOWN:
            return None
        total = self.lines[index.row()].total

        def clock(moment: datetime) -> str:
            return f"{moment:%H:%M}" if moment.date() == total.day else "24:00"

        lengths = map(length_in_words, (total.span, total.present))
        cells = clock(total.first), clock(total.last), *lengths
        checked = total.checked.capitalize()
        return (day_in_words(total.day), total.name, *cells, checked, "")[index.column()]

    def show_lines(self, lines: Sequence[DayLine]) -> None:
        """Never a reset, which would lose the place that the user has scrolled to."""
        had = len(self.lines)
        has = len(lines)
        if has > had:
            self.beginInsertRows(ROOT, had, has - 1)
            self.lines = lines
            self.endInsertRows()
        elif has < had:
            self.beginRemoveRows(ROOT, has, had - 1)
            self.lines = lines
            self.endRemoveRows()
        self.lines = lines
        if lines:
            self.dataChanged.emit(self.index(0, 0), self.index(has - 1, Column.TIMELINE))


class AttendanceTable(QTableView):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.rows = AttendanceModel(self)
        self.portraits: dict[str, int] = {}
        self._thumbnails = thumbnails
        self.setModel(self.rows)
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal))
        set_up_table(self, "Attendance", self._draw)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        letter = self.fontMetrics().horizontalAdvance("0")
        for column, letters in enumerate(WIDTHS):
            header.resizeSection(column, letters * letter)
        thumbnails.loaded.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        letter = self.fontMetrics().horizontalAdvance("0")
        more = max(0, self.width() // 6 - WIDTHS[Column.WHO] * letter)
        self.setColumnWidth(Column.WHO, WIDTHS[Column.WHO] * letter + more)
        room = self.viewport().width() - sum(WIDTHS) * letter - more
        self.setColumnHidden(Column.TIMELINE, room < NARROWEST_TIMELINE)
        super().resizeEvent(event)

    @property
    def chosen(self) -> DayLine | None:
        return next((self.rows.lines[each.row()] for each in self.selectedIndexes()), None)

    @property
    def rows_in_use(self) -> int:
        """From the top down to the last one that is in view or chosen."""
        in_view = max(0, self.rowAt(0)) + self.viewport().height() // ROW
        return max(in_view, self.currentIndex().row()) + 1

    def show_lines(self, lines: Sequence[DayLine]) -> None:
        chosen = self.chosen
        scrolled = self.verticalScrollBar().value()
        self.rows.show_lines(lines)
        keys = [each.key for each in lines]
        if lines:
            place = keys.index(chosen.key) if chosen and chosen.key in keys else scrolled
            self.selectRow(min(place, len(lines) - 1))
            self.verticalScrollBar().setValue(scrolled)

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        lines = self.rows.lines
        theme = colours()
        cell = option.rect
        line = lines[index.row()]
        begins_a_day = index.row() == 0 or lines[index.row() - 1].total.day != line.total.day
        if self.selectionModel().isSelected(index):
            painter.fillRect(cell, QColor(theme.tint))
        if begins_a_day and index.row():
            painter.setPen(QColor(theme.line))
            painter.drawLine(cell.topLeft(), cell.topRight())
        words = QRectF(cell).adjusted(4, 0, -2, 0)
        if index.column() == Column.TIMELINE:
            _draw_timeline(painter, cell, line)
        elif index.column() == Column.WHO:
            portrait = self.portraits.get(line.total.person)
            draw_row_portrait(painter, self._thumbnails, portrait, words)
        repeats = index.column() == Column.DAY and not begins_a_day
        ink = theme.muted if repeats else theme.text
        draw_text(painter, words, index.data(), ink, Qt.AlignmentFlag.AlignVCenter)


def _draw_timeline(painter: QPainter, cell: QRect, line: DayLine) -> None:
    theme = colours()
    painter.setPen(QColor(theme.hover))
    for hour in _hours(cell):
        x = _across(cell, 60 * hour)
        painter.drawLine(QLineF(x, cell.top() + 1, x, cell.bottom()))
    for start, end in line.spans:
        left = _across(cell, start)
        right = _across(cell, end)
        bar = QRectF(left, cell.center().y() - 6, max(3, right - left), 14)
        draw_box(painter, bar, 2, theme.accent)


def _across(cell: QRect, minute: int) -> float:
    return cell.left() + INSET + (cell.width() - 2 * INSET) * minute / MINUTES_A_DAY


def _hours(cell: QRect) -> range:
    """As many marks as there is room for."""
    return range(0, 25, next((each for each in (1, 2, 3, 6) if cell.width() * each > 720), 12))


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if section != Column.TIMELINE:
            super().paintSection(painter, rect, section)
            return
        theme = colours()
        painter.setPen(QColor(theme.line))
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        for hour in _hours(rect):
            area = QRectF(_across(rect, 60 * hour) - INSET, rect.top(), 2 * INSET, rect.height())
            draw_text(painter, area, str(hour), theme.muted)
