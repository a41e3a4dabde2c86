from datetime import date, time
from pathlib import Path

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import DAY, TIME, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import confirm, say, tell
from stableface.core.words import plural

MARK = click.Choice(["present", "late", "absent", "excused", "auto"], case_sensitive=False)
first_day = click.option(
    "--from", "first", type=DAY, help="The first day: YYYY-MM-DD, today or yesterday."
)
last_day = click.option("--until", "last", type=DAY, help="The last day.")
as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
only_person = click.option("--person", metavar="NAME", help="Only this person's visits.")
OFF = "Sightings are off. Turn them on with `stableface sightings --on`."


@program.command()
@as_csv
@only_person
@click.option("--day", type=DAY, help="Only this day's visits.")
@click.option(
    "--pictures",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save the pictures that the inbox keeps of the visits, each as ID.jpg.",
)
@click.option("--reassign", nargs=2, metavar="ID NAME", help="Give that visit to another person.")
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
    day: date | None,
    pictures: Path | None,
    reassign: tuple[str, str] | None,
    keep: bool | None,
    keep_days: int | None,
    clear: bool,
    yes: bool,
) -> None:
    """Show who was seen when. Nothing is kept until you turn it on."""
    if clear and (person or day):
        raise click.UsageError("--clear deletes all sightings, so it takes no --person or --day.")
    from stableface.app.cli.visit_log import keep_visits_for, print_sightings, save_pictures
    from stableface.models.gallery.visits import Selection, each_visit

    with opened() as workspace:
        if keep is not None:
            workspace.change_settings(sightings=keep)
            say(f"Sightings are {'on' if keep else 'off'}.")
        if keep_days is not None:
            keep_visits_for(workspace, keep_days or None, lambda question: confirm(question, yes))
            period = f"for {plural(keep_days, 'day')}" if keep_days else "until you delete them"
            say(f"Sightings are kept {period}.")
        if clear:
            confirm("Delete all sightings, and the registers' marks? This can't be undone.", yes)
            workspace.clear_visits()
            say("Deleted all sightings.")
        if reassign:
            say(workspace.reassign_visit(reassign[0], workspace.named(reassign[1]).id))
        if keep is None and keep_days is None and not (clear or reassign):
            whose = workspace.named(person).id if person else None
            visits = each_visit(workspace.gallery, Selection(day, day, whose))
            if pictures:
                save_pictures(workspace, visits, pictures)
            else:
                print_sightings(visits, as_csv)
            if not workspace.settings.sightings:
                tell(OFF)


@program.command()
@first_day
@last_day
@only_person
@as_csv
def attendance(first: date | None, last: date | None, person: str | None, as_csv: bool) -> None:
    """Show when each person came and went, and how long they stayed, day by day."""
    _check_order(first, last)
    from stableface.app.cli.visit_log import print_attendance
    from stableface.models.gallery.attendance import attendance
    from stableface.models.gallery.visits import Selection

    with opened() as workspace:
        whose = workspace.named(person).id if person else None
        selection = Selection(first, last, whose)
        if not print_attendance(attendance(workspace.gallery, selection), as_csv):
            tell("Nobody was seen on those days." if first or last else "No visits yet.")
    if not workspace.settings.sightings:
        tell(OFF)


@program.command()
@click.argument("group")
@first_day
@last_day
@click.option("--late-after", type=TIME, help="Whoever is first seen after this time is late.")
@click.option(
    "--set",
    "mark",
    type=(str, DAY, MARK),
    metavar="NAME DAY STATUS",
    help="Set a cell by hand: present, late, absent or excused. auto lets the visits decide again.",
)
@as_csv
def register(
    group: str,
    first: date | None,
    last: date | None,
    late_after: time | None,
    mark: tuple[str, date, str] | None,
    as_csv: bool,
) -> None:
    """Show who of a group was present, late or absent on each day."""
    _check_order(first, last)
    from stableface.app.cli.visit_log import print_register
    from stableface.models.gallery.groups import Status
    from stableface.models.gallery.register import register

    with opened() as workspace:
        if mark:
            name, day, word = mark
            status = None if word == "auto" else Status(word)
            say(workspace.mark(group, [(workspace.named(name).id, day)], status))
            return
        print_register(register(workspace.gallery, group, first, last, late_after), as_csv)
    if not workspace.settings.sightings:
        tell(OFF)


def _check_order(first: date | None, last: date | None) -> None:
    if first and last and first > last:
        raise click.UsageError("--from is later than --until.")
