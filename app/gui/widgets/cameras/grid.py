"""A tile for each camera, laid out so that the pictures are as large as they can be."""

import math
from functools import partial
from statistics import median

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.cameras.tile import CameraTile

GAP = 8
USUAL_SHAPE = 3 / 2


def columns_for(count: int, shape: float, width: int, height: int) -> int:
    def picture_width(columns: int) -> float:
        return min(width / columns, shape * height / math.ceil(count / columns))

    return max(range(1, count + 1), key=picture_width)


class CameraGrid(QWidget):
    """It places the tiles itself: a layout would make the window grow with their number."""

    face_clicked = Signal(str, int)  # the camera and the track

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tiles: dict[str, CameraTile] = {}
        session.cameras_changed.connect(self._refresh)
        session.ticked.connect(self._arrange)  # a picture's shape is known only once it has come

    def mark(self, camera: str, track: int) -> None:
        for name, tile in self.tiles.items():
            tile.video.selected = track if name == camera else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _refresh(self) -> None:
        before = self.tiles
        names = self._session.sources.names
        self.tiles = {name: before.get(name) or self._new_tile(name) for name in names}
        for gone in before.keys() - names:
            before[gone].hide()
            before[gone].deleteLater()
        self._arrange()

    def _new_tile(self, name: str) -> CameraTile:
        tile = CameraTile(self._session, name)
        tile.setParent(self)
        tile.video.face_clicked.connect(partial(self.face_clicked.emit, name))
        return tile

    def _arrange(self) -> None:
        alone = self._session.sources.alone
        shown = [tile for name, tile in self.tiles.items() if alone in (None, name)]
        for tile in self.tiles.values():
            tile.setVisible(tile in shown)
        if not shown:
            return
        feeds = (self._session.feed(tile.name) for tile in shown)
        shapes = [feed.size[0] / feed.size[1] for feed in feeds if feed and feed.size]
        shape = median(shapes) if shapes else USUAL_SHAPE
        columns = columns_for(len(shown), shape, self.width(), self.height())
        width = (self.width() + GAP) // columns
        height = (self.height() + GAP) // math.ceil(len(shown) / columns)
        for place, tile in enumerate(shown):
            down, across = divmod(place, columns)
            tile.setGeometry(across * width, down * height, width - GAP, height - GAP)
