from typing import Literal

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import confirm, say, tell
from stableface.core.errors import StablefaceError


@program.group(invoke_without_command=True)
@click.pass_context
def cameras(context: click.Context) -> None:
    """List the cameras, or save one under a name."""
    if context.invoked_subcommand:
        return
    from stableface.app.cameras.saved import summary
    from stableface.app.settings.file import load_settings
    from stableface.app.sources.devices import list_cameras
    from stableface.models.folders import home_folder

    lines = [f"{each.index}  {each.name}" for each in list_cameras()]
    lines += [f"{each.name}: {summary(each)}" for each in load_settings(home_folder()).cameras]
    for line in lines:
        say(line)
    if not lines:
        tell("No camera was found. Plug one in, or use a video file or `stableface demo`.")


@cameras.command("add")
@click.argument("name")
@click.argument("address", metavar="SOURCE")
@click.option("--rotate", type=click.Choice([90, 180, 270]), help="Turn its picture clockwise.")
@click.option("--no-liveness", is_flag=True, help="Don't check its faces for photos and screens.")
@click.option(
    "--trust-certificate", "trust", is_flag=True, help="Trust the certificate that it shows now."
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="X,Y,W,H",
    help="Ignore this zone, in fractions of the picture.",
)
@yes
def add_camera(
    name: str,
    address: str,
    rotate: Literal[90, 180, 270] | None,
    no_liveness: bool,
    trust: bool,
    ignore: tuple[str, ...],
    yes: bool,
) -> None:
    """Save a camera number or stream URL, for the window and for commands."""
    from stableface.app.cameras.saved import find_camera, save_camera, summary
    from stableface.app.sources.kinds import Photo, Stream, Video, parse_source
    from stableface.app.sources.streams import certificate_to_trust
    from stableface.app.sources.videos import VideoFile
    from stableface.core.zones import Zone

    zones = tuple(map(Zone.parse, ignore))
    source = parse_source(address)
    if isinstance(source, Photo):  # the text isn't repeated: it may be a URL without its scheme
        raise StablefaceError(
            "That is no camera. Give its number, a URL such as rtsp://HOST/PATH, or a video file."
        )
    if isinstance(source, Video):
        VideoFile(source.path)  # refuses what it can't read
    with opened() as workspace:
        if old := find_camera(workspace.settings, name):
            confirm(f"Replace the saved camera {old.name}: {summary(old)}?", yes)
        certificate = certificate_to_trust(source) if trust and isinstance(source, Stream) else ""
        warning = save_camera(
            workspace, name, source, rotate or 0, not no_liveness, certificate, zones
        )
        if warning:
            tell(warning)
    say(f"Saved the camera {name.strip()}.")
    if certificate:
        tell(f"Its certificate is now trusted. The SHA-256 fingerprint is {certificate}.")
    elif trust:
        tell("It opens as it is, so there is no certificate to remember.")


@cameras.command("remove")
@click.argument("name")
def remove(name: str) -> None:
    """Forget a saved camera and its password."""
    from stableface.app.cameras.saved import remove_camera

    with opened() as workspace:
        remove_camera(workspace, name)
    say(f"Removed the camera {name.strip()}.")
