"""The icon in the system's tray, which shows when a camera is on."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from app.gui.session import Session
from app.gui.theme import app_icon, icon
from app.gui.widgets.footer import cameras_in_words


class Tray(QSystemTrayIcon):
    def __init__(
        self, window: QWidget, session: Session, show: Callable[[], None], quit: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._session = session
        self.menu = QMenu(window)
        self.menu.addAction("Open Stableface", show)
        self._off = self.menu.addAction("Turn the cameras off", lambda: self._switch(False))
        self._on = self.menu.addAction("Turn the cameras on", lambda: self._switch(True))
        self.menu.addSeparator()
        self.menu.addAction("Quit", quit)
        self.setContextMenu(self.menu)
        self.activated.connect(lambda how: how is self.ActivationReason.Trigger and show())
        self.messageClicked.connect(show)
        session.cameras_changed.connect(self._refresh)
        session.ticked.connect(self._look_for_tray)  # at login, it may come after the window
        # As the title, because Linux reads a notification's body as markup.
        session.notified.connect(lambda sentence: self.showMessage(sentence, "", app_icon()))
        self._refresh()

    def _look_for_tray(self) -> None:
        self._session.has_tray = self.isVisible() and self.isSystemTrayAvailable()

    def _switch(self, on: bool) -> None:
        for camera in self._session.settings.cameras:
            self._session.sources.change(camera.name, on=on)

    def _refresh(self) -> None:
        watching = bool(self._session.sources.watching)
        self.setIcon(icon("watching") if watching else app_icon())
        self.setToolTip(f"Stableface: {cameras_in_words(self._session).lower()}")
        self._off.setVisible(watching)
        self._on.setVisible(any(not each.on for each in self._session.settings.cameras))
