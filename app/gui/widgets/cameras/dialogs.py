"""Adding a camera, and asking for its address or about its certificate."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from stableface.app.cameras.saved import find_camera
from stableface.app.gui.session import Session
from stableface.app.gui.theme import restyle
from stableface.app.gui.widgets.basics import label, named
from stableface.app.gui.widgets.dialogs import Question, text_field
from stableface.app.gui.widgets.layouts import Panel, Part, column
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.devices import list_cameras
from stableface.app.sources.feed import Feed
from stableface.app.sources.kinds import Camera, Stream
from stableface.app.sources.tls import UntrustedCertificate

TRIAL_MS = 50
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


class CameraQuestion(Question):
    """A stream is tried before it is saved. If it fails, all that was typed stays."""

    def __init__(self, parent: QWidget, title: str, text: str, action: str, *fields: Part) -> None:
        self._trial: Feed | None = None
        self.problem = label(role="warning")
        self.problem.setMinimumHeight(self.problem.fontMetrics().height())
        super().__init__(parent, title, text, *fields, self.problem, width=500)
        self._anyway = self.offer("Save anyway", self.save)
        self._anyway.hide()
        self.go = self.offer(action, self._try, "primary", closes=False)
        self._timer = QTimer(self, interval=TRIAL_MS)
        self._timer.timeout.connect(self._look)
        self.finished.connect(self._end_trial)

    @property
    def source(self) -> Camera | Stream:
        raise NotImplementedError

    def save(self) -> None:
        raise NotImplementedError

    def start_over(self, problem: str, may_go: bool) -> None:
        """After each change to a field."""
        self._end_trial()
        self._anyway.hide()
        self.go.setEnabled(may_go)
        self._tell(problem, "warning")

    def _try(self) -> None:
        if isinstance(self.source, Camera):  # it was listed a moment ago
            self._accept()
        elif self._trial is None:
            self._trial = Feed(self.source)
            self._timer.start()
            self._tell("Trying the address…", "muted")

    def _look(self) -> None:
        if (trial := self._trial) is None:
            self._timer.stop()
        elif trial.newest or trial.untrusted:  # its tile asks about the certificate
            self._accept()
        elif trial.down:
            self._tell(trial.message, "warning")
            self._anyway.show()
            self._end_trial()

    def _accept(self) -> None:
        self.accept()
        self.save()

    def _end_trial(self) -> None:
        if self._trial:
            self._trial.stop()
        self._trial = None

    def _tell(self, text: str, role: str) -> None:
        self.problem.setText(text)
        restyle(self.problem, role=role)
        self.fit()


class NewCamera(CameraQuestion):
    def __init__(self, parent: QWidget, session: Session, devices: Sequence[Camera]) -> None:
        taken = {each.source for each in session.settings.cameras}
        self._devices = [each for each in devices if not taken & {each.identity, str(each.index)}]
        self._session = session
        self.device = named(QComboBox(), "Camera")
        self.device.addItems([*(each.name for each in self._devices), "A network camera or stream"])
        self.address = text_field("Stream address", example=EXAMPLE)
        self.name = text_field("Name", example="Such as Door")
        self._stream = Panel(column(self.address, label(ABOUT_PASSWORDS, "muted"), gap=4))
        naming = column(label("Name", "strong"), self.name, gap=4)
        text = "Its name appears in attendance and in events."
        super().__init__(parent, "Add a camera", text, "Add", self.device, self._stream, naming)
        self.device.setVisible(bool(self._devices))
        for signal in (self.device.activated, self.address.textChanged, self.name.textChanged):
            signal.connect(self._check)
        self._check()
        (self.name if self._devices else self.address).setFocus()

    @property
    def source(self) -> Camera | Stream:
        index = self.device.currentIndex()
        if index < len(self._devices):
            return self._devices[index]
        return Stream(self.address.text().strip())

    def save(self) -> None:
        self._session.sources.add(self.name.text().strip(), self.source)

    def _check(self) -> None:
        name = self.name.text().strip()
        source = self.source
        no_address = isinstance(source, Stream) and "://" not in source.url
        taken = find_camera(self._session.settings, name)
        self._stream.setVisible(isinstance(source, Stream))
        problem = (
            "Another camera has that name." if taken else NO_ADDRESS * bool(no_address and name)
        )
        self.start_over(problem, bool(name) and not taken and not no_address)


class NewAddress(CameraQuestion):
    def __init__(self, parent: QWidget, session: Session, camera: SavedCamera) -> None:
        self._session = session
        self._camera = camera
        self.address = text_field("Stream address", "" if camera.locked else camera.source, EXAMPLE)
        text = f"The whole address of {camera.source}. {ABOUT_PASSWORDS}"
        super().__init__(parent, camera.name, text, "Save", self.address)
        self.go.setEnabled(not camera.locked)
        self.address.textChanged.connect(lambda typed: self.start_over("", "://" in typed))

    @property
    def source(self) -> Stream:
        typed = Stream(self.address.text().strip())
        is_same = typed.label == self._camera.source
        return replace(typed, certificate=self._camera.certificate) if is_same else typed

    def save(self) -> None:
        self._session.sources.add(self._camera.name, self.source)


def add_camera(parent: QWidget, session: Session) -> None:
    session.read(list_cameras, lambda devices: NewCamera(parent, session, devices).open())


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
