"""Managing the gallery."""

from datetime import datetime
from pathlib import Path

import click

from stableface.app.cli.syntax.options import ENGINE, FILE, as_json, yes

DAY = click.DateTime(["%Y-%m-%d"])
as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
only_person = click.option("--person", metavar="NAME", help="Only this person's visits.")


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
    from stableface.app.cli.commands.people import list_people

    list_people(as_json)


@people.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a person another name."""
    from stableface.app.cli.commands.people import rename

    rename(old, new)


@people.command()
@click.argument("name", metavar="FROM")
@click.argument("into")
@yes
def merge(name: str, into: str, yes: bool) -> None:
    """Move one person's recordings to another, and drop the first name."""
    from stableface.app.cli.commands.people import merge

    merge(name, into, yes)


@people.command()
@click.argument("name")
@yes
def delete(name: str, yes: bool) -> None:
    """Remove all that is stored of a person."""
    from stableface.app.cli.commands.people import delete

    delete(name, yes)


@click.command()
@click.argument("name", type=ENGINE, required=False)
def engine(name: str | None) -> None:
    """Show the gallery's engine, or switch it and retrain from the stored pictures."""
    from stableface.app.cli.commands.gallery import engine

    engine(name)


@click.command()
@click.argument("file", type=FILE)
@yes
def export(file: Path, yes: bool) -> None:
    """Write everyone and their visits to one file, as a backup or for another computer."""
    from stableface.app.cli.commands.gallery import export

    export(file, yes)


@click.command("import")
@click.argument("file", type=FILE)
def import_file(file: Path) -> None:
    """Add the people of an export."""
    from stableface.app.cli.commands.gallery import import_file

    import_file(file)


@click.command()
@as_csv
@only_person
@click.option("--day", type=DAY, help="Only this day's visits.")
@click.option("--on/--off", "keep", default=None, help="Start or stop keeping sightings.")
@click.option(
    "--keep-days",
    type=click.IntRange(0, 36500),
    metavar="N",
    help="Delete sightings after N days; 0 keeps them.",
)
@click.option("--clear", is_flag=True, help="Delete all sightings.")
@yes
def sightings(
    as_csv: bool,
    person: str | None,
    day: datetime | None,
    keep: bool | None,
    keep_days: int | None,
    clear: bool,
    yes: bool,
) -> None:
    """Show who was seen when. Nothing is kept until you turn it on."""
    if clear and (person or day):
        raise click.UsageError("--clear deletes all sightings, so it takes no --person or --day.")
    from stableface.app.cli.commands import sightings

    if keep is not None:
        sightings.turn(keep)
    if keep_days is not None:
        sightings.keep_for(keep_days, yes)
    if clear:
        sightings.clear(yes)
    if keep is None and keep_days is None and not clear:
        sightings.show(as_csv, person, day.date() if day else None)


@click.command()
@click.option("--from", "first", type=DAY, metavar="DAY", help="The first day, as YYYY-MM-DD.")
@click.option("--until", "last", type=DAY, metavar="DAY", help="The last day.")
@only_person
@as_csv
def attendance(
    first: datetime | None, last: datetime | None, person: str | None, as_csv: bool
) -> None:
    """Show when each person came and went, and how long they stayed, day by day."""
    if first and last and first > last:
        raise click.UsageError("--from is later than --until.")
    from stableface.app.cli.commands.attendance import show

    show(first.date() if first else None, last.date() if last else None, person, as_csv)


COMMANDS = [people, engine, export, import_file, sightings, attendance]
