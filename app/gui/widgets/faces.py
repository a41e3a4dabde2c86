"""A row of face pictures."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from stableface.core.words import plural

GAP = 6


class FaceStrip(QWidget):
    """Shows as many as fit, spread evenly from the first to the last."""

    def __init__(self, size: int = 64) -> None:
        super().__init__()
        self._side = size
        self.pictures: Sequence[bytes] = ()
        self.setAccessibleName("Pictures of the face")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_pictures(self, jpegs: Sequence[bytes]) -> None:
        self.pictures = jpegs
        self.setAccessibleDescription(plural(len(jpegs), "picture"))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self._side, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        count = len(self.pictures)
        shown = min(count, max(1, (self.width() + GAP) // (self._side + GAP)))
        with QPainter(self) as painter:
            hint = QPainter.RenderHint
            painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
            painter.setPen(Qt.PenStyle.NoPen)
            for place in range(shown):
                image = QImage.fromData(self.pictures[place * (count - 1) // max(1, shown - 1)])
                left = place * (self._side + GAP)
                scale = self._side / max(1, image.width())
                brush = QBrush(image)
                brush.setTransform(QTransform(scale, 0, 0, scale, left, 0))
                painter.setBrush(brush)
                painter.drawRoundedRect(QRectF(left, 0, self._side, self._side), 8, 8)
