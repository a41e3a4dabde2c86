"""Under a camera that names nobody, as its check for photos lacks the network: the ways on."""

from PySide6.QtCore import Qt

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, label
from stableface.app.gui.widgets.dialogs import Question, folder_to_open
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row
from stableface.core.progress import ignore
from stableface.models.engines.liveness import CheckUnavailable
from stableface.models.engines.networks import LIVENESS, adopt, may_download

LACKING = "Nobody is named or enrolled here: the check for photos and screens lacks its network."


class CheckNotice(Panel):
    def __init__(self, session: Session, camera: str | None = None) -> None:
        super().__init__(role="error")
        self._session = session
        self.camera = camera
        self._text = label(LACKING)
        self._get = button("Get the network…", self._ask)
        offers = row(self._get, button("Go on without the check", self._waive), STRETCH)
        self.setLayout(column(self._text, offers, margin=8, gap=6))
        self.hide()
        session.ticked.connect(self.refresh)

    @property
    def lack(self) -> CheckUnavailable | None:
        worker = self._session.worker(self.camera)
        return worker.lacking_check if worker else None

    def refresh(self) -> None:
        downloading = self._session.cameras.download.is_running
        self.setVisible(self.lack is not None)
        self._get.setEnabled(not downloading)
        self._text.setText(f"{LACKING} Downloading it…" if downloading else LACKING)

    def _ask(self) -> None:
        if (lack := self.lack) is None:
            return
        question = Question(self, "Get the network", lack.cause, width=560)
        question.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        question.offer("Use a folder…", self._use_folder)
        if self._session.workspace.download and may_download():
            question.offer("Download it", self._session.cameras.download.start, "primary")
        question.open()

    def _use_folder(self) -> None:
        if folder := folder_to_open(self.window(), "The folder with the network's file"):
            self._session.run(lambda _: adopt(folder, [LIVENESS]), ignore)

    def _waive(self) -> None:
        if self.camera:
            self._session.stop_checking(self.camera)
