"""The Live page: the cameras in a grid with their names, or the reason why there is none."""

import sys
from datetime import datetime

from PySide6.QtCore import QProcess, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from stableface.app.gui.annotating import save_annotated_photo
from stableface.app.gui.launchers import ARGUMENTS
from stableface.app.gui.pages.live.here_panel import HerePanel
from stableface.app.gui.pages.live.playback import Playback
from stableface.app.gui.pages.live.welcome import Welcome
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import button
from stableface.app.gui.widgets.cameras.absent import NoCamera
from stableface.app.gui.widgets.cameras.dialogs import add_camera
from stableface.app.gui.widgets.cameras.grid import CameraGrid
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, stack
from stableface.app.sources.kinds import Video

MARGIN = 12


class LivePage(QWidget):
    full_screen_wanted = Signal()
    enrol_wanted = Signal()
    folder_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._picture_only = False
        self.grid = CameraGrid(session)
        self.playback = Playback(session)
        self.here = HerePanel(session)
        self.welcome = Welcome(self.enrol_wanted.emit, self.folder_wanted.emit)
        files = button("Use videos or photos…", self.enrol_wanted.emit)
        demo = [] if session.demo else [button("Try the demo", self._start_demo)]
        self.placeholder = NoCamera(session, files, *demo)
        self._stage = stack(self.placeholder, self.grid)

        self._add = button("Add a camera…", lambda: add_camera(self, session))
        self._off = button("Camera off", lambda: session.sources.switch_all(on=False))
        self._snapshot = button("Snapshot…", self.snapshot)
        sources = self._add, button("Open a video…", self.open_video), self._off
        full_screen = button("Full screen", self.full_screen_wanted.emit)
        self._tools = Panel(row(*sources, STRETCH, self._snapshot, full_screen, gap=6))
        pictures = column(self._stage, self.playback, self._tools, gap=8, grow=self._stage)
        self._layout = row(pictures, self.here, self.welcome, margin=MARGIN, gap=MARGIN)
        self.setLayout(self._layout)

        self.grid.face_clicked.connect(self.here.select)
        self.here.selected.connect(self.grid.mark)
        for signal in (session.cameras_changed, session.changed, session.ticked):
            signal.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.playback.fit(self.height())

    def picture_only(self, only: bool) -> None:
        self._picture_only = only
        self._tools.setHidden(only)
        self._layout.setContentsMargins(*[0 if only else MARGIN] * 4)
        self._refresh()

    def open_video(self) -> None:
        if path := dialogs.file_to_open(self, "Open a video", f"Videos ({dialogs.VIDEO_PATTERNS})"):
            self._session.sources.play(Video(str(path)))

    def snapshot(self) -> None:
        session = self._session
        feed = session.feed(session.selected)
        view = session.view(session.selected)
        frame, faces = (view.frame, view.faces) if view else (feed and feed.newest, ())
        name = f"Stableface {datetime.now():%Y-%m-%d %H.%M.%S}.png"
        if frame and (path := dialogs.file_to_save(self, "Save a snapshot", name, ".jpg", ".jpeg")):
            session.run(
                lambda _: save_annotated_photo(path, frame.picture, faces),
                lambda _: session.say(f"Saved {path}"),
            )

    def _refresh(self) -> None:
        session = self._session
        sources = session.sources
        feed = session.feed(session.selected)
        self._stage.setCurrentWidget(self.grid if sources.names else self.placeholder)
        self.playback.setVisible(self.playback.feed is not None and not self._picture_only)
        is_new = session.opened and not session.people
        self.here.setHidden(self._picture_only or is_new)
        self.welcome.setHidden(self._picture_only or not is_new)
        self._snapshot.setEnabled(bool(feed and feed.newest))
        self._add.setEnabled(session.opened)
        self._off.setVisible(bool(sources.watching))
        self._off.setText("Cameras off" if len(sources.watching) > 1 else "Camera off")

    def _start_demo(self) -> None:
        """In a process of its own, so that the user's gallery is out of its reach."""
        QProcess.startDetached(sys.executable, [*ARGUMENTS, "demo"])
        self._session.say("The demo opens in its own window in a few seconds.")
