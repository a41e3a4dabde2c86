"""Lists and tables that paint their own cells."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

Index = QModelIndex | QPersistentModelIndex
DrawCell = Callable[[QPainter, QStyleOptionViewItem, Index], None]
ROOT = QModelIndex()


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
