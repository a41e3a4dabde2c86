from datetime import datetime

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import confirm, say, tell
from stableface.core.words import plural

DAY = click.DateTime(["%Y-%m-%d"])
as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
only_person = click.option("--person", metavar="NAME", help="Only this person's visits.")
OFF = "Sightings are off. Turn them on with `stableface sightings --on`."


@program.command()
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
    from stableface.app.cli.visit_log import keep_visits_for, print_sightings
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
            confirm("Delete all sightings? This can't be undone.", yes)
            workspace.clear_visits()
            say("Deleted all sightings.")
        if keep is None and keep_days is None and not clear:
            whose = workspace.named(person).id if person else None
            when = day.date() if day else None
            print_sightings(each_visit(workspace.gallery, Selection(when, when, whose)), as_csv)
            if not workspace.settings.sightings:
                tell(OFF)


@program.command()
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
    from stableface.app.cli.visit_log import print_attendance
    from stableface.models.gallery.attendance import attendance
    from stableface.models.gallery.visits import Selection

    with opened() as workspace:
        whose = workspace.named(person).id if person else None
        selection = Selection(first and first.date(), last and last.date(), whose)
        if not print_attendance(attendance(workspace.gallery, selection), as_csv):
            tell("Nobody was seen on those days." if first or last else "No visits yet.")
    if not workspace.settings.sightings:
        tell(OFF)
