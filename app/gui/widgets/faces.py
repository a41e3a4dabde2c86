"""Rows of face pictures."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSizePolicy

from stableface.app.gui.painting import Canvas, draw_picture
from stableface.app.gui.theme import Colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.core.words import plural


class FaceStrip(Canvas):
    """Shows as many JPEG pictures as fit, spread evenly from the first to the last."""

    GAP = 6

    def __init__(self, pictures: Sequence[bytes], side: int = 64) -> None:
        super().__init__(accessibleName="Pictures of the face")
        self.pictures = pictures
        self._side = side
        self.setAccessibleDescription(plural(len(pictures), "picture"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self._side, self._side)

    def draw(self, painter: QPainter, theme: Colours) -> None:
        count = len(self.pictures)
        shown = min(count, max(1, (self.width() + self.GAP) // (self._side + self.GAP)))
        for place in range(shown):
            image = QImage.fromData(self.pictures[place * (count - 1) // max(1, shown - 1)])
            area = QRectF(place * (self._side + self.GAP), 0, self._side, self._side)
            draw_picture(painter, area, 8, image)


class Pictures(Canvas):
    """A few saved samples side by side."""

    GAP = 4

    def __init__(self, name: str, thumbnails: Thumbnails, side: int, radius: int) -> None:
        super().__init__(accessibleName=name)
        self._thumbnails = thumbnails
        self._side = side
        self._radius = radius
        self.show_samples(())
        thumbnails.loaded.connect(self.update)

    def show_samples(self, samples: Sequence[int], columns: int = 0, side: int = 0) -> None:
        """In one row, unless there are more than `columns`."""
        self.samples = samples
        self._side = side or self._side
        self._columns = max(1, min(columns or len(samples), len(samples)))
        rows = max(1, -(-len(samples) // self._columns))
        step = self._side + self.GAP
        self.setFixedSize(self._columns * step - self.GAP, rows * step - self.GAP)
        self.update()

    def draw(self, painter: QPainter, theme: Colours) -> None:
        for place, sample in enumerate(self.samples):
            top, left = ((self._side + self.GAP) * each for each in divmod(place, self._columns))
            area = QRectF(left, top, self._side, self._side)
            self._thumbnails.draw(painter, sample, area, self._radius)
