"""Under a video file: pause, and the timeline, which fills in as the file is looked through."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from stableface.app.gui.jobs import Job
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button
from stableface.app.gui.widgets.layouts import column, row, scrolling
from stableface.app.gui.widgets.timeline import LANE, Timeline
from stableface.app.recognition.timeline import scan
from stableface.app.sources.feed import Feed
from stableface.app.sources.kinds import Video
from stableface.app.sources.videos import VideoFile
from stableface.core.progress import Progress
from stableface.core.tracks.presence import Visit
from stableface.models.gallery.snapshot import Snapshot

SHARE = 0.16  # of the page's height, whoever is found: the picture must not jump as they are


@dataclass(frozen=True)
class Scan:
    video: Video
    snapshot: Snapshot
    strictness: str


class Playback(QWidget):
    _found = Signal(object, float, object)  # which scan, how far it has come, and the visits

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._scanned: Scan | None = None
        self.timeline = Timeline()
        self._pause = button("Pause", self.toggle)
        self._pause.setFixedWidth(76)
        layout = row(self._pause, scrolling(column(self.timeline)), gap=12)
        layout.setAlignment(self._pause, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.timeline.sought.connect(self._seek)
        self._found.connect(self._show_visits)
        session.frame_arrived.connect(self._show_position)
        for signal in (session.cameras_changed, session.ticked):
            signal.connect(self._keep_scan_current)

    @property
    def feed(self) -> Feed | None:
        """The video file's, while it is on the page."""
        sources = self._session.sources
        return self._session.feed(sources.video) if sources.alone in (None, sources.video) else None

    def fit(self, page_height: int) -> None:
        """Half a lane shows that there are more below."""
        self.setFixedHeight(max(3, int(SHARE * page_height / LANE)) * LANE + LANE // 2)

    def toggle(self) -> None:
        if feed := self.feed:
            feed.player.pause(not feed.player.paused)
            self._show_position()

    def _seek(self, seconds: float) -> None:
        if feed := self.feed:
            feed.player.seek(seconds)
            self.timeline.show_position(seconds, feed.player.duration)

    def _show_position(self) -> None:
        if feed := self.feed:
            self._pause.setText("Play" if feed.player.paused else "Pause")
            self.timeline.show_position(feed.player.position, feed.player.duration)

    def _keep_scan_current(self) -> None:
        """An edit of the gallery changes who is in the video. The live names come first."""
        session = self._session
        name = session.sources.video
        feed = session.feed(name)
        snapshot = session.workspace.snapshot
        wanted = None
        if feed and snapshot and snapshot.ids and isinstance(feed.source, Video):
            wanted = Scan(feed.source, snapshot, session.settings.strictness)
        if wanted == self._scanned:
            return
        if self._job:
            self._job.cancel()
        self._scanned = None
        self.timeline.note = "Looking for enrolled people…" if wanted else ""
        self.timeline.show_people({}, 0)
        if wanted and session.view(name):
            self._scanned = wanted
            self._job = session.scans.submit(partial(self._scan, wanted), self._end, self._end)

    def _scan(self, which: Scan, progress: Progress) -> None:
        file = VideoFile(which.video.path)
        for seconds, visits in scan(file.frames(), which.snapshot, which.strictness):
            progress("Looking through the video", seconds, file.seconds)
            self._found.emit(which, seconds, visits)

    def _end(self, problem: str | None) -> None:
        self.timeline.note = problem or "Nobody who is enrolled appears."
        self.timeline.update()

    def _show_visits(self, which: Scan, seconds: float, visits: Sequence[Visit]) -> None:
        if which is not self._scanned:
            return
        names = dict(zip(which.snapshot.ids, which.snapshot.names, strict=True))
        lanes: dict[str, list[tuple[float, float]]] = {}
        for visit in sorted(visits, key=lambda each: each.first):
            lanes.setdefault(names[visit.person], []).append((visit.first, visit.last))
        self.timeline.show_people(lanes, seconds)
