from app.cli.terminal import say, tell
from app.gui.system import check_desktop
from app.sources.cameras import list_cameras
from app.sources.kinds import Photo, Video, parse_source
from core.errors import StablefaceError
from models.folders import home_folder


def window(text: str | None, hidden: bool) -> None:
    source = None if text is None else parse_source(text)
    if isinstance(source, Photo) or (isinstance(source, Video) and not source.path.is_file()):
        raise StablefaceError(
            f"{source.label} is no camera, video file or stream. "
            "For photos and folders, use `stableface identify`."
        )
    check_desktop()
    from app.gui.main import run

    run(home_folder(), source)


def cameras() -> None:
    found = list_cameras()
    for camera in found:
        say(f"{camera.index}  {camera.name}")
    if not found:
        tell("No camera was found. Plug one in, or use a video file or `stableface demo`.")
