"""Naming the faces in photos and video files, for the commands and the API alike."""

from collections.abc import Generator

from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import View
from stableface.app.sources.kinds import NamedSource, Photo
from stableface.app.sources.photos import open_photo
from stableface.app.sources.videos import VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Tell
from stableface.models.faces.frames import Frame


def photo_view(workspace: Workspace, named: NamedSource, tell: Tell) -> View:
    assert isinstance(named.source, Photo)
    picture, size = open_photo(named.source, tell)
    faces = _recogniser(workspace, named).photo(picture)
    return View(named.name, Frame(picture), faces, size)


def video_views(workspace: Workspace, named: NamedSource, file: VideoFile) -> Generator[View]:
    """Of every frame, however long that takes."""
    recogniser = _recogniser(workspace, named)
    for frame in file.frames():
        recogniser.use(workspace.ready_snapshot, workspace.settings.strictness)
        recogniser.ignore(named.zones)
        faces = recogniser.frame(frame)
        yield View(named.name, frame, faces, passers_by=recogniser.passers_by())


def _recogniser(workspace: Workspace, named: NamedSource) -> Recogniser:
    return Recogniser(workspace.ready_snapshot, workspace.settings.strictness, named.is_checked)
