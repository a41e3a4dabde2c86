import sys
from datetime import date

from stableface.app.cli.commands.opening import opened
from stableface.app.cli.terminal import confirm, say, tell
from stableface.app.workspace.workspace import Workspace
from stableface.core.words import plural
from stableface.models.gallery.attendance import Checked
from stableface.models.gallery.sheets import write_sightings
from stableface.models.gallery.visits import Selection


def show(as_csv: bool, name: str | None, day: date | None) -> None:
    with opened() as workspace:
        person = workspace.named(name).id if name else None
        sightings = workspace.iter_visits(Selection(day, day, person))
        if as_csv:
            write_sightings(sightings, sys.stdout)
        else:
            for each in sightings:
                times = f"{each.first:%Y-%m-%d %H:%M:%S} to {each.last:%H:%M:%S}"
                notes = filter(None, [each.camera, Checked.of(each.checked).remark])
                say(f"{times}  {each.name}  ({', '.join(notes)})")
    mention_if_off(workspace)


def mention_if_off(workspace: Workspace) -> None:
    if not workspace.settings.sightings:
        tell("Sightings are off. Turn them on with `stableface sightings --on`.")


def turn(on: bool) -> None:
    with opened() as workspace:
        workspace.change_settings(sightings=on)
    say(f"Sightings are {'on' if on else 'off'}.")


def keep_for(days: int, yes: bool) -> None:
    with opened() as workspace:
        span = workspace.visit_span()
        if days and span and (date.today() - span[0]).days > days:
            confirm(f"Delete the sightings from over {plural(days, 'day')} ago, for good?", yes)
        workspace.change_settings(retention_days=days or None)
    period = f"for {plural(days, 'day')}" if days else "until you delete them"
    say(f"Sightings are kept {period}.")


def clear(yes: bool) -> None:
    confirm("Delete all sightings? This can't be undone.", yes)
    with opened() as workspace:
        workspace.clear_visits()
    say("Deleted all sightings.")
