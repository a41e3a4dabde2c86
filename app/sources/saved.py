"""Cameras with names, kept in the settings for the window and the command line alike."""

from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from app.sources.cameras import plugged_in
from app.sources.kinds import Camera, LiveSource, Source, Stream, Video, parse_source
from app.workspace import passwords
from app.workspace.settings import SavedCamera, Settings
from app.workspace.workspace import Workspace
from core.errors import StablefaceError
from core.urls import safe_url
from models.gallery.names import checked_name, name_key

Rotation = Literal[0, 90, 180, 270]


class NamedSource(NamedTuple):
    name: str
    source: Source
    rotation: int = 0
    liveness: bool | None = None  # None for what is usual with its kind


def named_source(settings: Settings, text: str) -> NamedSource:
    """What a SOURCE on the command line stands for. A file goes before a camera of its name."""
    saved = find_camera(settings, text)
    if saved and not Path(text).exists():
        return as_named(saved)
    source = parse_source(text)
    return NamedSource(source.label, source)


def as_named(saved: SavedCamera) -> NamedSource:
    return NamedSource(
        saved.name, source_of(saved), saved.rotate, None if saved.liveness else False
    )


def find_camera(settings: Settings, name: str) -> SavedCamera | None:
    return next((each for each in settings.cameras if name_key(each.name) == name_key(name)), None)


def source_of(saved: SavedCamera) -> LiveSource:
    """Never waits: a password is fetched when the stream is opened."""
    match saved.kind:
        case "camera" if saved.source.isdecimal():
            return Camera(int(saved.source))
        case "camera":
            return Camera(0, saved.source.rsplit("|", 3)[0], saved.source)
        case "stream":
            unlock = partial(passwords.fetch, _purpose(saved), saved.source)
            return Stream(saved.source, unlock if saved.locked else None)
        case "video":
            return Video(saved.source)


def save_camera(
    workspace: Workspace, name: str, source: LiveSource, rotate: Rotation = 0, liveness: bool = True
) -> str | None:
    """Takes the place of a camera of that name. Returns a warning if its password can't be kept."""
    name, warning = checked_name(name), None
    if "://" in name:
        raise StablefaceError("A camera's name can't be a URL. Give a name, and then the address.")
    match source:
        case Camera():
            device = plugged_in(source) or source
            new = SavedCamera(name, "camera", device.identity or str(device.index))
        case Stream():
            url = source.address()
            new = SavedCamera(name, "stream", source.label, locked=url != source.label)
            warning = passwords.keep(_purpose(new), new.source, url) if new.locked else None
        case Video():
            new = SavedCamera(name, "video", str(source.path.absolute()))
    new = replace(new, rotate=rotate, liveness=liveness)
    cameras, old = workspace.settings.cameras, find_camera(workspace.settings, name)
    changed = [new if each is old else each for each in cameras] if old else [*cameras, new]
    workspace.change_settings(cameras=tuple(changed), cameras_chosen=True)
    if old and old.locked and (old.name, old.source, True) != (new.name, new.source, new.locked):
        passwords.forget(_purpose(old), old.source)
    return warning


def remove_camera(workspace: Workspace, name: str) -> None:
    old = find_camera(workspace.settings, name)
    if old is None:
        raise StablefaceError(f"No camera is saved as {safe_url(name)}. See `stableface cameras`.")
    kept = tuple(each for each in workspace.settings.cameras if each != old)
    workspace.change_settings(cameras=kept, cameras_chosen=True)
    if old.locked:
        passwords.forget(_purpose(old), old.source)


def _purpose(saved: SavedCamera) -> str:
    return f"camera {saved.name}"
