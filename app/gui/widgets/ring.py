"""The ring of head poses."""

from collections.abc import Set

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QColor,
    QPainter,
    QPainterPath,
    QPen,
    QResizeEvent,
)

from stableface.app.gui.painting import Canvas, draw_text
from stableface.app.gui.session import Session
from stableface.app.gui.theme import Colours
from stableface.app.gui.widgets.basics import label
from stableface.app.gui.widgets.overlay import NAMED, UNCLEAR
from stableface.app.gui.widgets.video_view import VideoView, glided
from stableface.core.detection import Box
from stableface.enrollment.coverage import Direction
from stableface.enrollment.guide import Guidance

PART_DEGREES = 45
GAP_DEGREES = 10
RING_GAP = 13
RING_WIDTH = 10
PROMPT_GAP = 6
PROMPT_PADDING = 40
NARROWEST_PROMPT, WIDEST_PROMPT = 220, 360


def draw_part(
    painter: QPainter, circle: QRectF, degrees: int, colour: QColor, width: float
) -> None:
    painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
    span = PART_DEGREES - GAP_DEGREES
    painter.drawArc(circle, round(16 * (degrees - span / 2)), 16 * span)


class CoverageRing(Canvas):
    def __init__(self) -> None:
        super().__init__(accessibleName="Pose coverage")
        self.covered: Set[Direction] = set()
        self.setFixedSize(64, 64)

    def draw(self, painter: QPainter, theme: Colours) -> None:
        circle = QRectF(self.rect()).adjusted(4, 4, -4, -4)
        for part in Direction:
            colour, width = (theme.accent, 4) if part in self.covered else (theme.line, 2)
            draw_part(painter, circle, part * PART_DEGREES, QColor(colour), width)
        draw_text(painter, circle, f"{len(self.covered)}/8", theme.text)


class GuideView(VideoView):
    """The picture while somebody records: a ring that follows their face, and the prompt."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.guidance = Guidance()
        self.circle = QRectF()  # as last drawn, without the ring around it
        self._face: Box | None = None
        self.prompt = label(role="prompt", centred=True)
        self.prompt.setParent(self)
        self._side = 0  # of the ring, that the prompt is on

    def show_guidance(self, guidance: Guidance) -> None:
        self.guidance = guidance
        if guidance.instruction != self.prompt.text():
            self.prompt.setText(guidance.instruction)
            QAccessible.updateAccessibility(QAccessibleEvent(self.prompt, QAccessible.Event.Alert))
        self._place_prompt()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_prompt()

    def _place_prompt(self) -> None:
        """Above the ring, or else beside it. It stays on its side for as long as it fits there."""
        view = QRectF(self.rect())
        reach = RING_GAP + RING_WIDTH + PROMPT_GAP
        ring = (self.circle or view).adjusted(-reach, -reach, reach, reach)
        rooms = view.width(), view.right() - ring.right(), ring.left(), view.width()
        line = self.prompt.fontMetrics().horizontalAdvance(self.prompt.text()) + PROMPT_PADDING
        widest = min(line, WIDEST_PROMPT)
        widths = [min(max(int(room) - 1, NARROWEST_PROMPT), widest) for room in rooms]
        spots = [QRectF(0, 0, width, self.prompt.heightForWidth(width)) for width in widths]
        for spot in spots:
            spot.moveCenter(ring.center())
        spots[0].moveBottom(ring.top())
        spots[1].moveLeft(ring.right())
        spots[2].moveRight(ring.left())
        spots[3].moveTop(ring.bottom())
        sides = [self._side, *range(len(spots))]
        self._side = next((each for each in sides if view.contains(spots[each])), 0)
        spot = spots[self._side]
        spot.moveTo(min(max(0, spot.left()), view.right() - spot.width()), max(0, spot.top()))
        self.prompt.setGeometry(spot.toRect())

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        self.circle = self._place(area)
        outside = QPainterPath()
        outside.addRect(area)
        outside.addEllipse(self.circle)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outside, QColor(0, 0, 0, 130))
        around = self.circle.adjusted(-RING_GAP, -RING_GAP, RING_GAP, RING_GAP)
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
