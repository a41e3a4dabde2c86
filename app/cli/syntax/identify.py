"""Naming faces in files and on cameras."""

from pathlib import Path

import click

from app.cli.syntax.options import ENGINE, FILE, SECONDS


@click.command()
@click.option("--engine", type=ENGINE, help="By default deep, if its networks are here.")
@click.option(
    "--output", type=FILE, help="Write the annotated video here instead of opening the window."
)
def demo(engine: str | None, output: Path | None) -> None:
    """Show the whole job on generated faces, in a scratch gallery."""
    from app.cli.commands.demo import demo

    demo(engine, output)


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
def identify(
    sources: tuple[str, ...], as_json: bool, annotate: Path | None, seconds: float | None
) -> None:
    """Say who is in photos, videos, a camera or a stream."""
    from app.cli.commands.identify import identify

    identify(sources, as_json, annotate, seconds)


@click.command()
def cameras() -> None:
    """List the cameras and their numbers."""
    from app.cli.commands.window import cameras

    cameras()


COMMANDS = [demo, identify, cameras]
