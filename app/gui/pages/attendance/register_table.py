"""The register's table: people down the side, days across, and totals for both."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QAbstractTableModel, QDate, QLocale, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionViewItem, QTableView

from stableface.app.gui.painting import draw_box, draw_outline, draw_text
from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.basics import plain_tip, short
from stableface.app.gui.widgets.cells import ROOT, SHOWN, Index, set_up_table
from stableface.models.gallery.groups import Status
from stableface.models.gallery.register import CAME, Cell, Register

Role = Qt.ItemDataRole
TOTALS = list(Status)
MEETING, NO_MEETING, TOTAL = 7.5, 3.2, 7.5  # columns' widths, in letters
ROW = 28  # pixels


class RegisterModel(QAbstractTableModel):
    """Its last columns are each member's totals."""

    register = Register("", None, (), ())
    headings: Sequence[tuple[str, float]] = ()  # of the days, with their widths

    def show_register(self, register: Register) -> bool:
        """Whether its rows or columns are others. If not, the selection and place stay."""
        before = self.register
        is_other = before.days != register.days or _people(before) != _people(register)
        if is_other:
            self.beginResetModel()
        self.register = register
        self.headings = [_heading(register, day) for day in register.days]
        if is_other:
            self.endResetModel()
        else:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
        return is_other

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.register.members)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.register.days) + len(TOTALS)

    def cell(self, index: Index) -> Cell | None:
        """None among the totals."""
        cells = self.register.members[index.row()].cells
        return cells[index.column()] if index.column() < len(cells) else None

    def data(self, index: Index, role: int = SHOWN) -> str | None:
        if role not in (SHOWN, Role.ToolTipRole, Role.AccessibleTextRole):
            return None
        if (cell := self.cell(index)) is not None:
            return cell.symbol if role == SHOWN else in_words(cell)
        status = TOTALS[index.column() - len(self.register.days)]
        return str(self.register.members[index.row()].totals[status])

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = SHOWN
    ) -> str | None:
        if role not in (SHOWN, Role.ToolTipRole):
            return None
        days = self.register.days
        if orientation == Qt.Orientation.Vertical:
            name = self.register.members[section].name
            return f" {short(name, 20)} " if role == SHOWN else plain_tip(name)
        if section >= len(days):
            return TOTALS[section - len(days)].capitalize()
        if role == SHOWN:
            return self.headings[section][0]
        totals = self.register.totals_on(days[section])
        counts = ", ".join(f"{totals[each]} {each}" for each in Status if totals[each])
        return f"{days[section]}: {counts or 'no meeting'}"


class RegisterTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.cells = RegisterModel(self)
        self.setModel(self.cells)
        set_up_table(self, "Register", self._draw)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        self.setShowGrid(True)
        names = self.verticalHeader()
        names.show()
        names.setMinimumSectionSize(ROW)
        names.setDefaultSectionSize(ROW)
        days = self.horizontalHeader()
        days.setStretchLastSection(False)
        days.setMinimumSectionSize(1)
        days.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        for header in (names, days):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
        self._is_at_the_end = True  # with the latest days and the totals, until the user scrolls
        self.horizontalScrollBar().rangeChanged.connect(self._stay_at_the_end)
        self.horizontalScrollBar().valueChanged.connect(self._note_the_place)

    @property
    def chosen(self) -> list[tuple[str, date]]:
        """The person and day of each selected cell."""
        register = self.cells.register
        return [
            (member.person, day)
            for each in self.selectionModel().selection().toList()
            for member in register.members[each.top() : each.bottom() + 1]
            for day in register.days[each.left() : each.right() + 1]
        ]

    def show_register(self, register: Register) -> None:
        is_other = self.cells.show_register(register)
        letter = self.fontMetrics().horizontalAdvance("0")
        widths = [width for _, width in self.cells.headings] + [TOTAL] * len(TOTALS)
        for column, letters in enumerate(widths):
            self.setColumnWidth(column, round(letters * letter))
        self._is_at_the_end |= is_other
        self.updateGeometries()
        self._stay_at_the_end()
        self.viewport().update()

    def _stay_at_the_end(self) -> None:
        if self._is_at_the_end:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def _note_the_place(self, place: int) -> None:
        self._is_at_the_end = place == self.horizontalScrollBar().maximum()

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme = colours()
        cell = self.cells.cell(index)
        area = QRectF(option.rect)
        inks = {
            Status.PRESENT: (theme.tint, theme.accent),
            Status.LATE: (theme.caution_tint, theme.caution),
            Status.ABSENT: (theme.warning_tint, theme.warning),
            Status.EXCUSED: (theme.hover, theme.text),
        }
        ink = theme.text
        if cell is None:
            painter.fillRect(area, QColor(theme.window))
        elif cell.status:
            fill, ink = inks[cell.status]
            draw_box(painter, area.adjusted(3, 3, -3, -3), 5, fill, ink if cell.by_hand else "")
        draw_text(painter, area, index.data(), ink)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            draw_outline(painter, area.adjusted(1, 1, -1, -1), 2, theme.text, 2)


def in_words(cell: Cell) -> str:
    parts = [
        (cell.status or "no meeting, or not yet a member").capitalize(),
        "set by hand" * cell.by_hand,
        f"first seen at {cell.first_seen:%H:%M}" if cell.first_seen else "",
        cell.checked.remark,
    ]
    return ", ".join(filter(None, parts))


def _people(register: Register) -> list[str]:
    return [each.person for each in register.members]


def _heading(register: Register, day: date) -> tuple[str, float]:
    """With how many of the members came. A day with nothing to show is narrow."""
    totals = register.totals_on(day)
    if not totals and day != date.today():
        return f"\n{day.day}\n", NO_MEETING
    text = QLocale().toString(QDate(day.year, day.month, day.day), "ddd\nd MMM")
    came = sum(totals[each] for each in CAME)
    return f"{text}\n{f'{came}/{totals.total()}' if totals else ''}", MEETING
