"""Managing the gallery."""

from datetime import datetime
from pathlib import Path

import click

from app.cli.syntax.options import ENGINE, FILE, as_json, yes


@click.group(invoke_without_command=True)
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


@click.command()
@click.argument("name", type=ENGINE, required=False)
def engine(name: str | None) -> None:
    """Show the gallery's engine, or switch it and retrain from the stored pictures."""
    from app.cli.commands.gallery import engine

    engine(name)


@click.command()
@click.argument("file", type=FILE)
def export(file: Path) -> None:
    """Write everyone to one file, as a backup or for another computer."""
    from app.cli.commands.gallery import export

    export(file)


@click.command("import")
@click.argument("file", type=FILE)
def import_file(file: Path) -> None:
    """Add the people of an export."""
    from app.cli.commands.gallery import import_file

    import_file(file)


@click.command()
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


COMMANDS = [people, engine, export, import_file, sightings]
