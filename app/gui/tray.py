"""The icon in the system's tray, which shows when a camera is on."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from stableface.app.events import Event
from stableface.app.gui.session import Session
from stableface.app.gui.theme import app_icon, icon
from stableface.app.gui.widgets.footer import cameras_in_words

LOOK_MS = 15_000  # a desktop's tray can come after the window, and go


class Tray(QSystemTrayIcon):
    def __init__(
        self, window: QWidget, session: Session, show: Callable[[], None], quit: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._show = show
        self.menu = QMenu(window)
        self.menu.addAction("Open Stableface", show)
        switch_all = session.sources.switch_all
        self._off = self.menu.addAction("Turn the cameras off", lambda: switch_all(on=False))
        self._on = self.menu.addAction("Turn the cameras on", lambda: switch_all(on=True))
        self.menu.addSeparator()
        self.menu.addAction("Quit", quit)
        self.setContextMenu(self.menu)
        self.activated.connect(self._activated)
        self._notified: Event | None = None  # Qt doesn't say which was clicked, so it is the last
        self.messageClicked.connect(lambda: session.notification_clicked.emit(self._notified))
        session.cameras_changed.connect(self._refresh)
        session.notified.connect(self._notify)
        self._timer = QTimer(self, interval=LOOK_MS)
        self._timer.timeout.connect(self._look_for_tray)
        self._refresh()

    def start(self) -> None:
        self.show()
        self._timer.start()
        self._look_for_tray()

    def stop(self) -> None:
        self._timer.stop()
        self.hide()

    def _notify(self, event: Event) -> None:
        self._notified = event
        # As the title, because Linux reads a notification's body as markup.
        self.showMessage(event.sentence, "", app_icon())

    def _look_for_tray(self) -> None:
        self._session.has_tray = self.isSystemTrayAvailable()
        if self._window.isHidden() and not self._session.has_tray:
            self._window.showMinimized()  # a camera is never on with no sign of it

    def _activated(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how is self.ActivationReason.Trigger:
            self._show()

    def _refresh(self) -> None:
        watching = self._session.sources.watching
        is_seen = len(watching) > len(self._session.sources.failed)
        self.setIcon(icon("watching") if is_seen else app_icon())
        self.setToolTip(f"Stableface: {cameras_in_words(self._session).lower()}")
        self._off.setVisible(bool(watching))
        self._on.setVisible(any(not each.on for each in self._session.settings.cameras))
