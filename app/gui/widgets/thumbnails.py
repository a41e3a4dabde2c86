"""Samples' pictures, read off the GUI thread when they are first drawn."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from stableface.app.gui.jobs import Job
from stableface.app.gui.session import Session
from stableface.app.gui.theme import colours

MOST_KEPT, MOST_WAITING = 600, 400  # more than the largest screen shows at once


class Thumbnails(QObject):
    loaded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.images: OrderedDict[int, QImage] = OrderedDict()
        self._waiting: OrderedDict[int, Job] = OrderedDict()
        # Undo can bring a picture back, and another gallery gives the same ids to other faces.
        self._fresh: set[int] = set()
        session.changed.connect(self._read_again)

    def draw(self, painter: QPainter, sample: int, area: QRectF, radius: float) -> None:
        """A blank tile until the picture has come."""
        image = self._image(sample)
        brush = QBrush(QColor(colours().hover))
        if image and not image.isNull():
            brush = QBrush(image)
            scale = area.width() / image.width()
            brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
        hint = QPainter.RenderHint
        painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRoundedRect(area, radius, radius)

    def _image(self, sample: int) -> QImage | None:
        if sample in self.images:
            self.images.move_to_end(sample)
        if sample not in self._fresh:
            self._fresh.add(sample)
            work, done = partial(self._read, sample), partial(self._keep, sample)
            self._waiting[sample] = self._session.read(work, done, lambda _: done(QImage()))
            if len(self._waiting) > MOST_WAITING:  # long since scrolled past
                dropped, job = self._waiting.popitem(last=False)
                self._fresh.discard(dropped)
                job.cancel()
        return self.images.get(sample)

    def _read(self, sample: int) -> QImage:
        found = self._session.workspace.sample(sample)
        return QImage.fromData(found.jpeg) if found else QImage()

    def _keep(self, sample: int, image: QImage) -> None:
        self._waiting.pop(sample, None)
        self.images[sample] = image
        if len(self.images) > MOST_KEPT:
            self._fresh.discard(self.images.popitem(last=False)[0])
        self.loaded.emit()

    def _read_again(self) -> None:
        self._fresh.clear()
        self.loaded.emit()


class Pictures(QWidget):
    """A few samples side by side."""

    GAP = 4

    def __init__(self, name: str, thumbnails: Thumbnails, side: int, radius: int) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self._side = side
        self._radius = radius
        self.setAccessibleName(name)
        self.show_samples(())
        thumbnails.loaded.connect(self.update)

    def show_samples(self, samples: Sequence[int]) -> None:
        self.samples = samples
        self.setFixedSize(max(1, len(samples)) * (self._side + self.GAP) - self.GAP, self._side)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, sample in enumerate(self.samples):
                area = QRectF(place * (self._side + self.GAP), 0, self._side, self._side)
                self._thumbnails.draw(painter, sample, area, self._radius)
