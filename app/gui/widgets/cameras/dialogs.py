"""Adding a camera, and asking for its address or about its certificate."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from stableface.app.cameras.saved import find_camera
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import label, named
from stableface.app.gui.widgets.dialogs import Question, text_field
from stableface.app.gui.widgets.layouts import Panel, column
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.devices import list_cameras
from stableface.app.sources.kinds import Camera, Stream
from stableface.app.sources.tls import UntrustedCertificate

EXAMPLE = "rtsp://user:password@camera.local/live"
ABOUT_PASSWORDS = "A password goes to the system's keyring, never into Stableface's files."
NO_ADDRESS = "A stream's address starts with rtsp:// or http://."
OWN_CERTIFICATE = (
    "Many cameras sign their own. Trust it if this is your camera, on a network that you know: "
    "whoever holds it gets the camera's password."
)
CHANGED_CERTIFICATE = (
    "A reset or an update can change it, but so can a device that poses as the camera to get its "
    "password. Compare the fingerprint with the one on the camera's own page."
)


class NewCamera(Question):
    def __init__(self, parent: QWidget, session: Session, devices: Sequence[Camera]) -> None:
        taken = {each.source for each in session.settings.cameras}
        self._devices = [each for each in devices if not taken & {each.identity, str(each.index)}]
        self._session = session
        self.device = named(QComboBox(), "Camera")
        self.device.addItems([*(each.name for each in self._devices), "A network camera or stream"])
        self.address = text_field("Stream address", example=EXAMPLE)
        self.name = text_field("Name", example="Such as Door")
        self._problem = label(role="warning")
        self._problem.setMinimumHeight(self._problem.fontMetrics().height())
        self._stream = Panel(column(self.address, label(ABOUT_PASSWORDS, "muted"), gap=4))
        naming = column(label("Name", "strong"), self.name, gap=4)
        text = "Its name appears in attendance and in events."
        fields = self.device, self._stream, naming, self._problem
        super().__init__(parent, "Add a camera", text, *fields, width=500)
        self._go = self.offer("Add", self._add, "primary")
        for signal in (self.device.activated, self.address.textChanged, self.name.textChanged):
            signal.connect(self._check)
        self.device.activated.connect(self.fit)
        self._check()
        (self.name if self._devices else self.address).setFocus()

    @property
    def _source(self) -> Camera | Stream:
        index = self.device.currentIndex()
        if index < len(self._devices):
            return self._devices[index]
        return Stream(self.address.text().strip())

    def _check(self) -> None:
        name = self.name.text().strip()
        source = self._source
        no_address = isinstance(source, Stream) and "://" not in source.url
        taken = find_camera(self._session.settings, name)
        self._stream.setVisible(isinstance(source, Stream))
        self._problem.setText(
            "Another camera has that name." if taken else NO_ADDRESS * bool(no_address and name)
        )
        self._go.setEnabled(bool(name) and not taken and not no_address)

    def _add(self) -> None:
        self._session.sources.add(self.name.text().strip(), self._source)


def add_camera(parent: QWidget, session: Session) -> None:
    session.read(list_cameras, lambda devices: NewCamera(parent, session, devices).open())


def ask_address(parent: QWidget, session: Session, camera: SavedCamera) -> None:
    field = text_field("Stream address", "" if camera.locked else camera.source, EXAMPLE)
    text = f"The whole address of {camera.source}. {ABOUT_PASSWORDS}"
    question = Question(parent, camera.name, text, field, width=500)
    save = partial(session.sources.add, camera.name)
    go = question.ask("Save", lambda: save(Stream(field.text().strip())))
    go.setEnabled(not camera.locked)
    field.textChanged.connect(lambda typed: go.setEnabled("://" in typed))


def ask_to_trust(
    parent: QWidget, session: Session, camera: str, refusal: UntrustedCertificate
) -> None:
    advice = CHANGED_CERTIFICATE if refusal.changed else OWN_CERTIFICATE
    halves = refusal.fingerprint[:47], refusal.fingerprint[48:]
    fingerprint = column(label("SHA-256 fingerprint", "strong"), label("\n".join(halves)), gap=4)
    title = f"Trust the certificate of {camera}?"
    question = Question(parent, title, f"{refusal.cause} {advice}", fingerprint, width=500)
    trust = partial(session.sources.change, camera, certificate=refusal.fingerprint)
    question.ask("Trust it", trust, "danger")
