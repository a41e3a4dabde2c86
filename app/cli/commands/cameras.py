from stableface.app.cameras.saved import (
    Rotation,
    find_camera,
    remove_camera,
    save_camera,
    source_of,
)
from stableface.app.cli.terminal import confirm, say, tell
from stableface.app.settings.file import SavedCamera, load_settings
from stableface.app.sources.devices import list_cameras
from stableface.app.sources.kinds import Photo, Stream, Video, parse_source
from stableface.app.sources.streams import certificate_to_trust
from stableface.app.sources.videos import VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.models.folders import home_folder


def list_all() -> None:
    found, saved = list_cameras(), load_settings(home_folder()).cameras
    for camera in found:
        say(f"{camera.index}  {camera.name}")
    for each in saved:
        say(_described(each))
    if not found and not saved:
        tell("No camera was found. Plug one in, or use a video file or `stableface demo`.")


def add(name: str, text: str, rotate: Rotation, liveness: bool, trust: bool, yes: bool) -> None:
    source = parse_source(text)
    if isinstance(source, Photo):  # the text isn't repeated: it may be a URL without its scheme
        raise StablefaceError(
            "That is no camera. Give its number, a URL such as rtsp://HOST/PATH, or a video file."
        )
    if isinstance(source, Video):
        VideoFile(source.path)  # refuses what it can't read
    with Workspace(home_folder()) as workspace:
        if old := find_camera(workspace.settings, name):
            confirm(f"Replace the saved camera {_described(old)}?", yes)
        certificate = certificate_to_trust(source) if trust and isinstance(source, Stream) else ""
        if warning := save_camera(workspace, name, source, rotate, liveness, certificate):
            tell(warning)
    say(f"Saved the camera {name.strip()}.")
    if certificate:
        tell(f"Its certificate is now trusted. The SHA-256 fingerprint is {certificate}.")
    elif trust:
        tell("It opens as it is, so there is no certificate to remember.")


def remove(name: str) -> None:
    with Workspace(home_folder()) as workspace:
        remove_camera(workspace, name)
    say(f"Removed the camera {name.strip()}.")


def _described(saved: SavedCamera) -> str:
    notes = {
        "with a password": saved.locked,
        "with a trusted certificate": saved.certificate,
        f"turned {saved.rotate}°": saved.rotate,
        "no liveness check": not saved.liveness,
    }
    parts = [source_of(saved).label, *(note for note, applies in notes.items() if applies)]
    return f"{saved.name}: {', '.join(parts)}"
