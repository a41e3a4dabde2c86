"""People's stabilities as bars, against the mark that a name has to pass.

Each is put in words, until `numbers` is set.
"""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.basics import match_in_words

SPAN = 1.0  # in stability, with the threshold in the middle


class StabilityBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.closest: Sequence[tuple[str, float]] = ()
        self._threshold = math.inf
        self.numbers = False
        self.setAccessibleName("Closest people")

    def show_scores(self, closest: Sequence[tuple[str, float]], threshold: float) -> None:
        self.closest = closest
        self._threshold = threshold
        self.setAccessibleDescription(
            ", ".join(f"{name}: {self.reading(score)}" for name, score in closest)
        )
        line = self.fontMetrics().height()
        self.setFixedHeight(len(closest) * (line + 16) + (line if closest else 0))
        self.update()

    def reading(self, stability: float) -> str:
        return f"{stability:.2f}" if self.numbers else match_in_words(stability, self._threshold)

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
            needed = f"a name needs {self._threshold:.2f}" if self.numbers else "enough for a name"
            painter.drawText(under, Qt.AlignmentFlag.AlignCenter, needed)
