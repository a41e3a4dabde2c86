"""Samples as dots, with the picture on hover and a click or Enter to open it."""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from stableface.app.gui.painting import Canvas, draw_box, draw_text
from stableface.app.gui.theme import DARK, Colours, colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.basics import short
from stableface.app.insights.face_space import Dot

MARGIN = 26
REACH = 14
PREVIEW = 96
MOST_LABELS, MOST_LABELS_TRIED = 60, 120
GOLDEN_TURN = 0.382  # of the colour wheel, which keeps any number of hues apart


class Label(NamedTuple):
    area: QRectF
    text: str
    group: int
    cluster: QPointF | None  # that a line joins it to


class Scatter(Canvas):
    opened = Signal(str, list)  # a person, and the one sample

    def __init__(self, name: str, thumbnails: Thumbnails, about_origin: bool = False) -> None:
        """A plot `about_origin` has axes, one scale for both, and its last group in the accent."""
        super().__init__(accessibleName=name, mouseTracking=True)
        self._thumbnails = thumbnails
        self._about_origin = about_origin
        self.dots: Sequence[Dot] = ()
        self.hovered: int | None = None
        self._unit = np.empty((0, 2))  # the dots' places, from -1 to 1
        self._groups: dict[tuple[str, str | None], list[int]] = {}
        self._labelled: Set[str] | None = None  # people; None for all
        self._labels: list[Label] | None = None  # until they are next drawn
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        thumbnails.loaded.connect(self._show_preview)

    def show_dots(self, dots: Sequence[Dot]) -> None:
        self.dots = dots
        self.hovered = None
        self._groups = defaultdict(list)
        places = np.array([(dot.x, -dot.y) for dot in dots]).reshape(-1, 2)
        if dots and not self._about_origin:
            places -= (places.min(axis=0) + places.max(axis=0)) / 2
        reach = np.abs(places).max(axis=None if self._about_origin else 0, initial=1e-9)
        self._unit = places / reach
        for index, dot in enumerate(dots):
            own = not self._about_origin or dot.person == dots[-1].person
            self._groups[dot.group, dot.person if own else None].append(index)
        self._labels = None
        self.update()

    def label_only(self, people: Set[str]) -> None:
        self._labelled = people
        self._labels = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._labels = None

    @property
    def names(self) -> list[str]:
        """Those that were last drawn."""
        return [each.text for each in self._labels or ()]

    def places(self) -> np.ndarray:
        half = np.array([self.width(), self.height()]) / 2
        return np.asarray(half + self._unit * (half - MARGIN))

    def draw(self, painter: QPainter, theme: Colours) -> None:
        places = self.places()
        if self._about_origin:
            painter.setPen(QColor(theme.line))
            painter.drawLine(QLineF(0, self.height() / 2, self.width(), self.height() / 2))
            painter.drawLine(QLineF(self.width() / 2, 0, self.width() / 2, self.height()))
        for number, members in enumerate(self._groups.values()):
            colour = self._colour(number)
            colour.setAlpha(170)
            painter.setPen(QPen(colour, 5 if self._about_origin else 8, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints([QPointF(*place) for place in places[members].tolist()])
        self._draw_labels(painter, theme)
        if self.hovered is not None:
            self._draw_preview(painter, self.dots[self.hovered], *places[self.hovered].tolist())

    def _colour(self, number: int) -> QColor:
        theme = colours()
        if self._about_origin:
            return QColor(theme.accent if number == len(self._groups) - 1 else theme.muted)
        lightness = 0.65 if theme is DARK else 0.36
        return QColor.fromHslF((0.47 + number * GOLDEN_TURN) % 1, 0.7, lightness)

    def _legend(self) -> list[Label]:
        texts = [f"● {short(name)}" for name, _ in self._groups]
        line = self.fontMetrics().height()
        return [
            Label(self._area_of(text).translated(0, number * line), text, number, None)
            for number, text in enumerate(texts)
        ]

    def _cluster_labels(self) -> list[Label]:
        """The largest first, for as long as there is room."""
        places = self.places()
        clusters = [
            (number, short(name), members)
            for number, ((name, person), members) in enumerate(self._groups.items())
            if self._labelled is None or person in self._labelled
        ]
        clusters.sort(key=lambda cluster: -len(cluster[2]))
        labels: list[Label] = []
        for number, text, members in clusters[:MOST_LABELS_TRIED]:
            spots = self._spots_around(self._area_of(text), places[members])
            taken = [each.area for each in labels]
            if free := [spot for spot in spots if not any(map(spot.intersects, taken))]:
                spot = min(free, key=lambda spot: _covers(spot, places))
                middle = QPointF(*np.median(places[members], axis=0))
                labels.append(Label(spot, text, number, middle))
            if len(labels) == MOST_LABELS:
                break
        return labels

    def _area_of(self, text: str) -> QRectF:
        metrics = self.fontMetrics()
        return QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())

    def _draw_labels(self, painter: QPainter, theme: Colours) -> None:
        if self._labels is None:
            self._labels = self._legend() if self._about_origin else self._cluster_labels()
        for each in self._labels:
            if each.cluster is not None:
                painter.setPen(self._colour(each.group))
                painter.drawLine(each.area.center(), each.cluster)
        for each in self._labels:
            draw_box(painter, each.area, 4, theme.card)
            draw_text(painter, each.area, each.text, self._colour(each.group))

    def _spots_around(self, label: QRectF, dots: np.ndarray) -> list[QRectF]:
        """Above the bulk of the dots and below them, the nearest first."""
        left = np.clip(np.median(dots[:, 0]) - label.width() / 2, 0, self.width() - label.width())
        gaps = np.abs(dots[:, 1] - np.median(dots[:, 1]))
        bulk = dots[gaps <= 4 * np.median(gaps), 1]
        line = label.height()
        tops = [
            top
            for step in range(4)
            for top in (bulk.min() - 6 - (step + 1) * line, bulk.max() + 6 + step * line)
        ]
        return [label.translated(left, np.clip(top, 0, self.height() - line)) for top in tops]

    def _draw_preview(self, painter: QPainter, dot: Dot, x: float, y: float) -> None:
        theme = colours()
        height = PREVIEW + self.fontMetrics().height() + 12
        painter.setPen(QPen(QColor(theme.text), 2))
        painter.drawEllipse(QPointF(x, y), 6, 6)
        left = x + 12 if x < self.width() / 2 else x - 20 - PREVIEW
        top = min(max(1, y - height / 2), self.height() - height)
        frame = QRectF(left, top, PREVIEW + 8, height)
        draw_box(painter, frame, 8, theme.card, theme.line)
        draw_text(painter, frame.adjusted(4, PREVIEW + 4, -4, 0), dot.group, theme.text)
        if dot.sample is not None:
            picture = QRectF(left + 4, top + 4, PREVIEW, PREVIEW)
            self._thumbnails.draw(painter, dot.sample, picture, 6)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        gaps = np.hypot(*(self.places() - (event.position().x(), event.position().y())).T)
        self._hover(int(gaps.argmin()) if len(gaps) and gaps.min() < REACH else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._open()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}
        if event.key() in steps and self.dots:
            self._hover(((self.hovered or 0) + steps[event.key()]) % len(self.dots))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open()
        else:
            super().keyPressEvent(event)

    def _hover(self, index: int | None) -> None:
        if index is not None and self.dots[index].sample is None:
            index = None
        if index != self.hovered:
            self.hovered = index
            self.update()

    def _show_preview(self) -> None:
        if self.hovered is not None:
            self.update()

    def _open(self) -> None:
        if self.hovered is not None:
            self.opened.emit(self.dots[self.hovered].person, [self.dots[self.hovered].sample])


def _covers(area: QRectF, places: np.ndarray) -> bool:
    centre = area.center()
    half = (area.width() / 2 + 3, area.height() / 2 + 3)
    return bool((np.abs(places - (centre.x(), centre.y())) < half).all(axis=1).any())
