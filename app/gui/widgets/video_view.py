"""The live picture. It is painted as each frame arrives, with the latest boxes that are known."""

import cv2
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.theme import STAGE
from stableface.app.gui.widgets.overlay import draw_face, draw_zone
from stableface.app.sources.feed import State
from stableface.app.sources.kinds import Camera
from stableface.core.detection import Box
from stableface.core.tracks.reasons import Reason
from stableface.core.zones import Zone
from stableface.models.faces.frames import Frame

GLIDE = 0.45  # of the way to its newest place, that a box moves in a frame
HELD_BACK = "Real? Turn this camera's check off"


class VideoView(QWidget):
    painted = Signal(object)  # the Frame

    def __init__(self, session: Session, camera: str | None = None) -> None:
        super().__init__(accessibleName="Live picture")
        self.session = session
        self.camera = camera
        self._area = QRectF()
        self._scale = 1.0
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        session.frame_arrived.connect(self._show_frame)
        session.ticked.connect(self._show_state)

    @property
    def _message(self) -> str:
        feed = self.session.feed(self.camera)
        if refusal := feed and feed.untrusted:  # without its advice for the command line
            return refusal.cause
        return feed.message if feed else ""

    def _show_state(self) -> None:
        self.setAccessibleDescription(self._message)
        self.update()

    def _show_frame(self, camera: str) -> None:
        if camera == self.camera:
            self.update()

    @property
    def mirrored(self) -> bool:
        feed = self.session.feed(self.camera)
        return self.session.settings.mirror and feed is not None and isinstance(feed.source, Camera)

    def on_screen(self, box: Box) -> QRectF:
        left, top, width, height = (side * self._scale for side in box)
        if self.mirrored:
            left = self._area.width() - left - width
        return QRectF(self._area.left() + left, self._area.top() + top, width, height)

    def zone_on_screen(self, zone: Zone) -> QRectF:
        area = self._area
        return self.on_screen(zone.box((area.width() / self._scale, area.height() / self._scale)))

    def zone_at(self, part: QRectF) -> Zone:
        """The reverse."""
        area = self._area
        left = area.right() - part.right() if self.mirrored else part.left() - area.left()
        box = Box(left, part.top() - area.top(), part.width(), part.height())
        return Zone.of(box, (area.width() or 1, area.height() or 1))

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        """What a subclass adds to a live picture."""

    def paintEvent(self, event: QPaintEvent) -> None:
        feed = self.session.feed(self.camera)
        frame = feed.newest if feed else None
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(STAGE))
            if feed and frame:
                self._draw_picture(painter, frame)
                if feed.state is State.LIVE:
                    self.draw_over(painter, self._area)
            if message := self._message:
                self._write(painter, message)
        if frame:
            self.painted.emit(frame)

    def _write(self, painter: QPainter, message: str) -> None:
        painter.fillRect(self.rect(), QColor(0, 0, 0, 170))
        painter.setPen(Qt.GlobalColor.white)
        painter.setFont(self.font())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, message)

    def _draw_picture(self, painter: QPainter, frame: Frame) -> None:
        """Scaled to the screen's own pixels first, so that the painter only has to copy."""
        width, height = frame.size
        self._scale = min(self.width() / width, self.height() / height)
        width = max(1, round(width * self._scale))
        height = max(1, round(height * self._scale))
        left = (self.width() - width) // 2
        top = (self.height() - height) // 2
        self._area = QRectF(left, top, width, height)
        ratio = self.devicePixelRatioF()
        size = round(width * ratio), round(height * ratio)
        pixels = cv2.cvtColor(cv2.resize(frame.picture, size), cv2.COLOR_BGR2BGRA)
        if self.mirrored:
            cv2.flip(pixels, 1, pixels)
        image = QImage(pixels.data, *size, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        painter.drawImage(self._area.topLeft(), image)


class FacesView(VideoView):
    face_clicked = Signal(int)  # its track

    def __init__(self, session: Session, camera: str) -> None:
        super().__init__(session, camera)
        self.selected: int | None = None
        self.offered: Zone | None = None  # to be ignored
        self._boxes: dict[int, Box] = {}

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        for zone in self.session.zones(self.camera):
            draw_zone(painter, self.zone_on_screen(zone))
        if self.offered:
            draw_zone(painter, self.zone_on_screen(self.offered), marked=True, hatched=False)
        faces = self.session.faces(self.camera)
        before = self._boxes
        self._boxes = {face.track: glided(before.get(face.track), face.box) for face in faces}
        boxes = [self.on_screen(self._boxes[face.track]) for face in faces]
        for face, box in zip(faces, boxes, strict=True):
            selected = len(faces) > 1 and face.track == self.selected
            advice = HELD_BACK if face.reason is Reason.SPOOF else ""
            draw_face(painter, face, box, area, boxes, selected, advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for track, box in self._boxes.items():
            if self.on_screen(box).contains(event.position()):
                self.face_clicked.emit(track)
        event.ignore()  # the click selects the camera too


def glided(old: Box | None, new: Box, share: float = GLIDE) -> Box:
    return Box(*(a + share * (b - a) for a, b in zip(old or new, new, strict=True)))
