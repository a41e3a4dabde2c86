"""The log of visits, for the commands. It is printed row by row, as it may hold millions."""

import sys
from collections.abc import Iterable
from datetime import date

from stableface.app.cli.terminal import say
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Tell
from stableface.core.words import plural
from stableface.models.gallery.attendance import Attendance, Checked
from stableface.models.gallery.sheets import hours, write_attendance, write_sightings
from stableface.models.gallery.visits import Sighting, visit_span


def keep_visits_for(workspace: Workspace, days: int | None, confirm: Tell) -> None:
    span = visit_span(workspace.gallery)
    if days and span and (date.today() - span[0]).days > days:
        confirm(f"Delete the sightings from over {plural(days, 'day')} ago, for good?")
    workspace.change_settings(retention_days=days)


def print_sightings(sightings: Iterable[Sighting], as_csv: bool) -> None:
    if as_csv:
        write_sightings(sightings, sys.stdout)
        return
    for each in sightings:
        times = f"{each.first:%Y-%m-%d %H:%M:%S} to {each.last:%H:%M:%S}"
        notes = filter(None, [each.camera, Checked.of(each.checked).remark])
        say(f"{times}  {each.name}  ({', '.join(notes)})")


def print_attendance(rows: Iterable[Attendance], as_csv: bool) -> bool:
    """Whether anything was printed."""
    if as_csv:
        write_attendance(rows, sys.stdout)
        return True
    each = None
    for each in rows:
        last = f"{each.last:%H:%M:%S}" if each.last.date() == each.day else "24:00:00"
        times = f"{each.first:%H:%M:%S} to {last}"
        remark = f" ({each.checked.remark})" if each.checked.remark else ""
        say(f"{each.day}  {times}  present {hours(each.present):>8}  {each.name}{remark}")
    return each is not None
