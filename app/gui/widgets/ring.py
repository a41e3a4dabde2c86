"""The ring of head poses."""

from collections.abc import Set

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.gui.session import Session
from app.gui.theme import colours
from app.gui.widgets.overlay import NAMED, UNCLEAR
from app.gui.widgets.video_view import VideoView, glided
from core.faces import Box
from enrollment.coverage import Direction

PART_DEGREES, GAP_DEGREES = 45, 10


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
        theme, circle = colours(), QRectF(self.rect()).adjusted(4, 4, -4, -4)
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
        self._face: Box | None = None

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        guidance = self.session.view.guidance
        if guidance is None:
            return
        side, centre = 0.78 * min(area.width(), area.height()), area.center()
        if guidance.face:
            self._face = glided(self._face, guidance.face, 0.08)
            face = self.on_screen(self._face)
            side, centre = min(side, 1.9 * face.height()), face.center()
        circle = QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
        outside = QPainterPath()
        outside.addRect(area)
        outside.addEllipse(circle)
        painter.setClipRect(area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outside, QColor(0, 0, 0, 130))
        for part in Direction:
            degrees = part * PART_DEGREES if self.mirrored else 180 - part * PART_DEGREES
            colour, width = QColor(255, 255, 255, 120), 4
            if part in guidance.ring:
                colour, width = NAMED, 10
            elif part is guidance.prompt.direction:
                colour, width = UNCLEAR, 6
            draw_part(painter, circle.adjusted(-13, -13, 13, 13), degrees, colour, width)
