"""For buttons that act at once, and then stand for the next thing in a list."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QPushButton


class _NoSecondClick(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.MouseButtonDblClick


def once(button: QPushButton) -> QPushButton:
    """A double click counts as one, so that it can't also hit what the user has not seen yet."""
    button.installEventFilter(_NoSecondClick(button))
    return button
