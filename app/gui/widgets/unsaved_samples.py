"""Samples that are not saved yet. A click leaves one out, and another puts it back."""

from collections.abc import Sequence, Set

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QListView, QListWidget, QStyle, QStyleOptionViewItem

from stableface.app.gui.painting import draw_box, draw_outline, draw_picture
from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.cells import Index, set_up_cells
from stableface.models.faces.samples import Sample

GAP = 8


class UnsavedSamples(QListWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.samples: Sequence[Sample] = ()
        self._side = side
        cell = QSize(side + GAP, side + GAP)
        set_up_cells(self, "Samples; select those to leave out", cell, self._draw)
        self.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.setSelectionRectVisible(False)

    @property
    def left_out(self) -> frozenset[Sample]:
        return frozenset(self.samples[index.row()] for index in self.selectedIndexes())

    def show_samples(self, samples: Sequence[Sample], left_out: Set[Sample] = frozenset()) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.samples = samples
            self.addItems([f"Sample {number + 1}" for number in range(len(samples))])
            for place, sample in enumerate(samples):
                self.item(place).setSelected(sample in left_out)

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area = QRectF(option.rect.left() + 1, option.rect.top() + 1, self._side, self._side)
        left_out = bool(option.state & QStyle.StateFlag.State_Selected)
        theme = colours()
        painter.setOpacity(0.6 if left_out else 1)
        draw_picture(painter, area, 8, QImage.fromData(self.samples[index.row()].jpeg))
        if option.state & QStyle.StateFlag.State_HasFocus:
            draw_outline(painter, area, 8, theme.text, 2)
        if left_out:  # marked in a corner, as the face must still be judged
            side = self._side / 4.5
            badge = QRectF(area.right() - side, area.top(), side, side)
            painter.setOpacity(1)
            draw_box(painter, badge, side / 2, theme.warning)
            painter.setPen(QPen(QColor(theme.window), 2, c=Qt.PenCapStyle.RoundCap))
            cross = badge.adjusted(side / 3.4, side / 3.4, -side / 3.4, -side / 3.4)
            painter.drawLine(cross.topLeft(), cross.bottomRight())
            painter.drawLine(cross.topRight(), cross.bottomLeft())
