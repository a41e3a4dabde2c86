"""The window's last line: what is running, and what needs the user."""

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from stableface.app.destinations.dispatcher import TITLES
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import button, label, plain_tip
from stableface.app.gui.widgets.layouts import Panel, row
from stableface.app.gui.widgets.strips import FOOTER_HEIGHT, Strip
from stableface.core.progress import Progress
from stableface.core.words import plural
from stableface.models.engines.networks import adopt
from stableface.models.engines.table import DEFAULT_ENGINE, FALLBACK_ENGINE

FELL_BACK = (
    "The face networks couldn't be fetched, so the built-in engine is at work. "
    "It is much less accurate."
)


def cameras_in_words(session: Session) -> str:
    failed = len(session.sources.failed)
    count = len(session.sources.watching) - failed
    on = f"{plural(count, 'camera')} on" if count else "No camera is on"
    return f"{on}, {failed} not working" if failed else on


class SetupStrip(Strip):
    """When recognition isn't what it should be: why, and the ways on."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self._shown = ""
        self._upgrade = button("Upgrade", lambda: session.switch_engine(DEFAULT_ENGINE), "primary")
        self._again = button("Try again", lambda: session.start(session.last_first), "primary")
        self._folder = button("Use a folder…", self.use_folder)
        self._classic = button(
            "Use the built-in engine", lambda: session.switch_engine(FALLBACK_ENGINE)
        )
        home = QUrl.fromLocalFile(session.workspace.home)
        self._home = button("Open the data folder", lambda: QDesktopServices.openUrl(home))
        ways = self._upgrade, self._again, self._folder, self._classic, self._home
        super().__init__(parent, *ways, button("Not now", lambda: self.hide(), "quiet"))
        session.changed.connect(self._refresh)

    @property
    def problem(self) -> str:
        return self._session.start_error or self._session.workspace.trouble

    @property
    def offers_upgrade(self) -> bool:
        return self._session.workspace.fell_back and not self._session.starting

    def use_folder(self) -> None:
        def work(progress: Progress) -> None:
            assert folder
            adopt(folder)
            self._session.workspace.switch_engine(DEFAULT_ENGINE, progress)

        if folder := dialogs.folder_to_open(self, "The folder with the networks' files"):
            self._session.start(work)

    def reopen(self) -> None:
        self._shown = ""
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        problem = self.problem
        message = problem or FELL_BACK * self.offers_upgrade
        if message == self._shown:
            return
        self._shown = message
        engine_failed = bool(session.start_error) and session.opened
        self._upgrade.setHidden(bool(problem))
        self._again.setVisible(bool(session.start_error))
        self._folder.setVisible(engine_failed or not problem)
        self._classic.setVisible(engine_failed and session.engine is None)
        self._home.setVisible(bool(problem) and not engine_failed)
        if message:
            self.say(message, error=bool(problem))
        else:
            self.hide()


class Footer(Panel):
    destinations_wanted = Signal()

    def __init__(self, session: Session, setup: SetupStrip) -> None:
        super().__init__(role="footer")
        self._session = session
        self._setup = setup
        self.setFixedHeight(FOOTER_HEIGHT)
        self.status = label(role="muted", wrap=False)
        self.failing = button("", self.destinations_wanted.emit, "alert")
        self._problem = button("Something needs attention", setup.reopen, "alert")
        self._upgrade = button("Upgrade recognition…", setup.reopen, "link")
        parts = self.status, self.failing, self._problem, self._upgrade
        self.setLayout(row(*parts, margin=(14, 0, 14, 0), gap=18, grow=self.status))
        for signal in (session.changed, session.cameras_changed, session.failures_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        failures = session.failures
        engine = f"{session.engine.name} engine" if session.engine else "recognition isn't ready"
        parts = [cameras_in_words(session), engine]
        if session.demo:
            parts.append("demo: whoever you enrol here is gone when the window closes")
        self.status.setText("  ·  ".join(parts))
        names = [TITLES[channel] for channel in failures]
        which = names[0] if len(names) == 1 else plural(len(names), "destination")
        self.failing.setText(f"{which} failed")
        self.failing.setToolTip(plain_tip("\n".join(failures.values())))
        self.failing.setVisible(bool(failures))
        self._problem.setVisible(bool(self._setup.problem))
        self._upgrade.setVisible(self._setup.offers_upgrade)
