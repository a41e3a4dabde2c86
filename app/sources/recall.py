"""Remembering the window's source from one run to the next."""

from pathlib import Path

from app.sources.cameras import list_cameras
from app.sources.kinds import Camera, LiveSource, Stream, Video
from app.workspace.settings import Settings, change_settings


def remember(home: Path, source: LiveSource | None) -> Settings:
    match source:
        case Camera():
            known = [each for each in list_cameras() if each.index == source.index]
            camera = known[0] if known and not source.identity else source
            kind, text = "camera", camera.identity or str(camera.index)
        case Stream():
            kind, text = "stream" if source.label == source.url else "locked-stream", source.label
        case Video():
            kind, text = "video", str(source.path.absolute())
        case None:
            kind, text = "off", ""
    return change_settings(home, source_kind=kind, source=text)


def recall(settings: Settings) -> LiveSource | None:
    """The last source, or on a first run the first camera. A locked stream must be asked for."""
    match settings.source_kind:
        case "camera" if settings.source.isdecimal():
            return Camera(int(settings.source))
        case "camera":
            return Camera(0, settings.source.rsplit("|", 3)[0], settings.source)
        case "stream":
            return Stream(settings.source)
        case "video":
            return Video(settings.source)
        case "":
            return next(iter(list_cameras()), None)
    return None
