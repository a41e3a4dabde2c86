"""In place of the picture while no camera is on: why, and the ways on."""

from PySide6.QtWidgets import QPushButton

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import Placeholder, button
from stableface.app.gui.widgets.cameras.dialogs import NewCamera
from stableface.app.sources.devices import list_cameras
from stableface.app.sources.kinds import Camera

NONE_FOUND = "Plug one in, or add a network camera's stream. Videos and photos work without one."


class NoCamera(Placeholder):
    def __init__(self, session: Session, *without_one: QPushButton) -> None:
        """`without_one` are further ways on, for a computer that has no camera."""
        self._session = session
        self._devices: list[Camera] | None = None  # until they have been looked for
        self._looking = False
        self._without_one = without_one
        self._on = button("Turn the camera on", self._turn_on, "primary")
        self._stream = button("Add a stream…", lambda: NewCamera(self, session, []).open())
        super().__init__("", "", self._on, self._stream, *without_one)
        for signal in (session.changed, session.ticked):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        has_one = bool(self._devices or session.sources.saved)
        self._on.setVisible(has_one and session.opened)
        self._stream.setEnabled(session.opened)
        for each in (self._stream, *self._without_one):
            each.setVisible(not has_one)
        if self._devices is None or has_one:
            self.say("No camera is on", "Nothing is being watched.")
        else:
            self.say("No camera found", NONE_FOUND)
        if self.isVisible() and not self._looking:
            self._looking = True
            session.read(list_cameras, self._found)

    def _found(self, devices: list[Camera]) -> None:
        self._devices = devices
        self._refresh()
        self._looking = False

    def _turn_on(self) -> None:
        sources = self._session.sources
        if sources.saved:
            sources.change(sources.saved[0].name, on=True)
        elif self._devices:
            sources.use(self._devices[0])
