"""Lists and tables that paint their own cells."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from itertools import groupby

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from stableface.app.gui.thumbnails import Thumbnails

Index = QModelIndex | QPersistentModelIndex
DrawCell = Callable[[QPainter, QStyleOptionViewItem, Index], None]
ROOT = QModelIndex()
SHOWN = Qt.ItemDataRole.DisplayRole
ROW, PORTRAIT = 34, 26  # pixels, in a table


class CellPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget, draw: DrawCell, size: QSize | None = None) -> None:
        super().__init__(view)
        self._draw = draw
        self._size = size

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._size or super().sizeHint(option, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self._draw(painter, option, index)
        painter.restore()


class TableModel(QAbstractTableModel):
    """Its headings are the names of its `columns`."""

    columns: type[IntEnum]

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = SHOWN
    ) -> str | None:
        if role == SHOWN and orientation == Qt.Orientation.Horizontal:
            return self.columns(section).name.replace("_", " ").capitalize()
        return None


def set_up_cells(
    view: QListView,
    name: str,
    size: QSize,
    draw: DrawCell,
    mode: QListView.ViewMode = QListView.ViewMode.IconMode,
) -> None:
    """Cells of one size, which flow with the view's width and can't be dragged."""
    view.setAccessibleName(name)
    view.setProperty("role", "bare")
    view.setViewMode(mode)
    view.setResizeMode(QListView.ResizeMode.Adjust)
    view.setMovement(QListView.Movement.Static)
    view.setUniformItemSizes(True)
    view.setItemDelegate(CellPainter(view, draw, size))


def select_rows(view: QAbstractItemView, rows: Iterable[int]) -> None:
    """Given in order. Neighbours make one range, as Qt is slow with thousands of ranges."""
    model = view.model()
    selection = QItemSelection()
    for _, run in groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
        places = [place for _, place in run]
        selection.select(model.index(places[0], 0), model.index(places[-1], 0))
    flag = QItemSelectionModel.SelectionFlag
    view.selectionModel().select(selection, flag.ClearAndSelect | flag.Rows)


def selected_rows(view: QAbstractItemView) -> list[int]:
    ranges = view.selectionModel().selection().toList()
    return sorted({place for each in ranges for place in range(each.top(), each.bottom() + 1)})


def set_up_table(view: QTableView, name: str, draw: DrawCell) -> None:
    """Whole rows are selected, and Tab leaves the table."""
    view.setAccessibleName(name)
    view.setItemDelegate(CellPainter(view, draw))
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(ROW)
    header = view.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setStretchLastSection(True)


def draw_row_portrait(
    painter: QPainter, thumbnails: Thumbnails, sample: int | None, words: QRectF
) -> None:
    """At the start of the area for `words`, which it narrows."""
    picture = QRectF(words.left(), words.center().y() - PORTRAIT / 2, PORTRAIT, PORTRAIT)
    if sample:
        thumbnails.draw(painter, sample, picture, PORTRAIT / 2)
    words.setLeft(picture.right() + 8)
