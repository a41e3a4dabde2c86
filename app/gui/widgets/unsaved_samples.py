"""Samples that are not saved yet. A click leaves one out, and another puts it back."""

from collections.abc import Sequence, Set

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QTransform
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from stableface.app.gui.theme import colours
from stableface.models.faces.samples import Sample

Index = QModelIndex | QPersistentModelIndex
GAP = 8


class UnsavedSamples(QListWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.samples: Sequence[Sample] = ()
        self.setProperty("role", "bare")
        self.setAccessibleName("Samples; select those to leave out")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMovement(QListView.Movement.Static)
        self.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.setSelectionRectVisible(False)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_SamplePainter(self, side))

    @property
    def left_out(self) -> frozenset[Sample]:
        return frozenset(self.samples[index.row()] for index in self.selectedIndexes())

    def show_samples(self, samples: Sequence[Sample], left_out: Set[Sample] = frozenset()) -> None:
        self.blockSignals(True)
        self.clear()
        self.samples = samples
        self.addItems([f"Sample {number + 1}" for number in range(len(samples))])
        for place, sample in enumerate(samples):
            self.item(place).setSelected(sample in left_out)
        self.blockSignals(False)


class _SamplePainter(QStyledItemDelegate):
    def __init__(self, view: UnsavedSamples, side: int) -> None:
        super().__init__(view)
        self._view = view
        self._side = side

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self._side + GAP, self._side + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = QRectF(option.rect.left() + 1, option.rect.top() + 1, self._side, self._side)
        image = QImage.fromData(self._view.samples[index.row()].jpeg)
        brush = QBrush(image)
        scale = self._side / max(1, image.width())
        brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
        left_out = bool(option.state & QStyle.StateFlag.State_Selected)
        theme = colours()
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        painter.setPen(QPen(QColor(theme.text), 2) if focused else Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.setOpacity(0.6 if left_out else 1)
        painter.drawRoundedRect(area, 8, 8)
        if left_out:  # marked in a corner, as the face must still be judged
            side = self._side / 3.5
            badge = QRectF(area.right() - side - 2, area.top() + 2, side, side)
            painter.setOpacity(1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.warning))
            painter.drawEllipse(badge)
            painter.setPen(QPen(QColor(theme.window), 2.5, c=Qt.PenCapStyle.RoundCap))
            cross = badge.adjusted(side / 3, side / 3, -side / 3, -side / 3)
            painter.drawLine(cross.topLeft(), cross.bottomRight())
            painter.drawLine(cross.topRight(), cross.bottomLeft())
        painter.restore()
