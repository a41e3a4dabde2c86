"""The small parts that every page is built from. Text is always shown as text, never as markup."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QListWidget, QPushButton, QWidget

from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row


def label(text: str = "", role: str = "", wrap: bool = True, centred: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    made.setMinimumWidth(1)  # a long name must not widen the window
    if centred:
        made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class Line(QLabel):
    """One line of text, which ends in … where there is no room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.width() + 1
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def literal(text: str) -> str:
    """For buttons and menus, where & marks a shortcut."""
    return text.replace("&", "&&")


def plain_tip(text: str) -> str:
    """For tooltips, which take anything that looks like markup for markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for the keyboard
    made.setAutoDefault(True)  # Enter works as well as Space
    made.clicked.connect(lambda: on_click())
    return made


def consent_box(several: bool = False) -> QCheckBox:
    who = "Everyone named here agrees" if several else "This person agrees"
    return QCheckBox(f"{who} to be enrolled and recognised")


class _NoSecondClick(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.MouseButtonDblClick


def once(button: QPushButton) -> QPushButton:
    """For a button that acts at once, and then stands for the next thing in a list.

    A double click counts as one, so that it can't also hit what the user has not seen yet.
    """
    button.installEventFilter(_NoSecondClick(button))
    return button


def named[Widget: QWidget](widget: Widget, name: str) -> Widget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def choices(name: str) -> QListWidget:
    made = named(QListWidget(), name)
    made.setProperty("role", "choices")
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def fill_filter(box: QComboBox, no_filter: str, options: Mapping[str, str]) -> None:
    fill_box(box, [(None, no_filter), *options.items()])


def fill_box(box: QComboBox, options: list[tuple[str | None, str]]) -> None:
    """Each option is a value and its text. The choice stays for as long as it is among them."""
    if options != [(box.itemData(place), box.itemText(place)) for place in range(box.count())]:
        chosen = box.currentData()
        box.clear()
        for value, text in options:
            box.addItem(text, value)
        box.setCurrentIndex(max(0, box.findData(chosen)))


def numbers_link(show: Callable[[bool], object]) -> QPushButton:
    """Keeps figures one click away."""

    def toggle() -> None:
        showing = link.text().startswith("Show")
        link.setText("Hide the numbers" if showing else "Show the numbers")
        show(showing)

    link = button("Show the numbers", toggle, "link")
    return link


class Placeholder(Panel):
    """What a pane says, and offers, while it has nothing to show."""

    def __init__(self, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__(role="card")
        self.title = label(title, "title", centred=True)
        self.text = label(text, "muted", centred=True)
        offers = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self.title, self.text, offers, STRETCH, margin=24, gap=14))

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
