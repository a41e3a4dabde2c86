"""Samples' pictures, read off the GUI thread when they are first drawn."""

from collections import OrderedDict
from functools import partial

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from app.gui.jobs import Job
from app.gui.session import Session
from app.gui.theme import colours
from app.workspace.workspace import Workspace

MOST_KEPT, MOST_WAITING = 300, 150


class Thumbnails(QObject):
    loaded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.images: OrderedDict[int, QImage] = OrderedDict()  # a sample's id is never reused
        self._waiting: OrderedDict[int, Job] = OrderedDict()

    def draw(self, painter: QPainter, sample: int, area: QRectF, radius: float) -> None:
        """A blank tile until the picture has come."""
        image, brush = self._image(sample), QBrush(QColor(colours().hover))
        if image and not image.isNull():
            brush, scale = QBrush(image), area.width() / image.width()
            brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
        hint = QPainter.RenderHint
        painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRoundedRect(area, radius, radius)

    def _image(self, sample: int) -> QImage | None:
        if sample in self.images:
            self.images.move_to_end(sample)
        elif sample not in self._waiting:
            work, done = partial(_read, sample), partial(self._keep, sample)
            self._waiting[sample] = self._session.reads.submit(work, done, lambda _: done(QImage()))
            if len(self._waiting) > MOST_WAITING:  # long since scrolled past
                self._waiting.popitem(last=False)[1].cancel()
        return self.images.get(sample)

    def _keep(self, sample: int, image: QImage) -> None:
        del self._waiting[sample]
        self.images[sample] = image
        if len(self.images) > MOST_KEPT:
            self.images.popitem(last=False)
        self.loaded.emit()


def _read(sample: int, workspace: Workspace) -> QImage:
    found = workspace.gallery.sample(sample)
    return QImage.fromData(found.jpeg) if found else QImage()
