"""The command line's shape. Each command imports its work late, so that --help is instant."""

import io
import os
import sys
import threading
from datetime import datetime
from pathlib import Path

import click

from app.cli.terminal import tell
from app.crashes import explain
from app.sources.kinds import without_password

ENGINE = click.Choice(["deep", "classic"])
MEASURE = click.Choice(["ISS1", "ISS2", "ISS3", "ISS4"], case_sensitive=False)
SPACE = click.Choice(["sga", "lpp", "udp"], case_sensitive=False)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, min_open=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", is_flag=True, help="Don't ask first.")


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--source", metavar="SOURCE", help="The camera, video or stream to show.")
@click.version_option(package_name="stableface", message="stableface %(version)s")
@click.pass_context
def stableface(context: click.Context, source: str | None) -> None:
    """Enrol people from video and name them live, all on this computer.

    Without a command, open the window. A SOURCE is a camera number, a video, a photo, a folder of
    those, or a stream URL.
    """
    if context.invoked_subcommand is None:
        from app.cli.commands.window import window

        window(source)
    elif source is not None:
        raise click.UsageError("--source is for the window; give a command its SOURCE after it.")


@stableface.command()
@click.option("--engine", type=ENGINE, help="By default deep, if its networks are here.")
@click.option(
    "--output", type=FILE, help="Write the annotated video here instead of opening the window."
)
def demo(engine: str | None, output: Path | None) -> None:
    """Show the whole job on generated faces, in a scratch gallery."""
    from app.cli.commands.demo import demo

    demo(engine, output)


@stableface.command()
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
@click.option("--yes", is_flag=True, help="Add a face even if it seems to be somebody else's.")
def enroll(
    name: str | None, sources: tuple[str, ...], folder: Path | None, seconds: float, yes: bool
) -> None:
    """Enrol a new person, or add recordings to an enrolled one."""
    if not (name is None if folder else sources):
        raise click.UsageError("Give a NAME and a SOURCE, or else --people DIR.")
    from app.cli.commands.enroll import enroll_folders, enroll_person

    if folder:
        enroll_folders(folder, yes)
    else:
        enroll_person(name or "", sources, seconds, yes)


@stableface.command()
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


@stableface.group(invoke_without_command=True)
@click.pass_context
def people(context: click.Context) -> None:
    """List, rename, merge and delete people."""
    if context.invoked_subcommand is None:
        context.invoke(list_people)


@people.command("list")
@as_json
def list_people(as_json: bool) -> None:
    """Show who is enrolled."""
    from app.cli.commands.people import list_people

    list_people(as_json)


@people.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a person another name."""
    from app.cli.commands.people import rename

    rename(old, new)


@people.command()
@click.argument("name", metavar="FROM")
@click.argument("into")
@yes
def merge(name: str, into: str, yes: bool) -> None:
    """Move one person's recordings to another, and drop the first name."""
    from app.cli.commands.people import merge

    merge(name, into, yes)


@people.command()
@click.argument("name")
@yes
def delete(name: str, yes: bool) -> None:
    """Remove all that is stored of a person."""
    from app.cli.commands.people import delete

    delete(name, yes)


@stableface.command()
@click.argument("name", type=ENGINE, required=False)
def engine(name: str | None) -> None:
    """Show the gallery's engine, or switch it and retrain from the stored pictures."""
    from app.cli.commands.gallery import engine

    engine(name)


@stableface.command()
@click.argument("file", type=FILE)
def export(file: Path) -> None:
    """Write everyone to one file, as a backup or for another computer."""
    from app.cli.commands.gallery import export

    export(file)


@stableface.command("import")
@click.argument("file", type=FILE)
def import_file(file: Path) -> None:
    """Add the people of an export."""
    from app.cli.commands.gallery import import_file

    import_file(file)


@stableface.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option("--person", metavar="NAME", help="Only this person's visits.")
@click.option("--day", type=click.DateTime(["%Y-%m-%d"]), help="Only this day's visits.")
@click.option("--on/--off", "keep", default=None, help="Start or stop keeping sightings.")
@click.option("--clear", is_flag=True, help="Delete all sightings.")
@yes
def sightings(
    as_csv: bool,
    person: str | None,
    day: datetime | None,
    keep: bool | None,
    clear: bool,
    yes: bool,
) -> None:
    """Show who was seen when. Nothing is kept until you turn it on."""
    if clear and (person or day):
        raise click.UsageError("--clear deletes all sightings, so it takes no --person or --day.")
    from app.cli.commands import sightings

    if keep is not None:
        sightings.turn(keep)
    if clear:
        sightings.clear(yes)
    if keep is None and not clear:
        sightings.show(as_csv, person, day.date() if day else None)


@stableface.command()
def cameras() -> None:
    """List the cameras and their numbers."""
    from app.cli.commands.window import cameras

    cameras()


@stableface.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--engine", type=ENGINE, default="deep", show_default=True)
@click.option(
    "--measure", default="ISS4", show_default=True, help="The stability measure.", type=MEASURE
)
@click.option(
    "--space", default="sga", show_default=True, help="The shared face space.", type=SPACE
)
@as_json
@click.option("--plot", type=FILE, help="Save a plot as PNG, SVG or PDF.")
def evaluate(
    folder: Path, engine: str, measure: str, space: str, as_json: bool, plot: Path | None
) -> None:
    """Measure accuracy on DIR's enroll/, probe/ and strangers/, in a scratch gallery."""
    from app.cli.commands.evaluate import evaluate

    evaluate(folder, engine, measure, space, as_json, plot)


def run(arguments: list[str] | None = None) -> int:
    """The exit status. A failure is one line, and never a traceback."""
    try:
        return int(stableface.main(arguments, "stableface", standalone_mode=False) or 0)
    except click.ClickException as error:
        message = " ".join(without_password(error.format_message()).split())
        tell(f"{message} See `stableface --help`.")
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        tell("Stopped.")
        return 130
    except Exception as error:
        tell(explain(error))
        return 1


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected, Windows would use a code page that lacks most of the world's names.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Ctrl-C can land in a callback from Numba's compiler, which prints it and carries on.
    sys.unraisablehook = lambda lost: lost.exc_type is KeyboardInterrupt and os._exit(130)
    status = run()
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:  # it would fail again at exit, with a traceback
        if not isinstance(error, BrokenPipeError) and not status:
            tell(explain(error))
        os._exit(status or 1)
    if any(thread.name.startswith("stableface-") for thread in threading.enumerate()):
        os._exit(status)  # one is stuck in a driver, and would crash an orderly exit
    sys.exit(status)
