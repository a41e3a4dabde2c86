"""Watching a live source: the Recogniser, kept in step with the gallery and the settings."""

from datetime import UTC, datetime

from app.live.recogniser import Recogniser, SeenFace
from app.sources.frames import Frame
from app.workspace.settings import load_settings
from core.progress import Progress, unwatched
from models.engines.engine import Engine, load_engine
from models.gallery.gallery import Gallery
from models.gallery.sightings import VisitLog
from models.gallery.snapshot import load_snapshot

CHECK_SECONDS = 0.2


class Watch:
    def __init__(
        self,
        gallery: Gallery,
        engine: Engine,
        source: str,
        progress: Progress = unwatched,
        keep_samples: bool = False,
    ) -> None:
        self._gallery, self._progress, self._keep_samples = gallery, progress, keep_samples
        self._visits = VisitLog(gallery, source)
        self._settings = load_settings(gallery.folder)
        self._checked_at = 0.0
        self.recogniser = self._new_recogniser(engine)

    def see(self, frame: Frame) -> list[SeenFace]:
        if abs(frame.time - self._checked_at) >= CHECK_SECONDS:
            self._checked_at = frame.time
            self._catch_up()
        faces = self.recogniser.frame(frame.picture, frame.time)
        if self._settings.sightings:
            self._visits.note([face.person for face in faces if face.person], datetime.now(UTC))
        return faces

    def close(self) -> None:
        self._visits.close()

    def _new_recogniser(self, engine: Engine) -> Recogniser:
        snapshot = load_snapshot(self._gallery, engine, self._progress)
        return Recogniser(engine, snapshot, self._settings.strictness, self._keep_samples)

    def _catch_up(self) -> None:
        """With edits by this process or another."""
        self._settings = load_settings(self._gallery.folder)
        self.recogniser.strictness = self._settings.strictness
        if not self._settings.sightings:
            self._visits.close()
        if self._gallery.revision == self.recogniser.snapshot.revision:
            return
        name = self._gallery.engine
        if name and name != self.recogniser.engine.name:
            self.recogniser = self._new_recogniser(load_engine(name, download=False))
        else:
            self.recogniser.use(
                load_snapshot(self._gallery, self.recogniser.engine, self._progress)
            )
