"""People as a list, one a row."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionViewItem, QTableView

from stableface.app.gui.painting import draw_text
from stableface.app.gui.theme import colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.cells import (
    ROOT,
    SHOWN,
    Index,
    TableModel,
    draw_row_portrait,
    set_up_table,
)
from stableface.app.gui.wording import day, moment_in_words
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.visits import local

SHARES = 0.3, 0.28, 0.18, 0.1  # of the width; the last column has the rest


class Column(IntEnum):
    NAME, GROUPS, LAST_SEEN, SAMPLES, ENROLLED = range(5)


class PeopleModel(TableModel):
    columns = Column
    people: Sequence[Person] = ()
    last_seen: Mapping[str, int] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.people)

    def data(self, index: Index, role: int = SHOWN) -> str | None:
        if role != SHOWN:
            return None
        person = self.people[index.row()]
        match Column(index.column()):
            case Column.NAME:
                return person.name
            case Column.GROUPS:
                return ", ".join(person.groups)
            case Column.LAST_SEEN:
                seconds = self.last_seen.get(person.id)
                return moment_in_words(local(seconds)) if seconds else "No visit"
            case Column.SAMPLES:
                return str(person.samples)
            case Column.ENROLLED:
                return day(person.created)


class PeopleTable(QTableView):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.rows = PeopleModel(self)
        self._thumbnails = thumbnails
        self.setModel(self.rows)
        set_up_table(self, "People", self._draw)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setHighlightSections(False)
        thumbnails.loaded.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for column, share in enumerate(SHARES):
            self.setColumnWidth(column, round(share * self.width()))
        super().resizeEvent(event)

    def show_people(self, people: Sequence[Person], last_seen: Mapping[str, int]) -> None:
        self.rows.last_seen = last_seen
        if len(people) == len(self.rows.people):  # a reset would lose the keyboard's place
            self.rows.people = people
            self.viewport().update()
        else:
            self.rows.beginResetModel()
            self.rows.people = people
            self.rows.endResetModel()

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme = colours()
        cell = option.rect
        if self.selectionModel().isSelected(index):
            painter.fillRect(cell, QColor(theme.tint))
        words = QRectF(cell).adjusted(4, 0, -2, 0)
        is_name = index.column() == Column.NAME
        if is_name:
            if self.hasFocus() and index.row() == self.currentIndex().row():
                painter.fillRect(cell.adjusted(0, 0, 2 - cell.width(), 0), QColor(theme.accent))
            portrait = self.rows.people[index.row()].portrait
            draw_row_portrait(painter, self._thumbnails, portrait, words)
        ink = theme.text if is_name else theme.muted
        draw_text(painter, words, index.data(), ink, Qt.AlignmentFlag.AlignVCenter)
