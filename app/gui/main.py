"""Starting and ending the window."""

import gc
import signal
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from stableface.app.crashes import explain
from stableface.app.gui.instance import Instance
from stableface.app.gui.placing import place
from stableface.app.gui.session import Session
from stableface.app.gui.theme import follow_system_theme
from stableface.app.gui.window import Window
from stableface.app.settings.file import load_settings
from stableface.app.sources.kinds import Camera, LiveSource, Photo, Stream, Video, parse_source
from stableface.core.errors import StablefaceError


def prepare(application: QApplication) -> None:
    application.setApplicationName("Stableface")
    application.setDesktopFileName("stableface")
    application.setQuitOnLastWindowClosed(False)  # it may have closed to the tray
    font = application.font()
    font.setPointSizeF(max(10, font.pointSizeF()))
    application.setFont(font)
    follow_system_theme(application)
    sys.setswitchinterval(0.001)  # painting must not wait 5 ms each time for a worker's GIL


def open_window(
    home: Path, source: LiveSource | None, demo: bool = False, hidden: bool = False
) -> Window:
    session = Session(home, demo)
    window = Window(session)
    geometry = ""
    with suppress(StablefaceError):  # the session names the mistake, once there is a window
        geometry = load_settings(home).geometry
    place(window, geometry)
    window.setVisible(not hidden)
    window.tray.start()
    # After a slow start, more libraries have been loaded by the first view.
    session.view_changed.connect(lambda _: gc.freeze(), Qt.ConnectionType.SingleShotConnection)
    session.open(source)
    return window


def run(
    home: Path, source: LiveSource | None, demo: bool = False, hidden: bool = False
) -> list[str]:
    """Returns what there is to tell the user once the window is gone."""
    application = QApplication(["stableface"])
    prepare(application)
    instance = Instance(home)
    if not instance.claim(_as_text(source)):
        return []
    window = open_window(home, source, demo, hidden)
    instance.called.connect(lambda text: _take_over(window, text))
    window.left.connect(application.exit)
    sys.excepthook = lambda kind, error, trace: window.session.warn(explain(error))
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_: application.exit())
    try:
        application.exec()
    finally:
        window.leave()
        losses = window.session.close()
        instance.release()
    return losses


def _as_text(source: LiveSource | None) -> str:
    match source:
        case Camera():
            return str(source.index)
        case Stream():
            return source.url
        case Video():
            return str(source.path.absolute())
    return ""


def _take_over(window: Window, text: str) -> None:
    window.come_forward()
    if text and not isinstance(source := parse_source(text), Photo):
        window.session.sources.use(source)
