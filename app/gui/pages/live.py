"""The Live page: the picture with its names, or the reason why there is none."""

import sys
from datetime import datetime

from PySide6.QtCore import QProcess, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.gui.pages.here_panel import HerePanel
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, Placeholder, button, column, panel, row
from app.gui.widgets.source_menu import SourceMenu
from app.gui.widgets.video_view import FacesView
from app.sources.annotating import save_annotated_photo
from app.sources.feed import State


class LivePage(QWidget):
    full_screen_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.video, self.here = FacesView(session), HerePanel(session)
        self.menu = SourceMenu(session, self)
        self._camera = button("Turn the camera on", self._use_camera, "primary")
        self._stream = button("Enter the address…", self.menu.choose_stream, "primary")
        self._demo = button("Try the demo", self._start_demo)
        self._demo.setHidden(session.demo)
        offers = self._camera, self._stream, button("Open a video…", self.menu.choose_file)
        self.placeholder = Placeholder("", "", *offers, self._demo)
        self._stage = QStackedWidget()
        for each in (self.placeholder, self.video):
            self._stage.addWidget(each)

        source = button("Source", lambda: None, "menu")
        source.setMenu(self.menu)
        self._snapshot = button("Snapshot…", self.snapshot)
        self._off = button("Camera off", lambda: session.use_source(None))
        full_screen = button("Full screen", self.full_screen_wanted.emit)
        self._tools = panel(row(source, self._off, STRETCH, self._snapshot, full_screen))
        self._layout = row(column(self._stage, self._tools), self.here, margin=16, gap=14)
        self.setLayout(self._layout)

        self.video.face_clicked.connect(self.here.select)
        self.here.selected.connect(lambda track: setattr(self.video, "selected", track))
        session.frame_arrived.connect(self._show_picture)
        for signal in (session.feed_changed, session.ticked):
            signal.connect(self._refresh)
        self._refresh()

    def picture_only(self, only: bool) -> None:
        self._tools.setHidden(only)
        self.here.setHidden(only)
        self._layout.setContentsMargins(*[0 if only else 16] * 4)

    def snapshot(self) -> None:
        session = self._session
        frame, faces = session.feed.newest if session.feed else None, session.faces
        name = f"Stableface {datetime.now():%Y-%m-%d %H.%M.%S}.png"
        if frame and (path := dialogs.file_to_save(self, "Save a snapshot", name)):
            session.jobs.submit(
                lambda _: save_annotated_photo(path, frame.picture, faces),
                lambda _: session.say(f"Saved {path}"),
            )

    def _show_picture(self) -> None:
        if self._stage.currentWidget() is not self.video:
            self._refresh()

    def _refresh(self) -> None:
        feed, cameras = self._session.feed, self.menu.cameras
        showing = bool(feed and feed.newest and feed.state is not State.FAILED)
        locked = not feed and self._session.settings.source_kind == "locked-stream"
        self._stage.setCurrentWidget(self.video if showing else self.placeholder)
        self._snapshot.setEnabled(showing)
        self._off.setEnabled(feed is not None)
        self._camera.setVisible(bool(cameras) and not feed and not locked)
        self._stream.setVisible(locked)
        if feed:
            waiting = feed.state in (State.OPENING, State.SLOW)
            self.placeholder.say("One moment" if waiting else "No picture", feed.message)
        elif locked:
            self.placeholder.say("The stream needs its password", "Stableface doesn't save it.")
        elif cameras or cameras is None:
            self.placeholder.say("The camera is off", "Nothing is being watched.")
        else:
            text = "Plug one in, drop a video on this window, or see the demo's generated faces."
            self.placeholder.say("No camera found", text)
            if self.isVisible() and not self.menu.isVisible():
                self.menu.look_for_cameras()

    def _use_camera(self) -> None:
        if self.menu.cameras:
            self._session.use_source(self.menu.cameras[0])

    def _start_demo(self) -> None:
        """In a process of its own, so that the user's gallery is out of its reach."""
        QProcess.startDetached(sys.executable, ["-P", "-m", "app", "demo"])
        self._session.say("The demo opens in its own window in a few seconds.")
