"""Choosing what the window watches."""

from PySide6.QtWidgets import QMenu, QWidget

from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import literal
from app.sources.cameras import list_cameras
from app.sources.kinds import Camera, Stream, Video


class SourceMenu(QMenu):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._owner = session, parent
        self.cameras: list[Camera] | None = None  # until they have been looked for
        self._first = self.addSeparator()
        self.addAction("Video file…", self.choose_file)
        self.addAction("Stream address…", self.choose_stream)
        self.addSeparator()
        self.addAction("Camera off", lambda: session.use_source(None))
        self.aboutToShow.connect(self.look_for_cameras)
        self.look_for_cameras()

    def look_for_cameras(self) -> None:
        self._session.reads.submit(lambda _: list_cameras(), self._list)

    def _list(self, cameras: list[Camera]) -> None:
        self.cameras, feed = cameras, self._session.feed
        for action in self.actions()[: self.actions().index(self._first)]:
            action.deleteLater()
            self.removeAction(action)
        for camera in cameras:
            action = self.addAction(literal(camera.name))
            action.triggered.connect(lambda _=False, to=camera: self._session.use_source(to))
            action.setCheckable(True)
            action.setChecked(feed is not None and feed.source.label == camera.label)
            self.insertAction(self._first, action)
        if not cameras:
            nothing = self.addAction("No camera found")
            nothing.setEnabled(False)
            self.insertAction(self._first, nothing)

    def choose_file(self) -> None:
        kinds = f"Videos ({dialogs.VIDEO_PATTERNS})"
        if path := dialogs.file_to_open(self._owner, "Open a video", kinds):
            self._session.use_source(Video(str(path)))

    def choose_stream(self) -> None:
        settings = self._session.settings
        last = settings.source if settings.source_kind.endswith("stream") else ""
        text = "Such as rtsp://user:password@camera.local/live. A password is never saved."
        dialogs.ask_text(self._owner, "Stream address", text, last, "Open", self._open_stream)

    def _open_stream(self, url: str) -> None:
        if "://" in url:
            self._session.use_source(Stream(url.strip()))
        else:
            self._session.say("That is no stream address. It starts with rtsp:// or http://.")
