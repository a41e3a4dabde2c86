"""Opening the window from the command line."""

from contextlib import suppress

from stableface.app.cameras.saved import live_source
from stableface.app.cli.terminal import tell
from stableface.app.destinations.desktop import show_notification
from stableface.app.gui import launchers
from stableface.app.gui.system import check_desktop
from stableface.app.settings.file import load_settings
from stableface.app.sources.kinds import Photo, Video
from stableface.core.errors import StablefaceError
from stableface.models.folders import home_folder


def window(text: str | None, hidden: bool) -> None:
    source = None if text is None else live_source(load_settings(home_folder()), text).source
    if isinstance(source, Photo) or (isinstance(source, Video) and not source.path.is_file()):
        raise StablefaceError(
            f"{source.label} is no camera, video file or stream. "
            "For photos and folders, use `stableface identify`."
        )
    check_desktop()
    with suppress(OSError):
        launchers.upgrade()
    from stableface.app.gui.main import run

    if losses := " ".join(run(home_folder(), source, hidden=hidden)):
        tell(losses)
        with suppress(StablefaceError):  # a window seldom has a terminal
            show_notification(losses)
