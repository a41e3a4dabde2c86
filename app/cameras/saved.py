"""Cameras with names, kept in the settings for the window and the command line alike."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from stableface.app.settings import passwords
from stableface.app.settings.schema import Rotation, SavedCamera, Settings
from stableface.app.sources import kinds
from stableface.app.sources.devices import plugged_in
from stableface.app.sources.kinds import Camera, LiveSource, NamedSource, Stream, Video
from stableface.app.sources.streams import check_scheme
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.urls import safe_url
from stableface.core.words import plural
from stableface.core.zones import Zone
from stableface.models.gallery.names import checked_name, name_key

Replacement = tuple[SavedCamera | None, SavedCamera | None]  # the old and the new


def sources_meant(settings: Settings, text: str, liveness: bool | None = None) -> list[NamedSource]:
    """What a SOURCE stands for: a saved camera, the files of a folder, or itself."""
    saved = saved_camera_meant(settings, text)
    found = [as_named(saved)] if saved else map(NamedSource.of, kinds.expand_source(text))
    return [each if liveness is None else each._replace(liveness=liveness) for each in found]


def live_source(settings: Settings, text: str) -> NamedSource:
    """The same where only one source will do, so that a folder isn't searched."""
    saved = saved_camera_meant(settings, text)
    return as_named(saved) if saved else NamedSource.of(kinds.parse_source(text))


def saved_camera_meant(settings: Settings, text: str) -> SavedCamera | None:
    """A file or folder goes before a camera of its name."""
    saved = find_camera(settings, text)
    return saved if saved and not Path(text).exists() else None


def as_named(saved: SavedCamera) -> NamedSource:
    liveness = None if saved.liveness else False
    return NamedSource(saved.name, source_of(saved), saved.rotate, liveness, saved.ignore)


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
            return Stream(saved.source, unlock if saved.locked else None, saved.certificate)
        case "video":
            return Video(saved.source)


def summary(saved: SavedCamera) -> str:
    notes = {
        "with a password": saved.locked,
        "with a trusted certificate": saved.certificate,
        f"turned {saved.rotate}°": saved.rotate,
        "no liveness check": not saved.liveness,
        f"{plural(len(saved.ignore), 'zone')} ignored": saved.ignore,
    }
    parts = [source_of(saved).label, *(note for note, applies in notes.items() if applies)]
    return ", ".join(parts)


def save_camera(
    workspace: Workspace,
    name: str,
    source: LiveSource,
    rotate: Rotation = 0,
    liveness: bool = True,
    certificate: str = "",
    ignore: tuple[Zone, ...] = (),
) -> str | None:
    """Takes the place of a camera of that name. Returns a warning if its password can't be kept."""
    name = _checked(name)
    warning = None
    match source:
        case Camera():
            new = SavedCamera(name, "camera", saved_form(source))
        case Stream():
            check_scheme(source)
            url = source.address()
            new = SavedCamera(name, "stream", source.label, locked=url != source.label)
            warning = passwords.keep(_purpose(new), new.source, url) if new.locked else None
        case Video():
            new = SavedCamera(name, "video", str(source.path.absolute()))
    new = replace(new, rotate=rotate, liveness=liveness, certificate=certificate, ignore=ignore)
    _put(workspace, lambda settings: (find_camera(settings, name), new))
    return warning


def saved_form(source: Camera | Stream) -> str:
    """The same for one camera, whether it is given by its name, its number or its address."""
    if isinstance(source, Stream):
        return source.label
    device = plugged_in(source) or source
    return device.identity or str(device.index)


def change_camera(workspace: Workspace, name: str, **fields: Any) -> None:
    def change(settings: Settings) -> Replacement:
        old = _saved_as(settings, name)
        turn = fields.get("rotate", old.rotate) - old.rotate
        turned = replace(old, ignore=tuple(zone.turned(turn) for zone in old.ignore))
        return old, replace(turned, **fields)

    _put(workspace, change)


def rename_camera(workspace: Workspace, name: str, to: str) -> None:
    def rename(settings: Settings) -> tuple[SavedCamera, SavedCamera]:
        old = _saved_as(settings, name)
        new = replace(old, name=_checked(to))
        if find_camera(settings, to) not in (None, old):
            raise StablefaceError(f"Another camera is called {new.name}. Choose another name.")
        return old, new

    old, new = rename(workspace.settings)
    if old.locked:  # before the settings are locked, as the keyring may ask and wait
        with suppress(StablefaceError):  # there is no password to move
            passwords.keep(_purpose(new), new.source, passwords.fetch(_purpose(old), old.source))
    _put(workspace, rename)


def remove_camera(workspace: Workspace, name: str) -> None:
    _put(workspace, lambda settings: (_saved_as(settings, name), None))


def _put(workspace: Workspace, choose: Callable[[Settings], Replacement]) -> None:
    """The new camera takes the place of the old, whose password goes unless it is still in use."""
    old = new = None

    def edit(settings: Settings) -> Settings:
        nonlocal old, new
        old, new = choose(settings)
        cameras = settings.cameras
        changed = [new if each == old else each for each in cameras] if old else [*cameras, new]
        return replace(settings, cameras=tuple(filter(None, changed)), cameras_chosen=True)

    workspace.edit_settings(edit)
    in_use = new and old and new.locked and (new.name, new.source) == (old.name, old.source)
    if old and old.locked and not in_use:
        passwords.forget(_purpose(old), old.source)


def _saved_as(settings: Settings, name: str) -> SavedCamera:
    if saved := find_camera(settings, name):
        return saved
    raise StablefaceError(f"No camera is saved as {safe_url(name)}. See `stableface cameras`.")


def _checked(name: str) -> str:
    if "://" in name or not name.strip():
        raise StablefaceError("A camera needs a name, such as Door, apart from its address.")
    return checked_name(name)


def _purpose(saved: SavedCamera) -> str:
    return passwords.for_camera(saved.name)
