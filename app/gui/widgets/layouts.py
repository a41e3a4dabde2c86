"""Arranging parts: in rows and columns, on panels, and one behind another."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QStackedWidget, QWidget

STRETCH = None
Part = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom


def _filled(
    layout: QBoxLayout, parts: tuple[Part, ...], margin: Margin, gap: int, grow: Part
) -> QBoxLayout:
    layout.setContentsMargins(*[margin] * 4 if isinstance(margin, int) else margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch=part is grow)
        else:
            layout.addWidget(part, stretch=part is grow)
    return layout


def row(*parts: Part, margin: Margin = 0, gap: int = 8, grow: Part = None) -> QBoxLayout:
    """`grow` is the part that takes any spare room."""
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight), parts, margin, gap, grow)


def column(*parts: Part, margin: Margin = 0, gap: int = 10, grow: Part = None) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom), parts, margin, gap, grow)


class Panel(QFrame):
    """The style sheet paints it by its role."""

    def __init__(self, layout: QLayout | None = None, role: str = "", width: int = 0) -> None:
        super().__init__()
        self.setProperty("role", role)
        if layout is not None:
            self.setLayout(layout)
        if width:
            self.setFixedWidth(width)


def card(*parts: Part) -> Panel:
    return Panel(column(*parts, margin=14, gap=8), "card")


def stack(*parts: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for part in parts:
        made.addWidget(part)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    """For what may be taller than a small window. It is never wider."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(Panel(layout, "scrolled"))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area
