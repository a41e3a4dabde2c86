"""Who appears when in a video. A click, a drag or the arrow keys go there."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from stableface.app.gui.painting import Canvas, draw_box, draw_text
from stableface.app.gui.theme import Colours

LANE = 20  # pixels
BAR = 8
NAMES = 120
END = 8
STEP_SECONDS = 5.0
Stays = Sequence[tuple[float, float]]


def clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


class Timeline(Canvas):
    """The first lane is the whole video, and each of the others a person."""

    sought = Signal(float)

    def __init__(self) -> None:
        super().__init__(accessibleName="Timeline", focusPolicy=Qt.FocusPolicy.TabFocus)
        self.lanes: Mapping[str, Stays] = {}
        self.note = ""  # while there is no lane
        self._position = self._duration = self._scanned = 0.0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_people({}, 0)

    def show_position(self, position: float, duration: float) -> None:
        self._position = position
        self._duration = duration
        self.update()

    def show_people(self, lanes: Mapping[str, Stays], scanned: float) -> None:
        """Up to `scanned` seconds: the rest has not been looked through yet."""
        self.lanes = lanes
        self._scanned = scanned
        self.setMinimumHeight(LANE * (1 + max(1, len(lanes))))
        self.setAccessibleDescription(
            ", ".join(f"{name} from {clock(stays[0][0])}" for name, stays in lanes.items())
        )
        self.update()

    def spot(self, seconds: float, lane: int = 0) -> QPointF:
        share = min(1, seconds / self._duration) if self._duration else 0
        return QPointF(NAMES + share * (self.width() - NAMES - END), LANE * (lane + 0.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a name goes to that person's next appearance."""
        lane = int(event.position().y() // LANE)
        people = list(self.lanes.values())
        if event.position().x() >= NAMES - END:
            self.mouseMoveEvent(event)
        elif 0 < lane <= len(people):
            starts = [first for first, _ in people[lane - 1]]
            self._seek(next((each for each in starts if each > self._position + 0.5), starts[0]))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (across := event.position().x() - NAMES) >= -END:
            self._seek(self._duration * across / (self.width() - NAMES - END))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            forwards = event.key() == Qt.Key.Key_Right
            self._seek(self._position + (STEP_SECONDS if forwards else -STEP_SECONDS))
        else:
            super().keyPressEvent(event)

    def _seek(self, seconds: float) -> None:
        self.sought.emit(min(max(0, seconds), self._duration))

    def draw(self, painter: QPainter, theme: Colours) -> None:
        self._write(painter, 0, f"{clock(self._position)} / {clock(self._duration)}", theme.muted)
        self._fill(painter, 0, [(0, self._duration)], theme.line)
        self._fill(painter, 0, [(0, self._position)], theme.muted)
        for lane, (name, stays) in enumerate(self.lanes.items(), start=1):
            self._write(painter, lane, name, theme.text)
            self._fill(painter, lane, [(0, self._scanned)], theme.hover)
            self._fill(painter, lane, stays, theme.accent)
        if not self.lanes:
            painter.setPen(QColor(theme.muted))
            under = QRectF(NAMES, LANE, self.width() - NAMES, LANE)
            painter.drawText(under, Qt.AlignmentFlag.AlignVCenter, self.note)
        head = self.spot(self._position)
        ink = theme.accent if self.hasFocus() else theme.text
        painter.setPen(QPen(QColor(ink), 1.5))
        painter.setBrush(QColor(ink))
        painter.drawLine(QLineF(head, QPointF(head.x(), LANE * (len(self.lanes) + 0.8))))
        painter.drawEllipse(head, 6, 6)

    def _write(self, painter: QPainter, lane: int, text: str, colour: str) -> None:
        area = QRectF(0, LANE * lane, NAMES - 10, LANE)
        draw_text(painter, area, text, colour, Qt.AlignmentFlag.AlignVCenter)

    def _fill(self, painter: QPainter, lane: int, stays: Stays, colour: str) -> None:
        for first, last in stays:
            start = self.spot(first, lane)
            end = self.spot(last, lane)
            bar = QRectF(start.x(), start.y() - BAR / 2, max(3, end.x() - start.x()), BAR)
            draw_box(painter, bar, BAR / 2, colour)
