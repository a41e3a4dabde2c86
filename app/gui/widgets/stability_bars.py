"""People's stabilities as bars, against the mark that a name has to pass."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from stableface.app.gui.painting import Canvas, draw_box, draw_text
from stableface.app.gui.theme import Colours
from stableface.app.gui.widgets.basics import numbers_link

SPAN = 1.0  # in stability, with the threshold in the middle
CLEAR_MARGIN = 0.15  # in stability, on either side of the threshold


class StabilityBars(Canvas):
    """Each is put in words, until a click on `link`, which the owner places."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Closest people")
        self.closest: Sequence[tuple[str, float]] = ()
        self._threshold = math.inf
        self._numbers = False
        self.link = numbers_link(self._show_numbers)

    def show_scores(self, closest: Sequence[tuple[str, float]], threshold: float) -> None:
        self.closest = closest
        self._threshold = threshold
        self.setAccessibleDescription(
            ", ".join(f"{name}: {self.reading(score)}" for name, score in closest)
        )
        line = self.fontMetrics().height()
        self.setFixedHeight(len(closest) * (line + 16) + (line if closest else 0))
        self.link.setVisible(bool(closest))
        self.update()

    def reading(self, stability: float) -> str:
        if self._numbers:
            return f"{stability:.2f}"
        if stability > self._threshold:
            return "Strong match" if stability > self._threshold + CLEAR_MARGIN else "Match"
        return "Close" if stability > self._threshold - CLEAR_MARGIN else "Unlike"

    def _show_numbers(self, shown: bool) -> None:
        self._numbers = shown
        self.show_scores(self.closest, self._threshold)

    def _across(self, stability: float) -> float:
        return self.width() * min(1, max(0.02, 0.5 + (stability - self._threshold) / SPAN))

    def draw(self, painter: QPainter, theme: Colours) -> None:
        width = self.width()
        line = self.fontMetrics().height()
        mark = width / 2
        top = 0
        align = Qt.AlignmentFlag
        for name, stability in self.closest:
            reading = self.reading(stability)
            room = width - self.fontMetrics().horizontalAdvance(reading) - 12
            draw_text(painter, QRectF(0, top, room, line), name, theme.text, align.AlignLeft)
            draw_text(painter, QRectF(0, top, width, line), reading, theme.muted, align.AlignRight)
            fill = theme.accent if stability > self._threshold else theme.muted
            draw_box(painter, QRectF(0, top + line + 3, width, 6), 3, theme.hover)
            draw_box(painter, QRectF(0, top + line + 3, self._across(stability), 6), 3, fill)
            painter.setPen(QPen(QColor(theme.text), 2))
            painter.drawLine(QLineF(mark, top + line + 1, mark, top + line + 11))
            top += line + 16
        needed = f"a name needs {self._threshold:.2f}" if self._numbers else "enough for a name"
        draw_text(painter, QRectF(mark - 100, top - 2, 200, line), needed, theme.muted)
