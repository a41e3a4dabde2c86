"""Starting and ending the window."""

import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from app.crashes import explain
from app.gui.session import Session
from app.gui.theme import follow_system_theme
from app.gui.window import Window
from app.sources.kinds import LiveSource


def prepare(application: QApplication) -> None:
    application.setApplicationName("Stableface")
    application.setDesktopFileName("stableface")
    font = application.font()
    font.setPointSizeF(max(10, font.pointSizeF()))
    application.setFont(font)
    follow_system_theme(application)
    sys.setswitchinterval(0.001)  # painting must not wait 5 ms each time for a worker's GIL


def run(home: Path, source: LiveSource | None, demo: bool = False) -> None:
    application = QApplication(["stableface"])
    prepare(application)
    session = Session(home, demo)
    window = Window(session)
    sys.excepthook = lambda kind, error, trace: session.say(explain(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    window.show()
    session.open(source)
    try:
        application.exec()
    finally:
        window.hide()
        session.close()
