"""Samples' pictures, read off the GUI thread when they are first drawn."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from stableface.app.gui.jobs import Job
from stableface.app.gui.painting import as_image, draw_box, draw_picture
from stableface.app.gui.theme import colours
from stableface.models.faces.samples import Sample

MOST_KEPT = 600
MOST_WAITING = 400  # more than the largest screen shows at once


class Thumbnails(QObject):
    loaded = Signal()

    def __init__(self, sample: Callable[[int], Sample | None], read: Callable[..., Job]) -> None:
        super().__init__()
        self._sample = sample
        self._submit = read
        self.images: OrderedDict[int, QImage] = OrderedDict()
        self._waiting: OrderedDict[int, Job] = OrderedDict()
        # Undo can bring a picture back, and another gallery gives the same ids to other faces.
        self._fresh: set[int] = set()

    def draw(self, painter: QPainter, sample: int, area: QRectF, radius: float) -> None:
        """A blank tile until the picture has come."""
        image = self._image(sample)
        if image and not image.isNull():
            draw_picture(painter, area, radius, image)
        else:
            draw_box(painter, area, radius, colours().hover)

    def read_again(self) -> None:
        self._fresh.clear()
        self.loaded.emit()

    def _image(self, sample: int) -> QImage | None:
        if sample in self.images:
            self.images.move_to_end(sample)
        if sample not in self._fresh:
            self._fresh.add(sample)
            work = partial(self._read, sample)
            done = partial(self._keep, sample)
            self._waiting[sample] = self._submit(work, done, lambda _: done(QImage()))
            if len(self._waiting) > MOST_WAITING:  # long since scrolled past
                dropped, job = self._waiting.popitem(last=False)
                self._fresh.discard(dropped)
                job.cancel()
        return self.images.get(sample)

    def _read(self, sample: int) -> QImage:
        """Not with Qt's readers: they lock while they hold the GIL, and can deadlock the window."""
        found = self._sample(sample)
        return as_image(found.picture()).copy() if found else QImage()

    def _keep(self, sample: int, image: QImage) -> None:
        self._waiting.pop(sample, None)
        self.images[sample] = image
        if len(self.images) > MOST_KEPT:
            self._fresh.discard(self.images.popitem(last=False)[0])
        self.loaded.emit()
