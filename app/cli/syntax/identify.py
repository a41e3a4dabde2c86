"""Naming faces in files and on cameras."""

from pathlib import Path
from typing import Literal

import click

from stableface.app.cli.syntax.options import ENGINE, FILE, SECONDS, yes


@click.command()
@click.option("--engine", type=ENGINE, help="By default deep, if its networks are here.")
@click.option(
    "--output", type=FILE, help="Write the annotated video here instead of opening the window."
)
@yes
def demo(engine: str | None, output: Path | None, yes: bool) -> None:
    """Show the whole job on generated faces, in a scratch gallery."""
    from stableface.app.cli.commands.demo import demo

    demo(engine, output, yes)


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON a photo or frame.")
@click.option(
    "--annotate",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Save a copy with boxes and names, to a file or a folder.",
)
@click.option("--seconds", type=SECONDS, help="Stop watching a camera or stream after this long.")
@click.option(
    "--liveness/--no-liveness",
    default=None,
    help="Give no name to photos and screens. By default on for cameras and streams only.",
)
@yes
def identify(
    sources: tuple[str, ...],
    as_json: bool,
    annotate: Path | None,
    seconds: float | None,
    liveness: bool | None,
    yes: bool,
) -> None:
    """Say who is in photos, videos, cameras or streams."""
    from stableface.app.cli.commands.identify import identify

    identify(sources, as_json, annotate, seconds, liveness, yes)


@click.group(invoke_without_command=True)
@click.pass_context
def cameras(context: click.Context) -> None:
    """List the cameras, or save one under a name."""
    if context.invoked_subcommand is None:
        from stableface.app.cli.commands.cameras import list_all

        list_all()


@cameras.command("add")
@click.argument("name")
@click.argument("source")
@click.option("--rotate", type=click.Choice([90, 180, 270]), help="Turn its picture clockwise.")
@click.option("--no-liveness", is_flag=True, help="Don't check its faces for photos and screens.")
@click.option("--trust-certificate", is_flag=True, help="Trust the certificate that it shows now.")
@yes
def add_camera(
    name: str,
    source: str,
    rotate: Literal[90, 180, 270] | None,
    no_liveness: bool,
    trust_certificate: bool,
    yes: bool,
) -> None:
    """Save a camera number or stream URL, for the window and for commands."""
    from stableface.app.cli.commands.cameras import add

    add(name, source, rotate or 0, not no_liveness, trust_certificate, yes)


@cameras.command("remove")
@click.argument("name")
def remove_camera(name: str) -> None:
    """Forget a saved camera and its password."""
    from stableface.app.cli.commands.cameras import remove

    remove(name)


COMMANDS = [demo, identify, cameras]
