"""Where the window opens, and how large."""

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import QWidget

SMALLEST = QSize(900, 460)
USUAL = QSize(1120, 700)
# Pixels left for the system's, which are unknown until it is shown.
TITLE_BAR = 36
FRAME = 4


def place_of(window: QWidget) -> str:
    return bytes(window.saveGeometry().toBase64().data()).decode()


def place(window: QWidget, saved: str) -> None:
    """Where it was last time, which Qt keeps inside today's screens, or else in the middle."""
    screen = window.screen().availableGeometry().adjusted(FRAME, TITLE_BAR, -FRAME, -FRAME)
    # Without a minimum of its own, whatever a page shows could make the window grow.
    window.setMinimumSize(SMALLEST.boundedTo(screen.size()))
    if not window.restoreGeometry(QByteArray.fromBase64(saved.encode())):
        window.resize(USUAL.boundedTo(screen.size()))
        window.setGeometry(window.rect().translated(screen.center() - window.rect().center()))
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
