"""People's stabilities as bars, against the mark that a name has to pass."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.basics import numbers_link

SPAN = 1.0  # in stability, with the threshold in the middle
CLEAR_MARGIN = 0.15  # in stability, on either side of the threshold


class StabilityBars(QWidget):
    """Each is put in words, until a click on `link`, which the owner places."""

    def __init__(self) -> None:
        super().__init__()
        self.closest: Sequence[tuple[str, float]] = ()
        self._threshold = math.inf
        self._numbers = False
        self.link = numbers_link(self._show_numbers)
        self.setAccessibleName("Closest people")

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

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        metrics = self.fontMetrics()
        width = self.width()
        line = metrics.height()
        mark = width / 2
        top = 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, stability in self.closest:
                painter.setPen(QColor(theme.text))
                words = QRectF(0, top, width, line)
                reading = self.reading(stability)
                room = width - metrics.horizontalAdvance(reading) - 12
                painter.drawText(words, metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
                painter.setPen(QColor(theme.muted))
                painter.drawText(words, Qt.AlignmentFlag.AlignRight, reading)
                painter.setPen(Qt.PenStyle.NoPen)
                fill = theme.accent if stability > self._threshold else theme.muted
                for colour, length in ((theme.hover, width), (fill, self._across(stability))):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(QRectF(0, top + line + 3, length, 6), 3, 3)
                painter.setPen(QPen(QColor(theme.text), 2))
                painter.drawLine(QLineF(mark, top + line + 1, mark, top + line + 11))
                top += line + 16
            painter.setPen(QColor(theme.muted))
            under = QRectF(mark - 100, top - 2, 200, line)
            needed = f"a name needs {self._threshold:.2f}" if self._numbers else "enough for a name"
            painter.drawText(under, Qt.AlignmentFlag.AlignCenter, needed)
