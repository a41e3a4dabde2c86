"""Enrolling."""

from pathlib import Path

import click

from stableface.app.cli.syntax.options import FOLDER, SECONDS


@click.command()
@click.argument("name", required=False)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--people", "folder", type=FOLDER, help="Enrol a person from each sub-folder.")
@click.option(
    "--seconds",
    type=SECONDS,
    default=60,
    show_default=True,
    help="How long to record a camera or stream.",
)
@click.option(
    "--liveness/--no-liveness",
    default=None,
    help="Refuse photos and screens held before the camera.  [default: on, except for files]",
)
@click.option("--yes", is_flag=True, help="Keep faces and photos that may be somebody else's.")
def enroll(
    name: str | None,
    sources: tuple[str, ...],
    folder: Path | None,
    seconds: float,
    liveness: bool | None,
    yes: bool,
) -> None:
    """Enrol a new person, or add recordings to an enrolled one."""
    if not (name is None if folder else sources):
        raise click.UsageError("Give a NAME and a SOURCE, or else --people DIR.")
    from stableface.app.cli.commands.enroll import enroll_folders, enroll_person

    if folder:
        enroll_folders(folder, liveness, yes)
    else:
        enroll_person(name or "", sources, seconds, liveness, yes)


COMMANDS = [enroll]
