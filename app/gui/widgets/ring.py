"""The ring of head poses."""

from collections.abc import Set

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.overlay import NAMED, UNCLEAR
from stableface.app.gui.widgets.video_view import VideoView, glided
from stableface.core.detection import Box
from stableface.enrollment.coverage import Direction
from stableface.enrollment.guide import Guidance

PART_DEGREES, GAP_DEGREES = 45, 10
RING_GAP, RING_WIDTH = 13, 10


def draw_part(
    painter: QPainter, circle: QRectF, degrees: int, colour: QColor, width: float
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
    span = PART_DEGREES - GAP_DEGREES
    painter.drawArc(circle, round(16 * (degrees - span / 2)), 16 * span)


class CoverageRing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.covered: Set[Direction] = set()
        self.setFixedSize(64, 64)
        self.setAccessibleName("Pose coverage")

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        circle = QRectF(self.rect()).adjusted(4, 4, -4, -4)
        with QPainter(self) as painter:
            for part in Direction:
                colour, width = (theme.accent, 4) if part in self.covered else (theme.line, 2)
                draw_part(painter, circle, part * PART_DEGREES, QColor(colour), width)
            painter.setPen(QColor(theme.text))
            painter.drawText(circle, Qt.AlignmentFlag.AlignCenter, f"{len(self.covered)}/8")


class GuideView(VideoView):
    """The picture while somebody records: a circle that follows their face, inside the ring."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.guidance = Guidance()
        self.circle = QRectF()  # as last drawn, without the ring around it
        self._face: Box | None = None

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        self.circle = circle = self._place(area)
        outside = QPainterPath()
        outside.addRect(area)
        outside.addEllipse(circle)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outside, QColor(0, 0, 0, 130))
        around = circle.adjusted(-RING_GAP, -RING_GAP, RING_GAP, RING_GAP)
        for part in Direction:
            # A part lies where the nose goes in the picture.
            degrees = part * PART_DEGREES if self.mirrored else 180 - part * PART_DEGREES
            colour = QColor(255, 255, 255, 120)
            width = 4
            if part in self.guidance.ring:
                colour = NAMED
                width = RING_WIDTH
            elif part in self.guidance.prompt.directions:
                colour = UNCLEAR
                width = 6
            draw_part(painter, around, degrees, colour, width)
        if self.guidance.countdown:
            self._count(painter, circle)

    def _place(self, area: QRectF) -> QRectF:
        side = 0.78 * min(area.width(), area.height())
        centre = area.center()
        self._face = self.guidance.face and glided(self._face, self.guidance.face, 0.2)
        if self._face:
            face = self.on_screen(self._face)
            side = min(side, 1.9 * face.height())
            centre = face.center()
        reach = side / 2 + RING_GAP + RING_WIDTH
        x = min(max(centre.x(), area.left() + reach), area.right() - reach)
        y = min(max(centre.y(), area.top() + reach), area.bottom() - reach)
        return QRectF(x - side / 2, y - side / 2, side, side)

    def _count(self, painter: QPainter, circle: QRectF) -> None:
        side = max(36, circle.width() / 5)
        badge = QRectF(circle.center().x() - side / 2, circle.bottom() - side - 6, side, side)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 170))
        painter.drawEllipse(badge)
        font = self.font()
        font.setPixelSize(round(0.6 * side))
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(self.guidance.countdown))
