"""The small parts that every page is built from. Text is always shown as text, never as markup."""

import html
from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | None
CENTRE = Qt.AlignmentFlag.AlignCenter
CLEAR_MARGIN = 0.15  # in stability, on either side of the threshold


def label(text: str = "", role: str = "", wrap: bool = True, centred: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    made.setMinimumWidth(1)  # a long name must not widen the window
    if centred:
        made.setAlignment(CENTRE)
    return made


class Line(QLabel):
    """One line of text, which ends in … where there is no room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def literal(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    """For tooltips, which take anything that looks like markup for markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def match_in_words(stability: float, threshold: float) -> str:
    if stability > threshold:
        return "Strong match" if stability > threshold + CLEAR_MARGIN else "Match"
    return "Close" if stability > threshold - CLEAR_MARGIN else "Unlike"


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for the keyboard
    made.setAutoDefault(True)  # Enter works as well as Space
    made.clicked.connect(lambda: on_click())
    return made


def day(stored: str) -> str:
    moment = datetime.fromisoformat(stored).astimezone()
    return QLocale().toString(QDate(moment.year, moment.month, moment.day), "d MMM yyyy")


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0, gap: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: int = 0, gap: int = 10) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, gap)


def panel(layout: QLayout, role: str = "", width: int = 0) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    if width:
        made.setFixedWidth(width)
    return made


def card(*parts: Part) -> QFrame:
    return panel(column(*parts, margin=14, gap=8), "card")


def scrolling(layout: QLayout) -> QScrollArea:
    """For what may be taller than a small window. It is never wider."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(panel(layout, "scrolled"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


class Disclosure(QWidget):
    """Keeps details one click away. Its text starts with "Show", which turns into "Hide"."""

    def __init__(self, text: str, details: QWidget) -> None:
        super().__init__()
        self._text = text
        self._details = details
        self._link = button(text, self._toggle, "link")
        self.setLayout(column(row(self._link, STRETCH), details, gap=4))
        details.hide()

    def _toggle(self) -> None:
        opening = self._details.isHidden()
        self._details.setVisible(opening)
        self._link.setText(self._text.replace("Show", "Hide", 1) if opening else self._text)


class Placeholder(QFrame):
    """What a pane says, and offers, while it has nothing to show."""

    def __init__(self, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = label(title, "title", centred=True)
        self.text = label(text, "muted", centred=True)
        offers = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self.title, self.text, offers, STRETCH, margin=24, gap=14))

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
